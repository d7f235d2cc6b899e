"""Adds up a ranking by folder, owner or repository. Every file counts once in each."""

import posixpath
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from heapq import nsmallest
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from defectscan.records.components import (
    UNOWNED,
    Component,
    Folder,
    Owner,
    RiskyFunction,
    ScannedRepository,
)
from defectscan.records.coverage import CoverageSummary, total_coverage
from defectscan.records.report import Order, RankedFile, RankedFunction, Report

Key = TypeVar("Key", bound=Hashable)
AnyComponent = TypeVar("AnyComponent", bound=Component)

_RISKIEST = 3
_DIGITS = 6


class RepositoryFacts(NamedTuple):
    """The fields of a ScannedRepository that are not sums."""

    project: str
    revision: str | None
    web_url: str | None
    basis: str
    note: str | None
    hosts_issues: bool
    uncommitted: tuple[str, ...]


def with_totals(report: Report, repositories: Sequence[RepositoryFacts] = ()) -> Report:
    """The report must still hold all of its modules."""
    totals = _Totals(report)
    return replace(
        report,
        expected_fixes=round(totals.expected_fixes, _DIGITS),
        coverage=totals.coverage(),
        folders=totals.folders(),
        owners=totals.owners() if any(file.owners for file in report.files) else (),
        repositories=totals.repositories(repositories),
    )


class _File(NamedTuple):
    """A file, and the sums over its functions."""

    ranked: RankedFile
    functions: list[RankedFunction]
    expected_fixes: float
    unknown_fixes: float  # those expected in functions without coverage data
    fixes_last_year: int


class _Totals:
    def __init__(self, report: Report) -> None:
        functions = defaultdict(list)
        for function in report.functions:
            functions[function.project, function.path].append(function)
        self._order = report.order
        self._files = [_summed(file, functions[file.project, file.path]) for file in report.files]
        self.expected_fixes = sum(file.expected_fixes for file in self._files)
        self._lines = sum(file.metrics.total_lines for file in report.files)

    def coverage(self) -> CoverageSummary | None:
        files = [file.ranked for file in self._files]
        if (lines := total_coverage(file.coverage for file in files if file.coverage)) is None:
            return None
        untested = sum(file.untested_fixes or 0 for file in files)
        unknown = sum(file.unknown_fixes for file in self._files)
        return CoverageSummary(
            lines=lines.lines,
            covered=lines.covered,
            untested_fixes=round(untested, _DIGITS),
            untested_share=_share(untested, self.expected_fixes),
            unknown_share=_share(unknown, self.expected_fixes),
        )

    def folders(self) -> tuple[Folder, ...]:
        groups = self._groups(lambda file: [(file.project, posixpath.dirname(file.path) or ".")])
        return self._in_order(
            self._component(partial(Folder, path=path, project=project), files)
            for (project, path), files in groups.items()
        )

    def owners(self) -> tuple[Owner, ...]:
        groups = self._groups(lambda file: file.owners or [UNOWNED])
        return self._in_order(
            self._component(partial(Owner, owner=owner), files) for owner, files in groups.items()
        )

    def repositories(self, scanned: Sequence[RepositoryFacts]) -> tuple[ScannedRepository, ...]:
        groups = self._groups(lambda file: [file.project])
        return self._in_order(
            self._component(partial(ScannedRepository, **facts._asdict()), groups[facts.project])
            for facts in scanned
        )

    def _groups(
        self, keys_of: Callable[[RankedFile], Sequence[Key]]
    ) -> dict[Key, list[tuple[_File, float]]]:
        """Each file with its weight: one that is in several groups is divided among them."""
        groups = defaultdict(list)
        for file in self._files:
            keys = keys_of(file.ranked)
            for key in keys:
                groups[key].append((file, 1 / len(keys)))
        return groups

    def _component(
        self, make: Callable[..., AnyComponent], files: list[tuple[_File, float]]
    ) -> AnyComponent:
        def total(figure: Callable[[_File], float]) -> float:
            return round(sum(figure(file) * weight for file, weight in files), _DIGITS)

        expected = total(lambda file: file.expected_fixes)
        lines = total(lambda file: file.ranked.metrics.total_lines)
        coverage = total_coverage(file.ranked.coverage for file, _ in files if file.ranked.coverage)
        functions = (function for file, _ in files for function in file.functions)
        return make(
            expected_fixes=expected,
            share_of_fixes=_share(expected, self.expected_fixes),
            lines=lines,
            share_of_lines=_share(lines, self._lines),
            fixes_last_year=total(lambda file: file.fixes_last_year),
            coverage=coverage,
            untested_fixes=coverage and total(lambda file: file.ranked.untested_fixes or 0),
            riskiest=tuple(map(_risky, nsmallest(_RISKIEST, functions, key=lambda f: f.rank))),
        )

    def _in_order(self, components: Iterable[AnyComponent]) -> tuple[AnyComponent, ...]:
        return tuple(sorted(components, key=partial(_priority, self._order), reverse=True))


def _summed(file: RankedFile, functions: list[RankedFunction]) -> _File:
    expected = [function.expected_fixes for function in functions]
    unknown = (fixes for fixes, f in zip(expected, functions, strict=True) if not f.coverage)
    last_year = sum(function.fixes_last_year for function in functions)
    return _File(file, functions, sum(expected), sum(unknown), last_year)


def _priority(order: Order, component: Component) -> tuple[float, float]:
    first = 0.0
    if order == "untested":
        first = component.untested_fixes or 0
    elif order == "density":
        first = component.expected_fixes / (component.lines or 1)
    return first, component.expected_fixes


def _risky(function: RankedFunction) -> RiskyFunction:
    return RiskyFunction(
        path=function.path,
        qualified_name=function.qualified_name,
        start_line=function.start_line,
        rank=function.rank,
        score=function.score,
        project=function.project,
    )


def _share(part: float, whole: float) -> float:
    return round(part / whole, _DIGITS) if whole else 0.0
