"""A range's changes as a page, riskiest first."""

from defectscan.records.commits import CommitsReport
from defectscan.reports import View
from defectscan.reports.html.document import document
from defectscan.reports.links import Links
from defectscan.reports.risk_wording import commits_headline


def render(report: CommitsReport, view: View) -> bytes:
    listed = report.commits[: view.top]
    return document(
        "commits",
        styles=["commits"],
        report=report,
        links=Links(report),
        headline=commits_headline(report, len(listed)),
        listed=listed,
    )
