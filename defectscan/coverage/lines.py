"""One source file's executable lines, and which of them tests ran."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from defectscan.records.arrays import Ints
from defectscan.records.coverage import Coverage


@dataclass(frozen=True)
class LineCoverage:
    """Both hold line numbers in rising order."""

    executable: Ints
    covered: Ints

    @classmethod
    def of(cls, hits: Mapping[int, float]) -> "LineCoverage":
        """Line 0, which some tools list for an empty file, is dropped."""
        executable = sorted(line for line in hits if line > 0)
        covered = [line for line in executable if hits[line] > 0]
        return cls(np.array(executable, np.int64), np.array(covered, np.int64))

    def __or__(self, other: "LineCoverage") -> "LineCoverage":
        """A line is covered if either run of the tests reached it."""
        return LineCoverage(
            np.union1d(self.executable, other.executable), np.union1d(self.covered, other.covered)
        )

    def between(self, first: int, last: int) -> "LineCoverage":
        def part(lines: Ints) -> Ints:
            return lines[lines.searchsorted(first) : lines.searchsorted(last, "right")]

        return LineCoverage(part(self.executable), part(self.covered))

    def counts(self) -> Coverage | None:
        """None if no line is executable."""
        return Coverage(len(self.executable), len(self.covered)) if len(self.executable) else None


class ReportedFile(NamedTuple):
    """What a coverage report says of one source file."""

    # Its path as the tool saw it. Cobertura can leave open which of several roots it lies under.
    paths: tuple[str, ...]
    lines: LineCoverage
    function_lines: dict[str, int]  # a line of each function that the report names
