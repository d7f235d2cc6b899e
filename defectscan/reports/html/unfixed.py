"""Suspicions of unfixed code as a page."""

from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import View
from defectscan.reports.html.document import document
from defectscan.reports.links import Links
from defectscan.reports.unfixed_wording import headline


def render(report: UnfixedReport, view: View) -> bytes:
    listed = report.unfixed[: view.top]
    return document(
        "unfixed",
        styles=["suspicions"],
        report=report,
        links=Links(report),
        headline=headline(report, len(listed)),
        listed=listed,
    )
