"""A ranking as a page with a treemap, a table and each module's details."""

from markupsafe import Markup
from msgspec import json

from defectscan.records.report import Report
from defectscan.reports import View, wording
from defectscan.reports.html.document import document
from defectscan.reports.html.ranking_data import page_data
from defectscan.reports.links import Links
from defectscan.reports.selection import components, grouping_of, listed
from defectscan.reports.testing_wording import components_headline

_SCRIPTS = (
    *("dom", "address", "data", "scale", "tree", "search", "columns", "components"),
    *("listing", "table", "trail", "layout", "painter", "treemap", "panel", "details", "main"),
)


def render(report: Report, view: View) -> bytes:
    # Nothing in the data may look like the end of its element.
    data = json.encode(page_data(report, view)).decode().replace("<", "\\u003c")
    return document(
        "ranking",
        styles=["suspicions", "ranking"],
        scripts=_SCRIPTS,
        report=report,
        links=Links(report),
        headline=_headline(report, view),
        base=report.revision if report.diff == "staged" else report.diff,
        unlisted=wording.unlisted_note(report, view, len(listed(report, view))),
        data=Markup(data),
    )


def _headline(report: Report, view: View) -> str:
    if grouping := grouping_of(report, view):
        held = components(report, grouping)
        return components_headline(report, grouping, len(held[: view.top]), len(held))
    return wording.headline(report, view, len(listed(report, view)))
