"""Chooses the commits of the history window, and puts them in order on a steady clock."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from defectscan.records.dates import YEAR, iso_date
from defectscan.records.history import CommitNode, Timeline

# One badly dated commit must not end the walk, so it goes this far past the window's start.
_OLD_COMMITS_TO_STOP = 500
# So few commits after so long a silence must be misdated.
_STRAGGLERS = 10
_SILENCE = 10 * YEAR
_EARLIEST_REAL_DATE = 10 * YEAR
_LATEST_REAL_DATE = 7000 * YEAR


def build_timeline(walk: Iterable[CommitNode], years: float) -> Timeline:
    """`walk` gives the scanned commit and then its ancestors, newest first."""
    window = years * YEAR
    nodes = _far_enough(walk, window)
    mainline = list(_first_parents(nodes))[::-1]
    times = _steady([node.time for node in mainline])
    times, warnings = _without_stragglers(times)

    commits: list[CommitNode] = []
    positions = []
    start = times[-1] - window
    for merge, landed in zip(mainline, times, strict=True):
        # A branch's commits keep their own dates, unless those are impossible.
        for node in _take_unplaced(nodes, merge):
            believable = node is not merge and _EARLIEST_REAL_DATE < node.time < landed
            time = node.time if believable else landed
            if time >= start:
                commits.append(
                    node if time == node.time else CommitNode(node.id, node.parents, time)
                )
        if landed >= start:
            positions.append(len(commits) - 1)
    return Timeline(tuple(commits), tuple(positions), warnings)


def positions_at(timeline: Timeline, times_ago: Iterable[float]) -> list[int]:
    """Where the main line stood at those of the times that are within the window, oldest first."""
    mainline = timeline.mainline
    reached = {
        bisect_right(mainline, timeline.now - ago, key=lambda at: timeline.commits[at].time)
        for ago in times_ago
    }
    return [mainline[count - 1] for count in sorted(reached) if count]


def _far_enough(walk: Iterable[CommitNode], window: float) -> dict[str, CommitNode]:
    nodes: dict[str, CommitNode] = {}
    start, old_in_a_row = 0.0, 0
    for node in walk:
        nodes[node.id] = node
        if len(nodes) == 2 * _STRAGGLERS + 1:
            start = sorted(seen.time for seen in nodes.values())[_STRAGGLERS] - window
        old_in_a_row = old_in_a_row + 1 if node.time < start else 0
        if old_in_a_row == _OLD_COMMITS_TO_STOP:
            break
    return nodes


def _first_parents(nodes: dict[str, CommitNode]) -> Iterator[CommitNode]:
    node = next(iter(nodes.values()), None)
    while node:
        yield node
        node = nodes.get(node.parents[0]) if node.parents else None


def _take_unplaced(nodes: dict[str, CommitNode], tip: CommitNode) -> Iterator[CommitNode]:
    """Remove and yield a commit and its remaining ancestors, parents first."""
    path = [nodes.pop(tip.id)]
    while path:
        for parent in path[-1].parents:
            if parent in nodes:
                path.append(nodes.pop(parent))
                break
        else:
            yield path.pop()


def _steady(times: list[int]) -> list[int]:
    """Keep the most dates that are in order. Each other commit takes the date before it."""
    run_ends: list[int] = []  # for each length of run, the commit that ends one earliest
    previous: dict[int, int | None] = {}
    for index, time in enumerate(times):
        if _EARLIEST_REAL_DATE < time < _LATEST_REAL_DATE:
            length = bisect_right(run_ends, time, key=times.__getitem__)
            previous[index] = run_ends[length - 1] if length else None
            run_ends[length : length + 1] = [index]
    trusted = set()
    link = run_ends[-1] if run_ends else None
    while link is not None:
        trusted.add(link)
        link = previous[link]
    steady, current = [], times[min(trusted)] if trusted else 0
    for index, time in enumerate(times):
        current = time if index in trusted else current
        steady.append(current)
    return steady


def _without_stragglers(times: list[int]) -> tuple[list[int], tuple[str, ...]]:
    for index, (before, after) in enumerate(pairwise(times), 1):
        if after - before > _SILENCE and len(times) - index <= min(_STRAGGLERS, index):
            warning = (
                f"The newest commits are dated from {iso_date(after)}, years after all the others,"
                f" so time is counted from {iso_date(before)}."
            )
            return times[:index] + [before] * (len(times) - index), (warning,)
    return times, ()
