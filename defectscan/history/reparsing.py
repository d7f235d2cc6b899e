"""Parses an old revision only around the hunks that may have moved a function's boundary.

All other functions are blanked, which leaves the scopes around them to be read. A *window* runs
from the function before such a hunk to the function after it. If those two are not found where the
diff puts them, the hunk reaches further, as when it renames a class.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Callable
from math import inf
from operator import itemgetter

from defectscan.history.spans import Carried, FunctionSpans

_Row = tuple[str, int, int, int]  # a function's name, first line, last line and preamble


def reparse(
    carried: Carried, lines: list[bytes], parse: Callable[[bytes], FunctionSpans]
) -> FunctionSpans | None:
    """The spans in the old revision's `lines`, or None if only parsing them all can tell."""
    known = carried.spans
    rows = _rows(known)
    gaps = sorted({bisect_left(known.reach, hunk.old_start) for hunk in carried.doubtful})
    above = [rows[bisect_left(known.reach, known.reach[gap - 1])] for gap in gaps if gap]
    below = [rows[gap] for gap in gaps if gap < len(rows)]
    firsts = [0] * (len(gaps) - len(above)) + [start for _, start, _, _ in above]
    lasts = [*(end for _, _, end, _ in below), inf]

    def is_in_window(row: _Row) -> bool:
        return bisect_right(firsts, row[1]) > bisect_left(lasts, row[1])

    blanked = [row for row in rows if not is_in_window(row)]
    found = list(filter(is_in_window, _rows(parse(_without(blanked, lines)))))
    for neighbours, far_side in ((above, itemgetter(0, 1)), (below, itemgetter(0, 2))):
        if not set(map(far_side, neighbours)).issubset(map(far_side, found)):
            return None
    return _spans(sorted(blanked + found, key=itemgetter(1)))


def _rows(spans: FunctionSpans) -> list[_Row]:
    return list(zip(spans.names, spans.starts, spans.ends, spans.preambles, strict=True))


def _spans(rows: list[_Row]) -> FunctionSpans:
    return FunctionSpans(
        names=[row[0] for row in rows],
        starts=[row[1] for row in rows],
        ends=[row[2] for row in rows],
        preambles=[row[3] for row in rows],
    )


def _without(functions: list[_Row], lines: list[bytes]) -> bytes:
    """The text with empty lines in their place."""
    kept: list[bytes] = []
    done = 0
    for _, start, end, _ in functions:
        if end > done:
            kept += lines[done : start - 1]
            kept.append(b"\n" * (end - max(start - 1, done)))
            done = end
    return b"".join(kept + lines[done:])
