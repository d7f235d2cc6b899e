"""The scan, from a tree to a ranking. Every command that scores code runs it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from msgspec import Struct

from defectscan.features.tables import Features
from defectscan.history.lineage import Lineage
from defectscan.history.timeline import positions_at
from defectscan.models.prior import ModelPair, load_prior
from defectscan.models.scorer import TrainedModel, score, train
from defectscan.pipeline.comparison import Comparison, compare
from defectscan.pipeline.dataset import ScanData, build_dataset
from defectscan.pipeline.history import MinedHistory, list_commits, mine_history
from defectscan.pipeline.labels import Labels, label_commits
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.ranking.order import Ranking
from defectscan.records.dates import DAY, YEAR
from defectscan.records.features import HistoryDepth, Scores
from defectscan.records.history import Pause, Timeline
from defectscan.records.labels import Tracker
from defectscan.records.tree import Snapshot
from defectscan.reports.reasons import leading_reasons
from defectscan.repository.checkout import MISSING

_SNAPSHOTS = 2  # a third made backtests no better
_SHORTEST_OUTCOME = 14 * DAY


class CheckpointState(Struct, frozen=True):
    """What a later scan needs in order to go on from this one."""

    lineage: Lineage
    model: TrainedModel
    depth: HistoryDepth
    pauses: tuple[Pause, ...]
    warnings: tuple[str, ...]


class Resumption(NamedTuple):
    checkpoint: CheckpointState
    since: Timeline


@dataclass(frozen=True)
class Scan:
    code: Snapshot
    mined: MinedHistory
    labels: Labels
    uncommitted: Comparison
    dataset: ScanData
    model: TrainedModel
    scores: Scores
    ranking: Ranking
    warnings: tuple[str, ...]

    @property
    def is_whole(self) -> bool:
        """False if the clone lacks objects, which a later fetch may bring."""
        snapshots = (self.code, *self.mined.snapshots.values())
        reasons = {skip.reason for snapshot in snapshots for skip in snapshot.skipped}
        return not self.mined.history.unreadable and MISSING not in reasons

    @property
    def checkpoint(self) -> CheckpointState:
        return CheckpointState(
            lineage=self.dataset.lineage,
            model=self.model,
            depth=self.dataset.today.depth,
            pauses=self.mined.timeline.pauses,
            warnings=self.mined.warnings,
        )


def run_scan(
    target: Target, runtime: Runtime, tracker: Tracker | None, resumed: Resumption | None = None
) -> Scan:
    """A scan that is `resumed` reads only the commits since a checkpoint, and uses its model."""
    settings, checkpoint = target.settings, resumed.checkpoint if resumed else None

    # 1. Measure. The workers do it while the commits are listed and read.
    measuring = start_measuring(target, runtime, target.tree)

    # 2. Mine history: what each commit did to each function, and the code of earlier years.
    timeline = resumed.since if resumed else list_commits(target, runtime)
    positions = [] if resumed else _snapshot_positions(timeline)
    mined = mine_history(target, runtime, timeline, measuring, positions)
    code = measuring.result()
    uncommitted = compare(target, runtime, target.commit, code)

    # 3. Label each commit as a fix or not.
    labels = label_commits(target, mined.history, tracker)

    # 4. Build the data set.
    runtime.progress("Learning")
    start = checkpoint.lineage if checkpoint else Lineage()
    dataset = build_dataset(target, mined, labels, code, uncommitted.changes, start)

    # 5. Train.
    if checkpoint:
        model = checkpoint.model
    else:
        model = train(dataset.training, load_prior(settings.prior), settings.model)

    # 6. Score.
    scores = score_snapshot(model.models, dataset.today, model.residuals)

    # 7. Rank. A change's modules get their rank in the whole repository.
    covered = (lambda path: True) if target.change else target.covers
    ranking = Ranking(scores, settings.order, covered, leading_reasons)

    earlier = checkpoint.warnings if checkpoint else ()
    warnings = (*earlier, *mined.warnings, *labels.warnings, *dataset.warnings)
    # These are about the whole tree, and the hook would repeat them at every commit.
    warnings += () if target.staged else code.warnings
    return Scan(
        code=code,
        mined=mined,
        labels=labels,
        uncommitted=uncommitted,
        dataset=dataset,
        model=model,
        scores=scores,
        ranking=ranking,
        warnings=tuple(dict.fromkeys(warnings)),
    )


def score_snapshot(
    models: ModelPair, features: Features, residuals: Sequence[float] = ()
) -> Scores:
    functions = score(models.function, features.functions, residuals)
    files = score(models.file, features.files(functions.scores))
    # A fix to a function is a fix to its file.
    np.maximum.at(files.scores, features.file_of_function, functions.scores)
    return Scores(
        snapshot=features.snapshot,
        functions=functions,
        files=files,
        file_of_function=features.file_of_function,
        fixed_neighbours=features.fixed_neighbours(),
    )


def _snapshot_positions(timeline: Timeline) -> list[int]:
    """One and two years back; closer together in a young repository."""
    gap = min(YEAR, timeline.span / (_SNAPSHOTS + 0.5))
    if gap < _SHORTEST_OUTCOME:
        return []
    return positions_at(timeline, (back * gap for back in range(1, _SNAPSHOTS + 1)))
