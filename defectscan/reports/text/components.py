"""Folders, owners, repositories and untested lines, in a terminal."""

from collections.abc import Sequence

from defectscan.records.components import Folder, Owner, ScannedRepository
from defectscan.records.report import Grouping, Report
from defectscan.reports import testing_wording as wording
from defectscan.reports.selection import components
from defectscan.reports.text.page import BOLD, DIM, PLAIN, RED, YELLOW, ListedModule, Page
from defectscan.reports.wording import chance

_COMPONENTS = 20
_UNTESTED_STRETCHES = 10


def list_components(page: Page, report: Report, grouping: Grouping, top: int | None) -> None:
    held = components(report, grouping)
    shown = held[: top or _COMPONENTS]
    title = wording.components_headline(report, grouping, len(shown), len(held))
    page.say(f"{report.project}: {title}", BOLD)
    if shown:
        page.say(report.model.basis, DIM)
        _list(page, report, shown, grouping.title())
        page.say(wording.total_note(report, held[len(shown) :]))
        page.say(wording.LEGENDS[grouping], DIM)


def list_repositories(page: Page, report: Report) -> None:
    if report.repositories:
        _list(page, report, report.repositories, "Repository")
    page.say(wording.failures_title(report), RED)
    for failure in report.failures:
        page.say(f"{failure.project}: {failure.reason}", PLAIN, 2)


def _list(
    page: Page, report: Report, shown: Sequence[Folder | Owner | ScannedRepository], heading: str
) -> None:
    rows = []
    for component in shown:
        notes = [([wording.risky_function(function) for function in component.riskiest], DIM)]
        if isinstance(component, ScannedRepository):
            notes = [([component.note or ""], YELLOW)]
        figures = wording.component_figures(report, component)
        name = wording.component_name(component)
        rows.append(ListedModule([*figures.values()], name, notes=notes))
    page.gap()
    page.listing(ListedModule([*wording.component_figures(report, shown[0])], heading), rows)
    page.gap()


def list_untested_lines(page: Page, report: Report, top: int | None) -> None:
    page.say(wording.untested_lines_title(report), BOLD if report.untested_lines else PLAIN)
    if not (shown := report.untested_lines[: top or _UNTESTED_STRETCHES]):
        return
    rows = [
        ListedModule(
            [chance(lines.score)],
            f"{page.location(lines.path)}:{wording.line_range(lines)}",
            lines.function or "",
        )
        for lines in shown
    ]
    page.listing(ListedModule(["Score"], "Lines", "Function"), rows)
    page.say(wording.more_untested_lines(report, len(shown)))
    page.gap()
