"""Builds the data set: past snapshots labelled by the fixes that followed, and today's code."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from defectscan.features.outcomes import label_snapshots
from defectscan.features.tables import Features
from defectscan.history.lineage import Lineage
from defectscan.pipeline.history import MinedHistory, mine_history
from defectscan.pipeline.labels import Labels, label_commits
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.change_log import LabelledSnapshot, TrackedSnapshot
from defectscan.records.features import LabelledTable, TrainingData
from defectscan.records.history import FileChange, Timeline
from defectscan.records.labels import Tracker
from defectscan.records.tree import Snapshot


@dataclass(frozen=True)
class ScanData:
    training: TrainingData
    today: Features
    lineage: Lineage  # up to today, uncommitted changes included
    warnings: tuple[str, ...]


def build_dataset(
    target: Target,
    mined: MinedHistory,
    labels: Labels,
    code: Snapshot,
    uncommitted: Sequence[FileChange],
    start: Lineage,
) -> ScanData:
    """`start` is the lineage that the mined history continues."""
    years, now = target.settings.history_years, mined.timeline.now
    lineage, past = _replay(start, mined, labels)
    lineage = lineage.after_uncommitted(uncommitted, now)
    lineage, today = lineage.track(code.sources, now, mined.timeline.pauses)
    features = Features(today, years)
    labelled = [
        LabelledTable(Features(each.snapshot, years).functions, each.function_fixes > 0)
        for each in label_snapshots([*past, today])
    ]
    judgements, warnings = _judgements(target, code)
    return ScanData(
        TrainingData(labelled, features.functions, judgements), features, lineage, warnings
    )


def labelled_snapshots(
    target: Target,
    runtime: Runtime,
    timeline: Timeline,
    positions: Sequence[int],
    tracker: Tracker | None,
) -> tuple[list[LabelledSnapshot], tuple[str, ...]]:
    """The code at each position but the last, labelled by the fixes until the next; warnings."""
    measuring = start_measuring(target, runtime, target.tree)
    mined = mine_history(target, runtime, timeline, measuring, positions)
    labels = label_commits(target, mined.history, tracker)
    _, snapshots = _replay(Lineage(), mined, labels)
    return label_snapshots(snapshots), (*mined.warnings, *labels.warnings)


def _replay(
    lineage: Lineage, mined: MinedHistory, labels: Labels
) -> tuple[Lineage, list[TrackedSnapshot]]:
    """Apply the commits in order, stopping at each snapshot so that it knows none after it."""
    history, snapshots, applied = mined.history, [], 0
    for position, snapshot in mined.snapshots.items():
        lineage = lineage.after(history.part(applied, position + 1), labels.verdicts)
        time = history.commits[position].time
        lineage, tracked = lineage.track(snapshot.sources, time, mined.timeline.pauses)
        snapshots.append(tracked)
        applied = position + 1
    return lineage.after(history.part(applied), labels.verdicts), snapshots


def _judgements(target: Target, code: Snapshot) -> tuple[dict[int, bool], tuple[str, ...]]:
    """The team's own labels by function, and a warning for each row that fits none."""
    file = target.settings.labels
    if not file:
        return {}, ()
    from defectscan.labels.judgements import match_judgements, read_judgements

    modules = [
        (path, function.name, function.qualified_name)
        for path, source in code.sources.items()
        for function in source.functions
    ]
    labels, unmatched = match_judgements(read_judgements(Path(file)), modules)
    return labels, tuple(
        f"Line {row.line} of {Path(file).name} matches no ranked function:"
        f" {row.path}{f', {row.function}' if row.function else ''}"
        for row in unmatched
    )
