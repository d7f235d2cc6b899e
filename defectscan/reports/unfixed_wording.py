"""The phrases about unfixed code that formats share. Each format escapes them."""

from defectscan.records.report import PastFix
from defectscan.records.unfixed import Place, Suspicion, SuspicionKind, UnfixedReport
from defectscan.reports.wording import SHORT_COMMIT, counted, subject_of

CAUTION = "These are suspicions: read each beside its fix."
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


def how_to_dismiss(example: Suspicion) -> str:
    return (
        "To dismiss one, put `defectscan: ignore` in a comment on or above its line, or its id in"
        f' the settings: dismiss = ["{example.id}"].'
    )


def dismissed_note(report: UnfixedReport) -> str | None:
    return f"Left out {counted(report.dismissed, 'dismissed place')}." if report.dismissed else None
