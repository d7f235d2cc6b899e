"""A ranking, a review plan or a change under review, in Markdown."""

from collections.abc import Iterator

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.records.risk import ChangeRisk
from defectscan.reports import View, risk_wording, wording
from defectscan.reports.links import Links
from defectscan.reports.markdown.components import (
    component_blocks,
    repository_blocks,
    untested_line_blocks,
)
from defectscan.reports.markdown.markup import cited, code, document, escaped, link, table
from defectscan.reports.markdown.unfixed import USUAL, suspicion_blocks
from defectscan.reports.selection import grouping_of, listed
from defectscan.reports.testing_wording import coverage_note, module_figures
from defectscan.reports.unfixed_wording import POINTER, unfixed_gate_note

_OF_SCAN = 20
_OF_CHANGE = 30
_FIXES_LISTED = 3


def render(report: Report, view: View) -> bytes:
    grouping = grouping_of(report, view)
    title, *ranking = (
        component_blocks(report, grouping, view.top) if grouping else _ranking_blocks(report, view)
    )
    if change := report.change:
        touched = [f"### {title}", *ranking] if any(ranking) else []
        title = escaped(risk_wording.risk_line(change))
        ranking = [*_risk_blocks(change, Links(report)), *touched]
    gates = filter(None, (wording.gate_note(report), unfixed_gate_note(report)))
    blocks = [
        f"## defectscan: {title}",
        *(f"**{escaped(gate)}**" for gate in gates),
        escaped(coverage_note(report) or ""),
        *ranking,
        *repository_blocks(report),
        *untested_line_blocks(report, view.top),
        *suspicion_blocks(report.unfixed, view.top or USUAL, Links(report)),
        escaped(wording.left_out_note(report) or ""),
        None if report.diff else POINTER,
    ]
    return document(blocks, report.warnings, report.skipped)


def _risk_blocks(change: ChangeRisk, links: Links) -> Iterator[str]:
    if change.places:
        place = change.places[0]
        address = links.file(place.path, place.line) if place.line else None
        start = link(code(risk_wording.location(place)), address)
        yield "\n".join(f"- {escaped(each[0].upper() + each[1:])}" for each in change.reasons)
        yield f"Start at {start}. Size: {risk_wording.summary(change)}. {risk_wording.RISK_MEANING}"


def _ranking_blocks(report: Report, view: View) -> Iterator[str | None]:
    modules = listed(report, view, of_scan=_OF_SCAN, of_change=_OF_CHANGE)
    yield escaped(wording.headline(report, view, len(modules)))
    yield escaped(wording.plan_note(report) or "")
    if modules:
        rows = [_row(module, report, Links(report, module.project)) for module in modules]
        yield table(rows, figures=("Rank", "Score", "Lines", "Covered", "Untested"))
        yield wording.unlisted_note(report, view, len(modules))
        yield f"{wording.SCORE_MEANING} {escaped(report.model.basis)}"


def _row(module: RankedFile, report: Report, links: Links) -> dict[str, str]:
    score = escaped(wording.chance(module.score))
    row = {"Rank": f"{module.rank:,}", "Score": f"**{score} !**" if report.stops(module) else score}
    if wording.shows_density(report):
        row["Lines"] = f"{module.metrics.total_lines:,}"
    row |= {heading: escaped(cell) for heading, cell in module_figures(report, module).items()}
    path = wording.qualified_path(module.project, module.path)
    line = wording.line_of(module)
    if isinstance(module, RankedFunction):
        linked = link(code(f"{path}:{line}"), links.file(module.path, line))
        row["Function"] = f"{code(wording.name_of(module))}<br>{linked}"
    else:
        row["File"] = link(code(path), links.file(module.path, line if module.change else None))
    row["Why"] = "<br>".join(map(escaped, module.reasons))
    if report.diff:
        row["This change"] = "<br>".join(map(escaped, wording.movement(module)))
        row["Past fixes"] = "<br>".join(cited(fix, links) for fix in module.fixes[:_FIXES_LISTED])
    return row
