"""The main line's changes as a data set, in which no row knows anything of its own week or later.

A change is a commit of the main line, with all that it merged.
"""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from defectscan.changes.features import NAMES, ChangeFeatures, ChangeRow, code_hunks
from defectscan.changes.szz import Trace
from defectscan.changes.terms import HunkTerms, TermHistory
from defectscan.records.arrays import Floats
from defectscan.records.change_table import ChangeTable
from defectscan.records.dates import WEEK, YEAR
from defectscan.records.diffs import CodeDiff, CodeHunk
from defectscan.records.history import Timeline


@dataclass(frozen=True)
class PastChange:
    position: int  # in the timeline
    time: int
    checkpoint: int  # the time of the main line's last commit in an earlier week, or 0
    row: ChangeRow
    fixed_by: tuple[int, ...]  # the positions of the fixes that are traced to it
    bug_times: tuple[int, ...]  # when those of them that came within a year reached the main line


@dataclass(frozen=True)
class ChangeData:
    changes: list[PastChange]  # those that change code, oldest first
    terms: TermHistory  # after the last of them
    table: ChangeTable


def build_change_data(
    timeline: Timeline,
    diffs: Sequence[Sequence[CodeDiff]],
    fixes: Iterable[int],
    traces: Mapping[int, Trace],
) -> ChangeData:
    """`fixes` are positions in the timeline. A commit whose diff is empty is no change."""
    commits, mainline = timeline.commits, timeline.mainline
    landing = [mainline[bisect_left(mainline, position)] for position in range(len(commits))]
    landed = [commits[at].time for at in landing]
    fixed_by = _fixes_by_change(timeline, landing, traces)
    prompt = {
        change: [fix for fix in of_change if landed[fix] - landed[change] < YEAR]
        for change, of_change in fixed_by.items()
    }
    blames = defaultdict(list)  # by week
    for fix in sorted(set().union(*prompt.values())):
        blames[landed[fix] // WEEK].append(traces[fix])
    fixes_in = Counter(landing[fix] for fix in fixes)
    commits_in = {at: max(at - before - 1, 1) for before, at in pairwise((-1, *mainline))}

    changes, terms, checkpoint = [], TermHistory(), 0
    for week, in_week in groupby(mainline, key=lambda at: landed[at] // WEEK):
        positions = list(in_week)
        of_code = [at for at in positions if code_hunks(diffs[at])]
        features = ChangeFeatures([diffs[at] for at in of_code])
        for at, row in zip(of_code, features.rows(terms), strict=False):
            bug_times = tuple(landed[fix] for fix in prompt.get(at, ()))
            later = tuple(fixed_by.get(at, ()))
            changes.append(PastChange(at, landed[at], checkpoint, row, later, bug_times))
        fix_shares = np.array([fixes_in[at] / commits_in[at] for at in of_code])
        terms = terms.after(
            elapsed=landed[positions[-1]] - checkpoint,
            blamed=_blame(blames[week]),
            fixed=features.terms.counted(features.shares * fix_shares[features.change_of_hunk]),
            exposure=features.terms.counted(features.exposure),
        )
        checkpoint = landed[positions[-1]]
    return ChangeData(changes, terms, _table(changes, checkpoint))


def _fixes_by_change(
    timeline: Timeline, landing: Sequence[int], traces: Mapping[int, Trace]
) -> dict[int, list[int]]:
    """A bug that was made and mended on one branch never reached the main line."""
    change_of = {node.id: at for node, at in zip(timeline.commits, landing, strict=True)}
    fixed_by = defaultdict(list)
    for fix, trace in traces.items():
        for change in {change_of[id] for id in trace.causes if id in change_of} - {landing[fix]}:
            fixed_by[change].append(fix)
    return fixed_by


def _blame(traces: Sequence[Trace]) -> Floats:
    """Each fix counts once, shared among the hunks that it points at."""
    hunks: list[tuple[str, CodeHunk]] = []
    weights: list[float] = []
    for trace in traces:
        distinct = {id(origin.hunk): (origin.path, origin.hunk) for origin in trace.origins}
        hunks += distinct.values()
        weights += [1 / len(distinct) for _ in distinct]
    return HunkTerms.of(hunks).counted(np.array(weights))


def _table(changes: Sequence[PastChange], now: int) -> ChangeTable:
    return ChangeTable(
        names=NAMES,
        values=np.array([change.row.values for change in changes]).reshape(-1, len(NAMES)),
        times=np.array([change.time for change in changes], np.float64),
        first_bugs=np.array([min(change.bug_times, default=np.inf) for change in changes]),
        now=now,
    )
