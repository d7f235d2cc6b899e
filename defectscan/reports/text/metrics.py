"""The main measures of each module, in a terminal."""

from defectscan.records.report import MeasuredFile, MeasuredFunction, MetricsReport
from defectscan.reports import View
from defectscan.reports.selection import most_complex
from defectscan.reports.text.page import DIM, ListedModule, Page
from defectscan.reports.wording import counted

_FIGURES = ("Lines", "Code", "McCabe", "Volume", "Diff.")


def render(report: MetricsReport, view: View) -> bytes:
    page = Page(view)
    if view.level == "file":
        heading = ListedModule(_FIGURES, "File")
        entries = [_entry(page, file) for file in most_complex(report.files, view.top)]
    else:
        heading = ListedModule(_FIGURES, "Location", "Function")
        entries = [_entry(page, function) for function in most_complex(report.functions, view.top)]
    if entries:
        page.listing(heading, entries)
        page.gap()
    code_lines = sum(file.metrics.code_lines for file in report.files)
    page.say(
        f"{counted(len(report.functions), 'function')} in {counted(len(report.files), 'file')}, "
        f"with {counted(code_lines, 'line')} of code."
    )
    if entries:
        page.say("Volume and difficulty are Halstead's. JSON and CSV hold every measure.", DIM)
    page.skips(report.skipped)
    return page.content()


def _entry(page: Page, module: MeasuredFile | MeasuredFunction) -> ListedModule:
    metrics = module.metrics
    figures = (
        str(metrics.total_lines),
        str(metrics.code_lines),
        str(metrics.cyclomatic),
        f"{metrics.halstead_volume:.0f}",
        f"{metrics.halstead_difficulty:.1f}",
    )
    if isinstance(module, MeasuredFile):
        return ListedModule(figures, page.location(module.path))
    return ListedModule(
        figures, page.location(module.path, module.start_line), module.qualified_name
    )
