"""A change's risk, in a terminal."""

from collections.abc import Sequence

from defectscan.records.report import RankedFunction
from defectscan.records.risk import ChangeRisk
from defectscan.reports import risk_wording, wording
from defectscan.reports.text.page import BOLD, DIM, PLAIN, ListedModule, Page


def say_risk(page: Page, change: ChangeRisk, *, with_reasons: bool) -> None:
    page.say(risk_wording.risk_line(change), BOLD)
    if change.places and with_reasons:
        for reason in change.reasons:
            page.say(reason, PLAIN, 2, "- ")
        page.say(risk_wording.summary(change), DIM, 2)
        page.gap()


def list_places(page: Page, change: ChangeRisk, touched: Sequence[RankedFunction]) -> None:
    """Where most of the risk lies, each place with its last fix."""
    if not change.places:
        return
    last_fixes: dict[tuple[str, str | None], str] = {
        (function.path, function.qualified_name): wording.last_fix(function) for function in touched
    }
    rows = [
        ListedModule(
            figures=[wording.percent(place.share)],
            location=page.location(place.path, place.line or None),
            name=place.function or "",
            notes=[([last_fixes.get((place.path, place.function), "")], DIM)],
        )
        for place in change.places
    ]
    page.listing(ListedModule(["Of risk"], "Location", "Function"), rows)
    page.gap()
