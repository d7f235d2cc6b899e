"""The `train` job: fits a prior to the history of several repositories."""

import random
from collections.abc import Callable, Sequence
from typing import NamedTuple

from defectscan.errors import ConfigError
from defectscan.features.tables import Features
from defectscan.history.timeline import positions_at
from defectscan.models.prior import FORMAT_VERSION, ModelPair, Prior, TrainingRepository
from defectscan.models.prior_fitting import fit_change_model, fit_model
from defectscan.models.scorer import score
from defectscan.pipeline.change_history import read_labelled_years
from defectscan.pipeline.dataset import labelled_snapshots
from defectscan.pipeline.history import list_commits
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.change_log import LabelledSnapshot
from defectscan.records.change_table import ChangeTable
from defectscan.records.dates import YEAR
from defectscan.records.features import HistoryDepth, LabelledTable
from defectscan.records.settings import Settings
from defectscan.repository import log

_SNAPSHOTS = 10
_YEARS_OF_CHANGES = 4.5  # the first half year that is read has no history behind its features
WINDOW = Settings().history_years
# Each depth's model is fitted on the same years, with history cut to what such a scan would have.
_YEARS_KNOWN: dict[HistoryDepth, Callable[[random.Random], float]] = {
    "code": lambda rng: -1,
    "young": lambda rng: rng.uniform(0.02, 0.7),
    "full": lambda rng: rng.choice([1.5, WINDOW, WINDOW, WINDOW]),
}


class Example(NamedTuple):
    year: LabelledSnapshot
    features: Features


class TrainingHistory(NamedTuple):
    repository: TrainingRepository
    years: list[LabelledSnapshot]  # oldest first
    examples: list[Example]  # each year at each depth of history
    changes: ChangeTable
    warnings: tuple[str, ...]


def read_history(target: Target, runtime: Runtime) -> TrainingHistory:
    repository = target.need_repository(f"Training on {target.name}")
    commit = target.commit or repository.resolve("HEAD")
    tracker = read_tracker(target, runtime)
    timeline = list_commits(target, runtime, _SNAPSHOTS + WINDOW)
    positions = positions_at(timeline, (back * YEAR for back in range(_SNAPSHOTS + 1)))
    years, warnings = labelled_snapshots(target, runtime, timeline, positions, tracker)
    changes = read_labelled_years(target, runtime, tracker).data.table
    return TrainingHistory(
        repository=TrainingRepository(target.name, commit, log.roots(repository.git, commit)[-1]),
        years=years,
        examples=[example for year in years for example in _examples(year)],
        changes=changes.as_of(changes.now, _YEARS_OF_CHANGES),
        warnings=warnings,
    )


def fit_prior(histories: Sequence[TrainingHistory]) -> Prior:
    examples = [example for history in histories for example in history.examples]
    models = {
        str(depth): _fit_models([each for each in examples if each.features.depth == depth])
        for depth in _YEARS_KNOWN
    }
    used = {history.repository for history in histories if history.examples}
    change = fit_change_model([history.changes for history in histories])
    return Prior(FORMAT_VERSION, tuple(sorted(used, key=lambda each: each.name)), models, change)


def _examples(year: LabelledSnapshot) -> list[Example]:
    rng = random.Random(year.snapshot.time)
    cut = {depth: Features(year.snapshot, known(rng)) for depth, known in _YEARS_KNOWN.items()}
    return [Example(year, features) for depth, features in cut.items() if features.depth == depth]


def _fit_models(examples: Sequence[Example]) -> ModelPair:
    if not any(year.function_fixes.any() for year, _ in examples):
        raise ConfigError(
            "there is too little history to fit a prior. Name repositories that have at least two"
            " years of commits, with bug fixes among them."
        )
    function = fit_model(
        [LabelledTable(features.functions, year.function_fixes > 0) for year, features in examples]
    )
    files = [
        LabelledTable(
            features.files(score(function, features.functions).scores), year.file_fixes > 0
        )
        for year, features in examples
    ]
    return ModelPair(function, fit_model(files))
