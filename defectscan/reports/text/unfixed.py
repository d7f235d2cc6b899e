"""Suspicions of unfixed code, in a terminal."""

from collections.abc import Sequence
from textwrap import dedent

from defectscan.records.suspicions import Place, Suspicion
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import View
from defectscan.reports import unfixed_wording as wording
from defectscan.reports.text.page import BOLD, DIM, GREEN, PLAIN, RED, YELLOW, Page

_USUAL = 10
_OTHER_PLACES = 5
_INDENT = 2
_STYLE_OF_MARK = {"-": RED, "+": GREEN}


def render(report: UnfixedReport, view: View) -> bytes:
    page, shown = Page(view), report.unfixed[: view.top or _USUAL]
    page.say(f"{report.project}: {wording.headline(report, len(shown))}", BOLD)
    list_suspicions(page, report.unfixed, len(shown))
    page.say(wording.dismissed_note(report), DIM)
    page.say(wording.unfixed_gate_note(report), RED)
    page.skips(report.skipped)
    return page.content()


def list_suspicions(page: Page, suspicions: Sequence[Suspicion], most: int) -> None:
    if not suspicions:
        return
    for suspicion in suspicions[:most]:
        page.gap()
        _show(page, suspicion)
    page.gap()
    page.say(wording.unlisted_note(len(suspicions), most))
    page.say(f"{wording.CAUTION} {wording.HOW_TO_DISMISS}", DIM)
    page.gap()


def _show(page: Page, suspicion: Suspicion) -> None:
    page.place(_location(page, suspicion))
    page.say(wording.TITLES[suspicion.kind], BOLD, _INDENT)
    _show_excerpt(page, suspicion)
    page.say(f"{wording.edit_caption(suspicion)}:", BOLD, _INDENT)
    if suspicion.fix:
        page.say(wording.fix_line(suspicion.fix), PLAIN, _INDENT)
    diff = suspicion.edit.diff
    for line, text in zip(diff, _unindented([line[1:] for line in diff]), strict=True):
        page.code(f"{line[0]:>9} {text}", _STYLE_OF_MARK.get(line[0], DIM))
    for place in suspicion.also[:_OTHER_PLACES]:
        page.place(f"Also {_location(page, place)}", _INDENT)
    if others := len(suspicion.also[_OTHER_PLACES:]):
        page.say(f"and {others:,} more, which --format json lists", DIM, _INDENT)
    page.place(f"Id: {suspicion.id}", _INDENT, DIM)


def _location(page: Page, place: Place) -> str:
    location = page.location(place.path, place.start_line)
    return f"{location} in {place.function}" if place.function else location


def _show_excerpt(page: Page, place: Place) -> None:
    for number, text in enumerate(_unindented(place.excerpt), place.excerpt_line):
        is_meant = place.start_line <= number <= place.end_line
        page.code(f"{number:7} {'>' if is_meant else '|'} {text}", YELLOW if is_meant else DIM)


def _unindented(lines: Sequence[str]) -> list[str]:
    return dedent("\n".join(line.expandtabs(4) for line in lines)).split("\n")[: len(lines)]
