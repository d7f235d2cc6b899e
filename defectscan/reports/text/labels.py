"""Which commits count as fixes, in a terminal."""

from defectscan.records.report import LabelsReport, LabelSummary
from defectscan.reports import View
from defectscan.reports.risk_wording import cause_line, lifetime
from defectscan.reports.text.page import BOLD, DIM, PLAIN, Page
from defectscan.reports.tracker_wording import tracker_note
from defectscan.reports.wording import SHORT_COMMIT, counted, percent

_USUAL = 20


def render(report: LabelsReport, view: View) -> bytes:
    page = Page(view)
    _summarise(page, report.summary)
    page.gap()
    commits = report.commits[: view.top or _USUAL]
    for commit in commits:
        lead = f"{commit.commit[:SHORT_COMMIT]}  {commit.date}  {'fix' if commit.fix else '-':3}  "
        page.say(commit.subject.strip() or "(no subject)", BOLD if commit.fix else PLAIN, lead=lead)
        issues = ", ".join(issue for issue in commit.issues if issue not in commit.why)
        page.say(f"{commit.why} ({issues})" if issues else commit.why, DIM, len(lead))
        for cause in commit.causes:
            page.say(cause_line(cause), DIM, len(lead))
    if older := len(report.commits) - len(commits):
        page.gap()
        page.say(f"And {counted(older, 'older commit')}; --top N or --format csv lists more.")
    return page.content()


def _summarise(page: Page, summary: LabelSummary) -> None:
    if not summary.commits:
        page.say("No commit in the history that was read changed a scanned file.", BOLD)
        return
    share = percent(summary.fixes / summary.commits)
    fixes = counted(summary.fixes, "fix", "fixes")
    page.say(f"{fixes} in {counted(summary.commits, 'commit')} ({share})", BOLD)
    page.say(
        f"{summary.fixes_by_tracker:,} known from the tracker, "
        f"{summary.fixes_by_message:,} from commit messages."
    )
    if summary.tracker:
        page.say(tracker_note(summary.tracker))
    if (days := summary.median_lived_days) is not None:
        page.say(
            f"{summary.fixes_traced:,} traced to their cause; half of those bugs lived"
            f" {lifetime(days)} or less."
        )
    if overruled := summary.overruled_by_tracker:
        page.say(f"The tracker overruled {counted(overruled, 'message')} that claimed a fix.")
    if unmatched := summary.unmatched_references:
        page.say(f"{counted(unmatched, 'reference')} matched no issue in the tracker.")
