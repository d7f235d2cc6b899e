"""A ranking, a review plan or a change under review, in a terminal."""

from collections.abc import Callable, Sequence

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.selection import listed
from defectscan.reports.text.page import BOLD, DIM, PLAIN, RED, YELLOW, ListedModule, Page
from defectscan.reports.text.unfixed import list_suspicions
from defectscan.reports.unfixed_wording import POINTER, unfixed_gate_note

_OF_SCAN = 20
_OF_BRANCH = 5
_OF_COMMIT = 3  # read at every commit, so it has to be short


def render(report: Report, view: View) -> bytes:
    page = Page(view)
    few = _OF_COMMIT if report.diff == "staged" else _OF_BRANCH
    modules = listed(report, view, of_scan=_OF_SCAN, of_change=few)
    title = wording.headline(report, view, len(modules))
    page.say(title if report.diff else f"{report.project}: {title}", BOLD)
    if modules:
        page.say(report.model.basis, DIM)
        page.gap()
        list_modules(page, modules, report.stops, per_line=wording.shows_density(report))
        page.gap()
    page.say(wording.unlisted_note(report, view, len(modules)))
    page.say(wording.plan_note(report))
    list_suspicions(page, report.unfixed, view.top or few)
    page.say(wording.gate_note(report), RED)
    page.say(unfixed_gate_note(report), RED)
    page.say(wording.left_out_note(report), DIM)
    page.say(None if report.diff else POINTER, DIM)
    page.skips(report.skipped)
    return page.content()


def list_modules(
    page: Page,
    modules: Sequence[RankedFile],
    fails: Callable[[RankedFile], bool] = lambda module: False,
    *,
    per_line: bool = False,
) -> None:
    figures = ["Rank", "Score", *(["Lines", "Fixes/kloc"] if per_line else [])]
    if isinstance(modules[0], RankedFunction):
        heading = ListedModule(figures, "Location", "Function")
    else:
        heading = ListedModule(figures, "File")
    page.listing(heading, [_entry(page, module, fails(module), per_line) for module in modules])


def _entry(page: Page, module: RankedFile, failing: bool, per_line: bool) -> ListedModule:
    figures = [f"{module.rank:,}", ("!" if failing else "") + wording.chance(module.score)]
    if per_line:
        figures += [f"{module.metrics.total_lines:,}", wording.fixes_per_thousand_lines(module)]
    notes = [(wording.movement(module), YELLOW), (module.reasons, PLAIN)]
    if module.change:
        notes.append(([wording.last_fix(module)], DIM))
    style = RED if failing else PLAIN
    if isinstance(module, RankedFunction):
        location = page.location(module.path, module.start_line)
        return ListedModule(figures, location, module.qualified_name, notes, style)
    return ListedModule(figures, page.location(module.path), notes=notes, style=style)
