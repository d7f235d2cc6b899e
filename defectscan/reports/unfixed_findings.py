"""Suspicions of unfixed code as findings."""

from collections.abc import Sequence

from defectscan.records.suspicions import Place, Suspicion, SuspicionKind
from defectscan.reports import unfixed_wording as wording
from defectscan.reports.findings import Finding, FindingRule, Related, fingerprint
from defectscan.reports.wording import printable

_RULE_IDS: dict[SuspicionKind, str] = {
    "missed": "missed-by-fix",
    "lacking": "lacks-fix",
    "twin": "unchanged-twin",
    "copied": "copy-of-fixed-code",
    "undone": "undone-fix",
}


def unfixed_findings(suspicions: Sequence[Suspicion], *, fails: bool) -> list[Finding]:
    return [_finding(suspicion, fails) for suspicion in suspicions]


def _finding(suspicion: Suspicion, fails: bool) -> Finding:
    fix, edit, rule = suspicion.fix, suspicion.edit, _rule(suspicion.kind)
    others = [_related(place, "Also here") for place in suspicion.also]
    if fix:
        path, line = suspicion.path, suspicion.start_line
        cause = f"{wording.edit_caption(suspicion)}: {wording.fix_line(fix)}"
        message = f"{wording.TITLES[suspicion.kind]}. {cause}"
        related = [Related(edit.path, edit.line, cause), *others]
    else:  # a pull request shows a finding only on a line that it changes
        path, line = edit.path, edit.line
        places = ", ".join(map(wording.location, (suspicion, *suspicion.also)))
        message = f"Like code stays as it was, and may need this edit too: {places}"
        related = [_related(suspicion, wording.TITLES[suspicion.kind]), *others]
    return Finding(
        rule=rule,
        path=path,
        line=max(line, 1),
        severity="error" if fails else "warning",
        message=printable(f"{message.rstrip('.')}. Id: {suspicion.id}"),
        fingerprint=fingerprint(
            rule.id, fix.commit if fix else edit.path, suspicion.path, suspicion.function
        ),
        related=related,
        properties={"id": suspicion.id, "fix": fix and fix.commit, "diff": "\n".join(edit.diff)},
    )


def _related(place: Place, message: str) -> Related:
    return Related(place.path, place.start_line, message)


def _rule(kind: SuspicionKind) -> FindingRule:
    return FindingRule(
        id=_RULE_IDS[kind],
        summary=wording.TITLES[kind],
        description=f"{wording.TITLES[kind]}. It is a suspicion, not a bug that was proved.",
        advice=f"Check whether the code needs the same edit. {wording.HOW_TO_DISMISS}",
    )
