"""The phrases about a change's risk that formats share. Each format escapes them."""

from defectscan.records.change_backtest import ChangeBacktest
from defectscan.records.commits import CommitsReport, RankedCommit
from defectscan.records.report import Cause
from defectscan.records.risk import ChangeRisk, RiskyPlace
from defectscan.reports.wording import SHORT_COMMIT, chance, counted, percent, subject_of

RISK_MEANING = "Risk is the estimated chance that a fix within a year is traced back to the change."
LIMITS_CAPTION = "What --fail-above would have done"
TOO_FEW_TRACED = "Too few fixes are traced to changes over a year old to test the risk of changes."
_DAYS_TOLD_IN_YEARS = 500


def risk_line(change: ChangeRisk) -> str:
    """Such as "Risk 31%, higher than 92% of this project's changes"."""
    if not change.places:
        return "Risk 0%: no scanned code changes"
    risk, share = f"Risk {chance(change.risk)}", change.higher_than
    if share is None:
        return risk
    comparison, share = ("higher", share) if share >= 0.5 else ("lower", 1 - share)
    return f"{risk}, {comparison} than {min(share, 0.99):.0%} of this project's changes"


def size(change: ChangeRisk) -> str:
    return f"+{change.lines_added:,} -{change.lines_removed:,} in {counted(change.files, 'file')}"


def tests_note(change: ChangeRisk) -> str:
    return "tests changed" if change.tests_changed else "no tests changed"


def summary(change: ChangeRisk) -> str:
    return f"{size(change)}; {tests_note(change)}"


def location(place: RiskyPlace) -> str:
    return f"{place.path}:{place.line}" if place.line else place.path


def commits_headline(report: CommitsReport, shown: int) -> str:
    if not report.total_commits:
        return f"No change to scanned code in {report.range}"
    changes = counted(report.total_commits, "change")
    some = changes if shown == report.total_commits else f"{shown:,} of {changes}"
    return f"{some} in {report.range}, riskiest first"


def unranked_note(report: CommitsReport) -> str | None:
    if not report.unranked_commits:
        return None
    return f"Left out {counted(report.unranked_commits, 'commit')} that changed no scanned code."


def fixed_by(commit: RankedCommit) -> list[str]:
    return [
        f"fixed by {fix.commit[:SHORT_COMMIT]} {fix.date}: {subject_of(fix)}"
        for fix in commit.fixed_by
    ]


def backtest_headline(backtest: ChangeBacktest) -> str:
    share = percent(backtest.bug_introducing / backtest.changes)
    return (
        f"Of {counted(backtest.changes, 'change')} from {backtest.since} to {backtest.until}, "
        f"{backtest.bug_introducing:,} ({share}) had a fix traced back to them within a year"
    )


def lifetime(days: float) -> str:
    return f"{days / 365:.1f} years" if days >= _DAYS_TOLD_IN_YEARS else counted(round(days), "day")


def cause_line(cause: Cause) -> str:
    lived = lifetime(cause.lived_days)
    verb = "introduced by" if cause.source == "message" else "probably introduced by"
    return f"{verb} {cause.commit[:SHORT_COMMIT]}, {lived} earlier: {cause.subject}"
