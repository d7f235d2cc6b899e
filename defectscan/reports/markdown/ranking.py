"""A ranking, a review plan or a change under review, in Markdown."""

from collections.abc import Sequence

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.links import Links
from defectscan.reports.markdown.markup import cited, code, document, escaped, link
from defectscan.reports.markdown.unfixed import USUAL, suspicion_blocks
from defectscan.reports.selection import listed
from defectscan.reports.unfixed_wording import POINTER, unfixed_gate_note

_OF_SCAN = 20
_OF_CHANGE = 30
_FIXES_LISTED = 3


def render(report: Report, view: View) -> bytes:
    modules = listed(report, view, of_scan=_OF_SCAN, of_change=_OF_CHANGE)
    gates = filter(None, (wording.gate_note(report), unfixed_gate_note(report)))
    blocks = [
        f"## defectscan: {escaped(wording.headline(report, view, len(modules)))}",
        *(f"**{gate}**" for gate in gates),
        escaped(wording.plan_note(report) or ""),
        _table(modules, report) if modules else None,
        wording.unlisted_note(report, view, len(modules)),
        f"{wording.SCORE_MEANING} {escaped(report.model.basis)}" if modules else None,
        *suspicion_blocks(report.unfixed, view.top or USUAL, Links(report)),
        escaped(wording.left_out_note(report) or ""),
        None if report.diff else POINTER,
    ]
    return document(blocks, report.warnings, report.skipped)


def _table(modules: Sequence[RankedFile], report: Report) -> str:
    links = Links(report)
    rows = [_row(module, report, links) for module in modules]
    alignments = ["--:" if name in ("Rank", "Score", "Lines") else ":--" for name in rows[0]]
    lines = [rows[0].keys(), alignments, *(row.values() for row in rows)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def _row(module: RankedFile, report: Report, links: Links) -> dict[str, str]:
    score = escaped(wording.chance(module.score))
    row = {"Rank": f"{module.rank:,}", "Score": f"**{score} !**" if report.stops(module) else score}
    if wording.shows_density(report):
        row["Lines"] = f"{module.metrics.total_lines:,}"
    if isinstance(module, RankedFunction):
        line = wording.line_of(module)
        linked = link(code(f"{module.path}:{line}"), links.file(module.path, line))
        row["Function"] = f"{code(module.qualified_name)}<br>{linked}"
    else:
        row["File"] = link(code(module.path), links.file(module.path))
    row["Why"] = "<br>".join(map(escaped, module.reasons))
    if report.diff:
        row["This change"] = "<br>".join(map(escaped, wording.movement(module)))
        row["Past fixes"] = "<br>".join(cited(fix, links) for fix in module.fixes[:_FIXES_LISTED])
    return row
