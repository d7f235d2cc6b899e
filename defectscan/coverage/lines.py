"""One source file's executable lines, and which of them tests ran."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from defectscan.records.arrays import Ints, distinct
from defectscan.records.coverage import Coverage

# A file's path as a tool saw it. Cobertura can leave open which of several roots it lies under.
Spellings = tuple[str, ...]


@dataclass(frozen=True)
class LineCoverage:
    """Both hold line numbers in rising order."""

    executable: Ints
    covered: Ints

    @classmethod
    def of(cls, lines: ArrayLike, counts: ArrayLike) -> "LineCoverage":
        """Line 0, which some tools list for an empty file, is dropped."""
        numbers, ran = np.asarray(lines, np.int64), np.asarray(counts) > 0
        return cls(distinct(numbers[numbers > 0]), distinct(numbers[ran & (numbers > 0)]))

    def __or__(self, other: "LineCoverage") -> "LineCoverage":
        """A line is covered if either run of the tests reached it."""
        return LineCoverage(
            distinct(np.concatenate([self.executable, other.executable])),
            distinct(np.concatenate([self.covered, other.covered])),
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

    paths: Spellings
    lines: LineCoverage
    function_lines: dict[str, int]  # a line of each function that the report names


def merged(records: Iterable[ReportedFile]) -> dict[Spellings, ReportedFile]:
    """One record a file."""
    files: dict[Spellings, ReportedFile] = {}
    for record in records:
        earlier = files.setdefault(record.paths, record)
        if earlier is not record:
            function_lines = earlier.function_lines | record.function_lines
            files[record.paths] = ReportedFile(
                record.paths, earlier.lines | record.lines, function_lines
            )
    return files
