"""Which of a result's modules a view shows."""

from collections.abc import Sequence
from heapq import nlargest
from typing import TypeVar

from defectscan.records.components import Folder, Owner
from defectscan.records.report import Grouping, MeasuredFile, MeasuredFunction, RankedFile, Report
from defectscan.reports import View

Measured = TypeVar("Measured", bound=MeasuredFile | MeasuredFunction)


def at_level(report: Report, view: View) -> Sequence[RankedFile]:
    return report.files if view.level == "file" else report.functions


def components(report: Report, grouping: Grouping) -> Sequence[Folder | Owner]:
    return report.folders if grouping == "folder" else report.owners


def grouping_of(report: Report, view: View) -> Grouping | None:
    """A change has no sums, so it is listed by module."""
    return None if report.diff else view.grouping


def total(report: Report, view: View) -> int:
    """How many modules a rank is out of."""
    return report.total_files if view.level == "file" else report.total_functions


def listed(
    report: Report, view: View, *, of_scan: int | None = None, of_change: int | None = None
) -> Sequence[RankedFile]:
    """The modules to show, given a format's usual number for a whole scan and for a change."""
    modules = at_level(report, view)
    if view.top is not None or report.plan:
        return modules[: view.top]
    return modules[: of_change if report.diff else of_scan]


def most_complex(modules: Sequence[Measured], top: int | None) -> Sequence[Measured]:
    """What `--top` means where nothing is ranked."""
    if top is None:
        return modules
    return nlargest(top, modules, key=lambda module: module.metrics.cyclomatic)
