"""LCOV tracefiles, as lcov, llvm-cov, gcovr and coverage.py write them."""

from collections.abc import Iterable, Iterator

from defectscan.coverage.lines import LineCoverage, ReportedFile
from defectscan.errors import CoverageError


def read_lcov(rows: Iterable[str]) -> Iterator[ReportedFile]:
    """One item a record. A file has several if several tests or programs include it."""
    path: str | None = None
    hits: dict[int, float] = {}
    function_lines: dict[str, int] = {}
    for number, row in enumerate(rows, 1):
        kind, _, value = row.strip().partition(":")
        if kind in ("DA", "FN", "end_of_record") and path is None:
            raise CoverageError(f"has no SF: line, to name the source file, before line {number}.")
        try:
            if kind == "DA":
                line, count, *_ = value.split(",")
                hits[int(line)] = max(float(count), hits.get(int(line), 0))
            elif kind == "FN":
                line, *_, name = value.split(",")
                # llvm-cov puts `file.c:` before a static function's name.
                function_lines[name.rpartition(":")[2]] = int(line)
        except ValueError as error:
            if not row.endswith("\n"):
                break
            raise CoverageError(f"is damaged at line {number}: {row.strip()[:80]}") from error
        if kind == "SF":
            if path is not None:
                break
            path, hits, function_lines = value, {}, {}
        elif kind == "end_of_record" and path is not None:
            yield ReportedFile((path,), LineCoverage.of(hits), function_lines)
            path = None
    if path is not None:
        raise CoverageError(f"is cut short: the record of {path} has no end. Write it again.")
