"""A ranking, a review plan or a change under review, in a terminal."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.selection import grouping_of, listed
from defectscan.reports.testing_wording import coverage_note, module_figures
from defectscan.reports.text.change import list_places, say_risk
from defectscan.reports.text.components import (
    list_components,
    list_repositories,
    list_untested_lines,
)
from defectscan.reports.text.page import BOLD, DIM, PLAIN, RED, YELLOW, ListedModule, Page
from defectscan.reports.text.unfixed import list_suspicions
from defectscan.reports.unfixed_wording import POINTER, unfixed_gate_note

_OF_SCAN = 20
_OF_BRANCH = 5
_OF_COMMIT = 3  # suspicions


def render(report: Report, view: View) -> bytes:
    page = Page(view)
    few = _OF_COMMIT if report.diff == "staged" else _OF_BRANCH
    # The hook speaks at every commit, so it lists modules only if it is asked to.
    is_hook = report.diff == "staged" and not report.plan and view.top is None
    is_brief = is_hook and not _needs_a_look(report)
    if report.change:
        say_risk(page, report.change, with_reasons=not is_brief)
    if grouping := grouping_of(report, view):
        list_components(page, report, grouping, view.top)
    elif not is_hook:
        _ranking(page, report, view)
    elif report.change and not is_brief:
        list_places(page, report.change, report.functions)
    list_repositories(page, report)
    page.say(coverage_note(report))
    list_untested_lines(page, report, view.top)
    list_suspicions(page, report.unfixed, view.top or few)
    page.say(wording.gate_note(report), RED)
    page.say(unfixed_gate_note(report), RED)
    # Tests and documentation change with most commits.
    if not is_brief or {each.kind for each in report.excluded} - {"test", "documentation"}:
        page.say(wording.left_out_note(report), DIM)
    for left_out in () if report.diff else report.excluded:
        page.place(page.location(left_out.path), 2)
        page.say(f"{left_out.kind}: {left_out.reason}", DIM, 4)
    page.say(None if report.diff else POINTER, DIM)
    page.skips(report.skipped)
    return page.content()


def _needs_a_look(report: Report) -> bool:
    is_stopped = report.gate is not None and not report.gate.passed
    return is_stopped or (report.change is not None and report.change.stands_out)


def _ranking(page: Page, report: Report, view: View) -> None:
    modules = listed(report, view, of_scan=_OF_SCAN, of_change=_OF_BRANCH)
    title = wording.headline(report, view, len(modules))
    if not report.diff:
        page.say(f"{report.project}: {title}", BOLD)
    elif modules or report.plan:
        page.say(title)
    if modules:
        page.say(wording.SCORE_MEANING if report.diff else report.model.basis, DIM)
        page.gap()
        list_modules(page, modules, report.stops, partial(_more_figures, report))
        page.gap()
    page.say(wording.unlisted_note(report, view, len(modules)))
    page.say(wording.plan_note(report))


def _more_figures(report: Report, module: RankedFile) -> dict[str, str]:
    figures = {}
    if wording.shows_density(report):
        figures["Lines"] = f"{module.metrics.total_lines:,}"
    if report.order == "density":
        figures["Fixes/kloc"] = wording.fixes_per_thousand_lines(module)
    return figures | module_figures(report, module)


def list_modules(
    page: Page,
    modules: Sequence[RankedFile],
    fails: Callable[[RankedFile], bool] = lambda module: False,
    more_figures: Callable[[RankedFile], dict[str, str]] = lambda module: {},
) -> None:
    figures = ["Rank", "Score", *more_figures(modules[0])]
    if isinstance(modules[0], RankedFunction):
        heading = ListedModule(figures, "Location", "Function")
    else:
        heading = ListedModule(figures, "File")
    rows = [_entry(page, each, fails(each), more_figures(each).values()) for each in modules]
    page.listing(heading, rows)


def _entry(page: Page, module: RankedFile, failing: bool, more: Iterable[str]) -> ListedModule:
    figures = [f"{module.rank:,}", ("!" if failing else "") + wording.chance(module.score), *more]
    path = wording.qualified_path(module.project, module.path)
    notes = [(wording.movement(module), YELLOW), (module.reasons, PLAIN)]
    if module.change:
        notes.append(([wording.last_fix(module)], DIM))
    style = RED if failing else PLAIN
    if isinstance(module, RankedFunction):
        location = page.location(path, wording.line_of(module))
        return ListedModule(figures, location, wording.name_of(module), notes, style)
    return ListedModule(figures, page.location(path), notes=notes, style=style)
