"""The phrases for coverage, folders, owners and repositories. Each format escapes them."""

from collections.abc import Sequence

from msgspec import UNSET

from defectscan.records.components import (
    Component,
    Folder,
    Owner,
    RiskyFunction,
    ScannedRepository,
)
from defectscan.records.coverage import Coverage, UntestedLines
from defectscan.records.report import Grouping, RankedFile, Report
from defectscan.reports.wording import chance, counted, percent, qualified_path, untested_share

NO_DATA = "no data"
COMPONENT_LEGEND = (
    "Expected: fixes within a year, and their share of all. Last year: the fixes that were made."
    " A fix counts once for each function that it changes."
)
LEGENDS: dict[Grouping, str] = {
    "folder": f"{COMPONENT_LEGEND} A folder's figures leave out its subfolders.",
    "owner": f"{COMPONENT_LEGEND} A file's owners share its figures equally.",
}
_ORDERS = {
    "score": "expected fixes within a year",
    "density": "expected fixes per line",
    "untested": "expected fixes in code that no test runs",
}


def covered(coverage: Coverage | None) -> str:
    return percent(coverage.share) if coverage else NO_DATA


def fixes(number: float | None) -> str:
    """Enough digits to tell a function's small numbers apart."""
    if number is None:
        return "-"
    return f"{number:,.{3 if number < 1 else 1}f}"


def coverage_note(report: Report) -> str | None:
    if (summary := report.coverage) is None:
        return None
    note = f"Tests run {percent(summary.share)} of {counted(summary.lines, 'executable line')}."
    if report.order != "untested" or report.plan:  # or else the headline says it
        note += f" {untested_share(report)}."
    if summary.unknown_share:
        unknown = percent(summary.unknown_share)
        note += f" Functions without coverage data hold a further {unknown} of the expected fixes."
    return note


def module_figures(report: Report, module: RankedFile) -> dict[str, str]:
    """By the heading of their column. There are none without coverage."""
    if module.coverage is UNSET and not report.coverage:
        return {}
    figures = {"Covered": covered(module.coverage or None)}
    if report.order == "untested":
        figures["Untested"] = fixes(module.untested_fixes)
    return figures


def untested_lines_title(report: Report) -> str | None:
    if report.untested_lines:
        return "Added lines that no test runs, riskiest first:"
    if not report.diff or not any(file.coverage for file in report.files):
        return None
    known = all(module.coverage for module in (*report.files, *report.functions))
    caveat = "" if known else ", but has no data on some of the changed code"
    return f"The coverage report lists no added line as untested{caveat}."


def more_untested_lines(report: Report, shown: int) -> str | None:
    held = len(report.untested_lines)
    return f"And {held - shown:,} more; --top {held} lists them all." if held > shown else None


def line_range(lines: UntestedLines) -> str:
    last = "" if lines.end_line == lines.start_line else f"-{lines.end_line}"
    return f"{lines.start_line}{last}"


def components_headline(report: Report, grouping: Grouping, shown: int, held: int) -> str:
    if not held:
        return f"No {grouping}s to rank"
    some = counted(held, grouping) if shown == held else f"{shown:,} of {counted(held, grouping)}"
    title = f"{some}, by {_ORDERS[report.order]}"
    return f"{untested_share(report)}. {title}" if report.order == "untested" else title


def component_name(component: Folder | Owner | ScannedRepository) -> str:
    if isinstance(component, Folder):
        return qualified_path(component.project, component.path).removesuffix("/.")
    return component.owner if isinstance(component, Owner) else component.project


def component_figures(report: Report, component: Component) -> dict[str, str]:
    """By the heading of their column."""
    figures = {
        "Expected": f"{component.expected_fixes:,.1f}",
        "Share": percent(component.share_of_fixes),
        "Of lines": percent(component.share_of_lines),
        "Last year": f"{component.fixes_last_year:,.1f}".removesuffix(".0"),
    }
    if report.coverage:
        figures["Covered"] = covered(component.coverage)
    if report.order == "untested":
        figures["Untested"] = fixes(component.untested_fixes)
    return figures


def risky_function(function: RiskyFunction) -> str:
    return f"{chance(function.score)} {function.qualified_name} ({short_location(function)})"


def short_location(function: RiskyFunction) -> str:
    return f"{function.path.rpartition('/')[2]}:{function.start_line}"


def total_note(report: Report, unlisted: Sequence[Component]) -> str:
    note = f"In all, {report.expected_fixes:,.1f} fixes are expected"
    if not unlisted:
        return f"{note}."
    others = sum(component.expected_fixes for component in unlisted)
    return f"{note}, {others:,.1f} of them in the {len(unlisted):,} not listed; --top lists more."


def failures_title(report: Report) -> str | None:
    if not report.failures:
        return None
    return f"{counted(len(report.failures), 'repository', 'repositories')} could not be scanned:"
