"""How much of the code tests run, in a report."""

from collections.abc import Iterable

from msgspec import Struct


class Coverage(Struct, frozen=True, gc=False):
    lines: int  # executable lines; never 0
    covered: int  # those that tests ran

    @property
    def share(self) -> float:
        return self.covered / self.lines


def total_coverage(parts: Iterable[Coverage]) -> Coverage | None:
    lines = covered = 0
    for part in parts:
        lines, covered = lines + part.lines, covered + part.covered
    return Coverage(lines, covered) if lines else None


class CoverageSummary(Coverage, frozen=True, gc=False):
    """Of all ranked files. The shares are of all expected fixes."""

    untested_fixes: float  # expected in lines that no test runs
    untested_share: float
    unknown_share: float  # in functions that the coverage reports say nothing of


class UntestedLines(Struct, frozen=True):
    """A stretch that a change adds, in which tests run no line."""

    path: str
    start_line: int
    end_line: int
    function: str | None  # its qualified name; None outside functions
    score: float  # of that function, or else of the file
