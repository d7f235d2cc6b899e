"""A range's changes by risk, in a terminal."""

from defectscan.records.commits import CommitsReport
from defectscan.reports import View, risk_wording
from defectscan.reports.text.page import BOLD, DIM, PLAIN, YELLOW, Page
from defectscan.reports.wording import SHORT_COMMIT, chance

_USUAL = 10
_INDENT = 6


def render(report: CommitsReport, view: View) -> bytes:
    page = Page(view)
    commits = report.commits[: view.top or _USUAL]
    page.say(f"{report.project}: {risk_wording.commits_headline(report, len(commits))}", BOLD)
    page.say(report.model.basis if commits else None, DIM)
    for commit in commits:
        page.gap()
        lead = f"{chance(commit.risk):>4}  {commit.commit[:SHORT_COMMIT]}  "
        page.say(commit.subject.strip() or "(no subject)", BOLD, lead=lead)
        page.say(f"{commit.date}; {risk_wording.summary(commit)}", DIM, _INDENT)
        for reason in commit.reasons:
            page.say(reason, PLAIN, _INDENT, "- ")
        for fix in risk_wording.fixed_by(commit):
            page.say(fix, YELLOW, _INDENT)
    page.gap()
    page.say(risk_wording.RISK_MEANING if commits else None, DIM)
    page.say(risk_wording.unranked_note(report), DIM)
    return page.content()
