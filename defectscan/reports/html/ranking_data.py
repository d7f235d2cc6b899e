"""All that the ranking page's script reads."""

from collections.abc import Sequence

from msgspec import Struct
from msgspec.structs import fields, replace

from defectscan.records.report import Grouping, Level, Order, Report
from defectscan.records.source import Metrics
from defectscan.reports import View
from defectscan.reports.html.component_rows import ComponentRow, component_rows, folder_fixes
from defectscan.reports.html.module_rows import FileEntry, FixEntry, ModuleRow, ModuleRows, as_steps
from defectscan.reports.selection import grouping_of, listed
from defectscan.reports.testing_wording import COMPONENT_LEGEND, LEGENDS
from defectscan.reports.wording import printable

_ORDERS: dict[Order, str] = {
    "score": "by score",
    "density": "by expected fixes per line",
    "untested": "by untested fixes",
}


class PageData(Struct, frozen=True, kw_only=True, rename="camel"):
    project: str
    level: Level | Grouping  # the one that the page opens at
    order: Order
    order_phrase: str
    is_plan: bool
    is_change: bool
    has_coverage: bool
    totals: dict[Level, int]
    fields: list[str]  # the names of the items in a module's row
    modules: dict[Level, list[ModuleRow]]
    components: dict[str, list[ComponentRow]]
    legends: dict[str, str]
    folder_fixes: list[tuple[str, str]]
    metrics: Sequence[str]
    phrases: list[str]
    files: list[FileEntry]
    fixes: list[FixEntry]


def page_data(report: Report, view: View) -> PageData:
    rows = ModuleRows(report)
    functions = [rows.of(module) for module in listed(report, replace(view, level="function"))]
    if report.plan:
        functions, files = as_steps(functions, map(rows.of, report.files))
    else:
        files = [rows.of(module) for module in listed(report, replace(view, level="file"))]
    return PageData(
        project=printable(report.project),
        level=grouping_of(report, view) or view.level,
        order=report.order,
        order_phrase=_ORDERS[report.order],
        is_plan=report.plan is not None,
        is_change=report.diff is not None,
        has_coverage=any(file.coverage for file in report.files),
        totals={"function": report.total_functions, "file": report.total_files},
        fields=[field.encode_name for field in fields(ModuleRow)],
        modules={"function": functions, "file": files},
        # Sums over all the code would not agree with a plan's banner.
        components={} if report.plan else _components(report, view.top),
        folder_fixes=[] if report.plan else [*folder_fixes(report).items()],
        legends={"repository": COMPONENT_LEGEND, **{str(key): LEGENDS[key] for key in LEGENDS}},
        metrics=Metrics.__struct_fields__,
        phrases=rows.phrases(),
        files=rows.files(),
        fixes=rows.fixes(),
    )


def _components(report: Report, top: int | None) -> dict[str, list[ComponentRow]]:
    return {
        "folder": component_rows(report, report.folders[:top]),
        "owner": component_rows(report, report.owners[:top]),
        "repository": component_rows(report, report.repositories),
    }
