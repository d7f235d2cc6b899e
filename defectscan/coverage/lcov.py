"""LCOV tracefiles, as lcov, llvm-cov, gcovr and coverage.py write them."""

import re
from collections.abc import Callable, Iterable, Iterator

import numpy as np

from defectscan.coverage.lines import LineCoverage, ReportedFile
from defectscan.errors import CoverageError

# Patterns take a whole record at a time, which is several times faster than a loop over its rows.
_EDGE = re.compile(r"\n[ \t]*(SF:.*|end_of_record)")
_LINE_AND_COUNT = r"[0-9]{1,9},-?[0-9]+(?:\.[0-9]+)?(?:[eE]\+?[0-9]+)?(?![^,\s])"
_HITS = re.compile(rf"\n[ \t]*DA:({_LINE_AND_COUNT})")
_DAMAGED = re.compile(rf"\n[ \t]*(DA:(?!{_LINE_AND_COUNT}).*)")
# llvm-cov puts `file.c:` before a static function's name.
_FUNCTION = re.compile(r"\n[ \t]*FN:([0-9]{1,9}),(?:.*[,:])?(\S+)")


def read_lcov(chunks: Iterable[str], wanted: Callable[[str], bool]) -> Iterator[ReportedFile]:
    """Each chunk ends with a line. A file has several items if it has several records or chunks."""
    path: str | None = None
    for chunk in chunks:
        pieces = _EDGE.split(f"\n{chunk}")
        for edge, rows in zip(["", *pieces[1::2]], pieces[::2], strict=True):
            if edge.startswith("SF:"):
                if path is not None:
                    raise _cut_short(path)
                path = edge.removeprefix("SF:").strip()
            elif edge:
                path = None
            if path is not None:
                yield _described(path, rows if wanted(path) else "")
            elif _HITS.search(rows):
                raise CoverageError("is damaged: it has DA: lines without an SF: line above them.")
    if path is not None:
        raise _cut_short(path)


def _described(path: str, rows: str) -> ReportedFile:
    if damaged := _DAMAGED.search(rows):
        raise CoverageError(f"is cut short or damaged at '{damaged[1][:80]}', in {path}.")
    numbers = np.fromstring(",".join(_HITS.findall(rows)), sep=",")
    function_lines = {name: int(line) for line, name in _FUNCTION.findall(rows)}
    return ReportedFile((path,), LineCoverage.of(numbers[::2], numbers[1::2]), function_lines)


def _cut_short(path: str) -> CoverageError:
    return CoverageError(f"is cut short: the record of {path} has no end. Write it again.")
