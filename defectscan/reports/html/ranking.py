"""A ranking as a page with a treemap, a table and each module's details."""

from collections import defaultdict
from itertools import count
from string import Template

from msgspec import json
from msgspec.structs import astuple, replace

from defectscan.records.report import PastFix, RankedFile, RankedFunction, Report
from defectscan.records.source import Metrics
from defectscan.reports import View, wording
from defectscan.reports.html.document import asset, document, paragraphs, text
from defectscan.reports.links import Links
from defectscan.reports.selection import listed
from defectscan.reports.wording import printable

_SCRIPTS = ("dom.js", "modules.js", "layout.js", "treemap.js", "table.js", "details.js", "main.js")


def render(report: Report, view: View) -> bytes:
    links = Links(report)
    body = Template(asset("ranking.html")).substitute(
        basis=text(f"{wording.SCORE_MEANING} {report.model.basis}"),
        notices=paragraphs([wording.gate_note(report)], "notice failed")
        + paragraphs([wording.plan_note(report), *report.warnings], "notice"),
        omissions=paragraphs([wording.left_out_note(report)], "quiet") + _skips(report),
        # Nothing in the data may look like the end of its element.
        data=json.encode(_data(report, view, links)).decode().replace("<", "\\u003c"),
    )
    return document(
        project=report.project,
        revision=report.revision,
        revision_url=report.revision and links.commit(report.revision),
        subject=wording.headline(report, view, len(listed(report, view))),
        body=body,
        styles=["ranking.css"],
        scripts=_SCRIPTS,
    )


def _skips(report: Report) -> str:
    if not report.skipped:
        return ""
    items = "".join(
        f"<li><code>{text(skip.path)}</code>: {text(skip.reason)}</li>" for skip in report.skipped
    )
    summary = f"Skipped {wording.counted(len(report.skipped), 'file')}"
    return f'<details class="quiet"><summary>{summary}</summary><ul>{items}</ul></details>'


def _data(report: Report, view: View, links: Links) -> dict[str, object]:
    rows = _Rows(report)
    functions = [rows.of(module) for module in listed(report, replace(view, level="function"))]
    files = [rows.of(module) for module in listed(report, replace(view, level="file"))]
    return {
        "project": printable(report.project),
        "level": view.level,
        "totals": {"function": report.total_functions, "file": report.total_files},
        "rows": {"function": functions, "file": files},
        "metrics": Metrics.__struct_fields__,
        "phrases": [printable(phrase) for phrase in rows.phrases],
        "paths": [(printable(path), links.file(path)) for path in rows.paths],
        "fixes": [_fix(fix, links) for fix in rows.fixes],
        "lineAnchor": links.line_anchor,
    }


def _fix(fix: PastFix, links: Links) -> dict[str, object]:
    return {
        "commit": fix.commit[: wording.SHORT_COMMIT],
        "url": links.commit(fix.commit),
        "date": fix.date,
        "subject": printable(fix.subject),
        "issues": [(printable(issue), links.issue(issue)) for issue in fix.issues],
    }


class _Rows:
    """Modules as the arrays that modules.js reads. Whatever repeats is numbered and sent once."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.paths: dict[str, int] = defaultdict(count().__next__)
        self.phrases: dict[str, int] = defaultdict(count().__next__)
        self.fixes: dict[PastFix, int] = defaultdict(count().__next__)

    def of(self, module: RankedFile) -> tuple[object, ...]:
        row = (
            self.paths[module.path],
            module.rank,
            module.score,
            self.phrases[wording.chance(module.score)],
            module.density,
            int(self._report.stops(module)),
            astuple(module.metrics),
            [self.phrases[reason] for reason in module.reasons],
            [self.phrases[phrase] for phrase in wording.movement(module)],
            module.fix_count,
            [self.fixes[fix] for fix in module.fixes],
        )
        if isinstance(module, RankedFunction):
            return *row, printable(module.qualified_name), module.start_line
        return row
