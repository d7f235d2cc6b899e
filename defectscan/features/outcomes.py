"""Labels each snapshot's modules by the fixes that followed it."""

from collections.abc import Sequence
from itertools import pairwise

from defectscan.features.code import column, sums
from defectscan.records.arrays import Floats, Ints
from defectscan.records.change_log import Events, LabelledSnapshot, TrackedSnapshot


def label_snapshots(snapshots: Sequence[TrackedSnapshot]) -> list[LabelledSnapshot]:
    """`snapshots` are of one lineage, oldest first. The last only ends the period before it."""
    return [
        _labelled(snapshot, following)
        for snapshot, following in pairwise(snapshots)
        if len(snapshot.function_ids)
    ]


def _labelled(snapshot: TrackedSnapshot, following: TrackedSnapshot) -> LabelledSnapshot:
    is_later_fix = column(following.log.commits, "fix") > 0
    is_later_fix[: len(snapshot.log.commits)] = False
    fixes = following.log.only(is_later_fix)
    return LabelledSnapshot(
        snapshot,
        until=following.time,
        function_fixes=_counts(fixes.functions, snapshot.function_ids),
        file_fixes=_counts(fixes.files, snapshot.file_ids),
    )


def _counts(events: Events, ids: Ints) -> Floats:
    return sums(events.where(~events.born).of(ids).module, None, len(ids))
