"""The phrases about unfixed code that formats share. Each format escapes them."""

from defectscan.records.labels import PastFix
from defectscan.records.report import Report
from defectscan.records.suspicions import Place, Suspicion, SuspicionKind
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports.wording import SHORT_COMMIT, counted, subject_of

CAUTION = "These are suspicions: read each beside its diff."
HOW_TO_DISMISS = (
    "To dismiss one, put `defectscan: ignore` in a comment on or above its line,"
    " or add its id to `dismiss` in the settings."
)
POINTER = "`defectscan unfixed` lists code that past fixes may have missed."

TITLES: dict[SuspicionKind, str] = {
    "missed": "Reads as other code did before it was fixed",
    "lacking": "Lacks a fix from another branch",
    "twin": "Reads like code that this change edits, but stays as it was",
    "copied": "New code that reads as other code did before it was fixed",
    "undone": "This change undoes a fix",
}


def headline(report: UnfixedReport, shown: int) -> str:
    found, compared = len(report.unfixed), counted(report.fixes_compared, "fix", "fixes")
    some = f"{found:,}" if shown == found else f"{shown:,} of {found:,}"
    if report.fixes_from:
        return f"{some if found else 'None'} missing here, of {compared} in {report.fixes_from}"
    if not found:
        return f"No unfixed code found, from {compared}"
    return f"{some} {'suspicion' if found == 1 else 'suspicions'} of unfixed code, from {compared}"


def location(place: Place) -> str:
    return f"{place.path}:{place.start_line}"


def fix_line(fix: PastFix) -> str:
    return f"{fix.commit[:SHORT_COMMIT]} {fix.date} {subject_of(fix)}"


def edit_caption(suspicion: Suspicion) -> str:
    """Stands above the edit's diff."""
    edit = suspicion.edit
    return f"{'The fix' if suspicion.fix else 'This change'}, at {edit.path}:{edit.line}"


def unlisted_note(found: int, shown: int) -> str | None:
    return f"And {found - shown:,} more; --top {found} lists them all." if found > shown else None


def unfixed_gate_note(report: Report | UnfixedReport) -> str | None:
    if not report.fails_on_unfixed:
        return None
    return f"--fail-on-unfixed found {counted(len(report.unfixed), 'suspicion')}."


def dismissed_note(report: UnfixedReport) -> str | None:
    return f"Left out {counted(report.dismissed, 'dismissed place')}." if report.dismissed else None
