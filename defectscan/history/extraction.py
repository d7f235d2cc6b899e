"""Finds bodies that an edit took out of their functions and put into new ones."""

from collections import Counter

from defectscan.history.revisions import Revision
from defectscan.history.spans import FunctionSpans, Successors

_FEWEST_LINES = 3  # fewer may be alike by chance
_SHORTEST_LINE = 5  # in bytes; shorter ones, such as `}` and `else`, are in every function


def follow_bodies(
    old: FunctionSpans,
    new: FunctionSpans,
    successors: Successors,
    before: Revision,
    after: Revision,
) -> Successors:
    """A new function succeeds an old one if it took over more than half of that one's lines.

    Whatever is left under the old name, most often a wrapper, then counts as new.
    """
    born = set(range(len(new.names))).difference(successors)
    if not born:
        return successors
    bodies = {index: _lines(after, new, index) for index in sorted(born)}
    holders: dict[bytes, list[int]] = {}
    for index, body in bodies.items():
        for line in body:
            holders.setdefault(line, []).append(index)

    followed = list(successors)
    for index, successor in enumerate(successors):
        if successor is not None and new.size(successor) >= old.size(index):
            continue
        body = _lines(before, old, index)
        lost = body if successor is None else body - _lines(after, new, successor)
        taken = Counter(heir for line in lost for heir in holders.get(line, ()) if heir in born)
        count = max(taken.values(), default=0)
        if count >= _FEWEST_LINES and 2 * count > len(body):
            followed[index] = heir = min(heir for heir in taken if taken[heir] == count)
            born.remove(heir)
    return followed


def _lines(revision: Revision, spans: FunctionSpans, index: int) -> set[bytes]:
    lines = map(bytes.strip, revision.lines[spans.starts[index] - 1 : spans.ends[index]])
    return {line for line in lines if len(line) >= _SHORTEST_LINE}
