"""Folders, owners and repositories, as the ranking page's script reads them."""

import posixpath
from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import replace

from defectscan.records.components import Folder, Owner, RiskyFunction, ScannedRepository
from defectscan.records.report import Report
from defectscan.reports import testing_wording, wording
from defectscan.reports.links import Links
from defectscan.reports.wording import printable


class FunctionEntry(Struct, frozen=True):
    name: str
    place: str
    rank: int
    score: float
    chance: str


class ComponentRow(Struct, frozen=True, kw_only=True, rename="camel", omit_defaults=True):
    name: str
    rank: int
    figures: dict[str, str]  # as they are shown; the numbers below sort them
    expected_fixes: float
    share_of_fixes: float
    share_of_lines: float
    fixes_last_year: float
    covered: float | None
    untested_fixes: float | None
    riskiest: list[FunctionEntry]
    path: str  # where it is on the map
    # Of a repository:
    revision: str | None = None
    url: str | None = None
    basis: str = ""
    note: str = ""


def component_rows(
    report: Report, components: Sequence[Folder | Owner | ScannedRepository]
) -> list[ComponentRow]:
    return [_row(report, component, rank) for rank, component in enumerate(components, 1)]


def folder_fixes(report: Report) -> dict[str, str]:
    """The expected fixes of each folder on the map, which holds its subfolders too."""
    totals: dict[str, float] = defaultdict(float)
    for folder in report.folders:
        path = _path_of(folder)
        while path:
            totals[path] += folder.expected_fixes
            path = posixpath.dirname(path)
        totals[""] += folder.expected_fixes
    return {path: f"{total:,.1f}" for path, total in totals.items()}


def _path_of(component: Folder | Owner | ScannedRepository) -> str:
    name = testing_wording.component_name(component)
    return "" if isinstance(component, Owner) or name == "." else printable(name)


def _function(function: RiskyFunction) -> FunctionEntry:
    path = wording.qualified_path(function.project, function.path)
    return FunctionEntry(
        name=printable(function.qualified_name),
        place=printable(f"{path}:{function.start_line}"),
        rank=function.rank,
        score=function.score,
        chance=wording.chance(function.score),
    )


def _row(report: Report, component: Folder | Owner | ScannedRepository, rank: int) -> ComponentRow:
    row = ComponentRow(
        name=printable(testing_wording.component_name(component)),
        rank=rank,
        figures=testing_wording.component_figures(report, component),
        expected_fixes=component.expected_fixes,
        share_of_fixes=component.share_of_fixes,
        share_of_lines=component.share_of_lines,
        fixes_last_year=component.fixes_last_year,
        covered=component.coverage.share if component.coverage else None,
        untested_fixes=component.untested_fixes,
        riskiest=[_function(function) for function in component.riskiest],
        path=_path_of(component),
    )
    if not isinstance(component, ScannedRepository):
        return row
    revision = component.revision
    return replace(
        row,
        revision=revision and revision[: wording.SHORT_COMMIT],
        url=revision and Links(report, component.project).commit(revision),
        basis=printable(component.basis),
        note=printable(component.note or ""),
    )
