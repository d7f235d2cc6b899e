"""Parses an old revision only around the hunks that may have moved a function's boundary.

All other functions are blanked, which leaves the scopes around them to be read. A *window* runs
from the function before such a hunk to the function after it. If those two are not found where the
diff puts them, the hunk reaches further, as when it renames a class.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from math import inf
from operator import attrgetter

from msgspec import Struct

from defectscan.history.spans import Carried, FunctionSpans

_BEGINNING, _ENDING = attrgetter("name", "start"), attrgetter("name", "end")


class _Row(Struct, gc=False):
    """One function of a `FunctionSpans`."""

    name: str
    start: int
    end: int
    preamble: int


def reparse(
    carried: Carried, lines: list[bytes], parse: Callable[[bytes], FunctionSpans]
) -> FunctionSpans | None:
    """The spans in the old revision's `lines`, or None if only parsing them all can tell."""
    known = carried.spans
    rows = _rows(known)
    gaps = sorted({bisect_left(known.reach, hunk.old_start) for hunk in carried.doubtful})
    above = [rows[bisect_left(known.reach, known.reach[gap - 1])] for gap in gaps if gap]
    below = [rows[gap] for gap in gaps if gap < len(rows)]
    firsts = [0] * (len(gaps) - len(above)) + [row.start for row in above]
    lasts = [*(row.end for row in below), inf]

    def is_in_window(row: _Row) -> bool:
        return bisect_right(firsts, row.start) > bisect_left(lasts, row.start)

    blanked = [row for row in rows if not is_in_window(row)]
    found = list(filter(is_in_window, _rows(parse(_without(blanked, lines)))))
    for neighbours, far_side in ((above, _BEGINNING), (below, _ENDING)):
        if not set(map(far_side, neighbours)).issubset(map(far_side, found)):
            return None
    return _spans(sorted(blanked + found, key=attrgetter("start")))


def _rows(spans: FunctionSpans) -> list[_Row]:
    return list(map(_Row, spans.names, spans.starts, spans.ends, spans.preambles))


def _spans(rows: list[_Row]) -> FunctionSpans:
    return FunctionSpans(
        names=[row.name for row in rows],
        starts=[row.start for row in rows],
        ends=[row.end for row in rows],
        preambles=[row.preamble for row in rows],
    )


def _without(functions: list[_Row], lines: list[bytes]) -> bytes:
    """The text with empty lines in their place."""
    kept: list[bytes] = []
    done = 0
    for function in functions:
        if function.end > done:
            kept += lines[done : function.start - 1]
            kept.append(b"\n" * (function.end - max(function.start - 1, done)))
            done = function.end
    return b"".join(kept + lines[done:])
