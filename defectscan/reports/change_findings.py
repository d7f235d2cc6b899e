"""A change's risk as a finding of its own, which its base's report cannot hold as well."""

from defectscan.records.report import Report
from defectscan.reports.findings import Finding, FindingRule, Severity, fingerprint
from defectscan.reports.risk_wording import RISK_MEANING, risk_line, tests_note
from defectscan.reports.wording import limit, printable

RULE = FindingRule(
    id="risky-change",
    summary="Chance that a change introduces a bug",
    description=f"{RISK_MEANING} It is a forecast, not a bug that was found.",
    advice=(
        "Read the lines where most of the risk lies with care, and check that tests run their new "
        "branches. A large change is easier to review in parts."
    ),
)


def change_findings(report: Report) -> list[Finding]:
    """One, where most of the risk lies, unless no code changed."""
    change, gate = report.change, report.gate
    if not (change and change.places):
        return []
    place = next((each for each in change.places if each.line), change.places[0])
    sentences = [
        risk_line(change),
        f"Why: {'; '.join(change.reasons)}",
        tests_note(change).capitalize(),
    ]
    severity: Severity = "warning" if change.stands_out else "note"
    if gate and gate.above_limit:
        severity = "error"
        sentences.insert(1, f"That is above the limit of {limit(gate)}")
    finding = Finding(
        rule=RULE,
        path=place.path,
        line=max(place.line, 1),
        severity=severity,
        message=printable(". ".join(sentences) + "."),
        fingerprint=fingerprint(RULE.id, report.diff, place.path, place.function),
        properties={"risk": change.risk},
        score=change.risk,
    )
    return [finding]
