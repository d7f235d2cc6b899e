"""A ranking as a page with a treemap, a table and each module's details."""

from markupsafe import Markup
from msgspec import json

from defectscan.records.report import Report
from defectscan.reports import View, wording
from defectscan.reports.html.document import document
from defectscan.reports.html.ranking_data import ORDERS, page_data
from defectscan.reports.links import Links
from defectscan.reports.selection import listed

_SCRIPTS = (
    *("dom", "address", "data", "scale", "tree", "search", "columns", "listing"),
    *("table", "trail", "layout", "painter", "treemap", "panel", "details", "main"),
)


def render(report: Report, view: View) -> bytes:
    shown = len(listed(report, view))
    # Nothing in the data may look like the end of its element.
    data = json.encode(page_data(report, view)).decode().replace("<", "\\u003c")
    return document(
        "ranking",
        styles=["suspicions", "ranking"],
        scripts=_SCRIPTS,
        report=report,
        links=Links(report),
        headline=wording.headline(report, view, shown),
        base=report.revision if report.diff == "staged" else report.diff,
        order=ORDERS[report.order],
        unlisted=wording.unlisted_note(report, view, shown),
        data=Markup(data),
    )
