"""Folders, owners, repositories and untested lines, in Markdown."""

from collections.abc import Iterator, Sequence

from defectscan.records.components import Folder, Owner, RiskyFunction, ScannedRepository
from defectscan.records.report import Grouping, Report
from defectscan.reports import testing_wording as wording
from defectscan.reports.links import Links
from defectscan.reports.markdown.markup import code, escaped, link, table
from defectscan.reports.selection import components
from defectscan.reports.wording import chance

_COMPONENTS = 20
_UNTESTED_STRETCHES = 30


def component_blocks(report: Report, grouping: Grouping, top: int | None) -> Iterator[str]:
    held = components(report, grouping)
    shown = held[: top or _COMPONENTS]
    title = wording.components_headline(report, grouping, len(shown), len(held))
    yield escaped(title)
    if shown:
        yield _table(report, shown, grouping.title())
        yield wording.total_note(report, held[len(shown) :])
        yield f"{wording.LEGENDS[grouping]} {escaped(report.model.basis)}"


def repository_blocks(report: Report) -> Iterator[str]:
    if report.repositories:
        yield _table(report, report.repositories, "Repository")
    if title := wording.failures_title(report):
        yield f"**{title}**"
        yield "\n".join(f"- {code(f.project)}: {escaped(f.reason)}" for f in report.failures)


def _table(
    report: Report, shown: Sequence[Folder | Owner | ScannedRepository], heading: str
) -> str:
    rows = []
    for component in shown:
        name = code(wording.component_name(component))
        if isinstance(component, ScannedRepository) and component.note:
            name += f"<br>{escaped(component.note)}"
        figures = wording.component_figures(report, component)
        riskiest = "<br>".join(_function(report, function) for function in component.riskiest)
        cells = {column: escaped(figure) for column, figure in figures.items()}
        rows.append({heading: name, **cells, "Riskiest functions": riskiest})
    return table(rows, figures=wording.component_figures(report, shown[0]))


def _function(report: Report, function: RiskyFunction) -> str:
    address = Links(report, function.project).file(function.path, function.start_line)
    place = link(code(wording.short_location(function)), address)
    return f"{escaped(chance(function.score))} {code(function.qualified_name)} {place}"


def untested_line_blocks(report: Report, top: int | None) -> Iterator[str | None]:
    yield wording.untested_lines_title(report)
    if not (shown := report.untested_lines[: top or _UNTESTED_STRETCHES]):
        return
    links = Links(report)
    rows = [
        {
            "Score": escaped(chance(lines.score)),
            "Lines": link(
                code(f"{lines.path}:{wording.line_range(lines)}"),
                links.file(lines.path, lines.start_line),
            ),
            "Function": code(lines.function) if lines.function else "",
        }
        for lines in shown
    ]
    yield table(rows, figures=["Score"])
    yield wording.more_untested_lines(report, len(shown))
