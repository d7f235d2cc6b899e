"""GitHub-flavoured Markdown, for a job summary or a comment on a pull request."""

import re
from collections.abc import Sequence

from defectscan.records.report import PastFix, RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.links import Links
from defectscan.reports.selection import listed

_OF_SCAN = 20
_OF_CHANGE = 30
_FIXES_LISTED = 3
_SKIPS_LISTED = 20

# An underscore inside a word is not emphasis; the last three would start a link or an emoji.
_MARKUP = re.compile(r"[\\`*\[\]|~$]|(?<![^\W_])_|_(?![^\W_])|:(?=\S)|(?<=www)\.", re.IGNORECASE)
_ENTITIES = str.maketrans({"&": "&amp;", "<": "&lt;", ">": "&gt;", "@": "@&NoBreak;"})
_FITS_BACKTICKS = re.compile(r"[\w./:+~()-]+")


def render(report: Report, view: View) -> bytes:
    modules = listed(report, view, of_scan=_OF_SCAN, of_change=_OF_CHANGE)
    gate = wording.gate_note(report)
    blocks = [
        f"## defectscan: {escaped(wording.headline(report, view, len(modules)))}",
        gate and f"**{gate}**",
        escaped(wording.plan_note(report) or ""),
        _table(modules, report) if modules else None,
        wording.unlisted_note(report, view, len(modules)),
        f"{wording.SCORE_MEANING} {escaped(report.model.basis)}" if modules else None,
        escaped(wording.left_out_note(report) or ""),
        *(f"**Warning:** {escaped(warning)}" for warning in report.warnings),
        _skips(report),
    ]
    return ("\n\n".join(filter(None, blocks)) + "\n").encode()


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
        place = _code(f"{module.path}:{module.start_line}")
        link = _link(place, links.file(module.path, module.start_line))
        row["Function"] = f"{_code(module.qualified_name)}<br>{link}"
    else:
        row["File"] = _link(_code(module.path), links.file(module.path))
    row["Why"] = "<br>".join(map(escaped, module.reasons))
    if report.diff:
        row["This change"] = "<br>".join(map(escaped, wording.movement(module)))
        row["Past fixes"] = "<br>".join(_fix(fix, links) for fix in module.fixes[:_FIXES_LISTED])
    return row


def _fix(fix: PastFix, links: Links) -> str:
    commit = _link(_code(fix.commit[: wording.SHORT_COMMIT]), links.commit(fix.commit))
    return f"{commit} {fix.date} {escaped(wording.subject_of(fix))}"


def _skips(report: Report) -> str | None:
    if not report.skipped:
        return None
    lines = [f"Skipped {wording.counted(len(report.skipped), 'file')}:", ""]
    lines += (f"- {_code(s.path)}: {escaped(s.reason)}" for s in report.skipped[:_SKIPS_LISTED])
    if others := len(report.skipped[_SKIPS_LISTED:]):
        lines.append(f"- and {others:,} more, which the JSON report lists")
    return "\n".join(lines)


def _link(label: str, address: str | None) -> str:
    return f"[{label}]({address})" if address else label


def _code(text: str) -> str:
    return f"`{text}`" if _FITS_BACKTICKS.fullmatch(text) else f"<code>{escaped(text)}</code>"


def escaped(text: str) -> str:
    """Text that shows as written and mentions nobody. It must not start a line."""
    return _MARKUP.sub(r"\\\g<0>", wording.printable(text)).translate(_ENTITIES)
