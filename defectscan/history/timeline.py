"""Chooses the commits of the history window, puts them in order, and corrects stray dates."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from itertools import pairwise

from defectscan.records.dates import DAY, YEAR, iso_date
from defectscan.records.history import CommitNode, Pause, Timeline, active_time

# One badly dated commit must not end the walk, so it goes this far past the window's start.
_OLD_COMMITS_TO_STOP = 500
# So few commits after so long a silence must be misdated.
_STRAGGLERS = 10
_SILENCE = 10 * YEAR
# A longer gap between commits counts only as long as this many usual ones, within these bounds.
_LONGEST_PLAIN_GAP = 270 * DAY
_USUAL_GAPS, _SHORTEST_COUNTED, _LONGEST_COUNTED = 10, 7 * DAY, YEAR
_COMMITS_FOR_PACE = 50
_EARLIEST_REAL_DATE = 10 * YEAR
_LATEST_REAL_DATE = 7000 * YEAR


def build_timeline(walk: Iterable[CommitNode], years: float) -> Timeline:
    """`walk` gives the scanned commit and then its ancestors, newest first."""
    window = years * YEAR
    nodes = _far_enough(walk, window)
    mainline = list(_first_parents(nodes))[::-1]
    times = _steady([node.time for node in mainline])
    times, warnings = _without_stragglers(times)
    now, pauses = times[-1], _pauses(times)

    commits: list[CommitNode] = []
    positions = []
    for merge, landed in zip(mainline, times, strict=True):
        brought = _landed(nodes, merge, landed)
        commits += (node for node in brought if active_time(node.time, now, pauses) <= window)
        if active_time(landed, now, pauses) <= window:
            positions.append(len(commits) - 1)
    pauses = tuple(pause for pause in pauses if pause.end > commits[positions[0]].time)
    warnings += tuple(
        f"No commit is dated from {iso_date(pause.start)} to {iso_date(pause.end)}. Scores take"
        " the work before that pause to be as recent as if it had not happened."
        for pause in pauses[-1:]
        if now - pause.end < YEAR
    )
    return Timeline(tuple(commits), tuple(positions), pauses, warnings)


def continued(timeline: Timeline, walk: Iterable[CommitNode]) -> Timeline:
    """With the later commits that `walk` gives. None of them moves the date of an earlier one."""
    nodes = {node.id: node for node in walk}
    commits, positions, now = list(timeline.commits), list(timeline.mainline), timeline.now
    for merge in list(_first_parents(nodes))[::-1]:
        if not commits or now < merge.time < now + _SILENCE:
            now = merge.time
        commits += _landed(nodes, merge, now)
        positions.append(len(commits) - 1)
    return Timeline(tuple(commits), tuple(positions), timeline.pauses, timeline.warnings)


def positions_at(timeline: Timeline, times_ago: Iterable[float]) -> list[int]:
    """Where the main line stood at those of the times that are within the window, oldest first."""
    mainline = timeline.mainline
    reached = {
        bisect_right(mainline, -ago, key=lambda at: -timeline.age(timeline.commits[at].time))
        for ago in times_ago
    }
    return [mainline[count - 1] for count in sorted(reached) if count]


def _far_enough(walk: Iterable[CommitNode], window: float) -> dict[str, CommitNode]:
    """The commits until the main line has gone back a whole window, long gaps left out."""
    nodes: dict[str, CommitNode] = {}
    oldest: CommitNode | None = None  # of the main line
    covered = beyond = 0
    for node in walk:
        nodes[node.id] = node
        oldest = oldest or node
        while oldest.parents and (parent := nodes.get(oldest.parents[0])):
            gap = oldest.time - parent.time
            covered += gap if abs(gap) <= _LONGEST_PLAIN_GAP else 0
            oldest = parent
        beyond = beyond + 1 if covered > window else 0
        if beyond == _OLD_COMMITS_TO_STOP:
            break
    return nodes


def _pauses(times: list[int]) -> tuple[Pause, ...]:
    """Neither a dormant spell nor a date far ahead may push a project's history out of reach."""
    pauses: list[Pause] = []
    for index, (before, after) in enumerate(pairwise(times)):
        if after - before > _LONGEST_PLAIN_GAP:
            recent = min(index, _COMMITS_FOR_PACE)
            pace = active_time(times[index - recent], before, pauses) // recent if recent else YEAR
            counted = min(max(_USUAL_GAPS * pace, _SHORTEST_COUNTED), _LONGEST_COUNTED)
            if before + counted < after:
                pauses.append(Pause(before + counted, after))
    return tuple(pauses)


def _first_parents(nodes: dict[str, CommitNode]) -> Iterator[CommitNode]:
    node = next(iter(nodes.values()), None)
    while node:
        yield node
        node = nodes.get(node.parents[0]) if node.parents else None


def _landed(nodes: dict[str, CommitNode], merge: CommitNode, time: int) -> Iterator[CommitNode]:
    """A branch's commits keep their own dates, unless those are impossible."""
    for node in _take_unplaced(nodes, merge):
        believable = node is not merge and _EARLIEST_REAL_DATE < node.time < time
        yield node if believable or node.time == time else CommitNode(node.id, node.parents, time)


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
