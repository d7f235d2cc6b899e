"""Suspicions of unfixed code, in Markdown."""

import re
from collections.abc import Iterator, Sequence

from defectscan.records.suspicions import Place, Suspicion
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import View
from defectscan.reports import unfixed_wording as wording
from defectscan.reports.links import Links
from defectscan.reports.markdown.markup import cited, code, document, escaped, link
from defectscan.reports.wording import printable

USUAL = 10
_OTHER_PLACES = 10


def render(report: UnfixedReport, view: View) -> bytes:
    shown, gate = len(report.unfixed[: view.top or USUAL]), wording.unfixed_gate_note(report)
    blocks = [
        f"## defectscan: {escaped(wording.headline(report, shown))}",
        gate and f"**{gate}**",
        *suspicion_blocks(report.unfixed, shown, Links(report)),
        wording.dismissed_note(report),
    ]
    return document(blocks, report.warnings, report.skipped)


def suspicion_blocks(
    suspicions: Sequence[Suspicion], most: int, links: Links
) -> Iterator[str | None]:
    for suspicion in suspicions[:most]:
        fix, edit = suspicion.fix, suspicion.edit
        yield f"### {wording.TITLES[suspicion.kind]}"
        yield _place(suspicion, links)
        yield _fenced(suspicion.excerpt, "text")
        address = links.file_in(fix.commit, edit.path, edit.line) if fix else None
        caption = link(escaped(wording.edit_caption(suspicion)), address)
        yield f"{caption}: {cited(fix, links)}" if fix else f"{caption}:"
        yield _fenced(edit.diff, "diff")
        also = [_place(place, links) for place in suspicion.also[:_OTHER_PLACES]]
        if others := len(suspicion.also[_OTHER_PLACES:]):
            also.append(f"{others:,} more, which the JSON report lists")
        yield f"Also: {'; '.join(also)}" if also else None
        yield f"Id: {code(suspicion.id)}"
    if suspicions:
        yield wording.unlisted_note(len(suspicions), most)
        yield f"{wording.CAUTION} {wording.HOW_TO_DISMISS}"


def _place(place: Place, links: Links) -> str:
    location = link(code(wording.location(place)), links.file(place.path, place.start_line))
    return f"{location} in {code(place.function)}" if place.function else location


def _fenced(lines: Sequence[str], language: str) -> str:
    """The fence is longer than any run of backticks inside it."""
    text = "\n".join(printable(line.expandtabs(4)) for line in lines)
    fence = max(re.findall("`+", f"``\n{text}"), key=len) + "`"
    return f"{fence}{language}\n{text}\n{fence}"
