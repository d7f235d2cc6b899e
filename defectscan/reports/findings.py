"""Ranked modules as the findings that SARIF, GitHub and GitLab attach to a line of code."""

from hashlib import blake2b
from typing import Literal, NamedTuple

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.selection import listed, total

Severity = Literal["note", "warning", "error"]

WARNING_SCORE = 0.25
_OF_SCAN = 50


class Finding(NamedTuple):
    module: RankedFile
    line: int
    severity: Severity
    message: str
    fingerprint: str


def rule_of(view: View) -> str:
    return f"defect-prone-{view.level}"


def findings(
    report: Report, view: View, *, of_scan: int = _OF_SCAN, of_change: int | None = None
) -> list[Finding]:
    return [
        Finding(
            module,
            wording.line_of(module),
            _severity(module, report),
            _message(module, report, view),
            fingerprint(rule_of(view), *_identity(module)),
        )
        for module in listed(report, view, of_scan=of_scan, of_change=of_change)
    ]


def fingerprint(*parts: object) -> str:
    return blake2b("\0".join(map(str, parts)).encode(), digest_size=16).hexdigest()


def _identity(module: RankedFile) -> tuple[object, ...]:
    """No score and no line, so that a finding stays the same one when either moves."""
    if isinstance(module, RankedFunction):
        return module.path, module.qualified_name, module.overload
    return (module.path,)


def _severity(module: RankedFile, report: Report) -> Severity:
    if report.stops(module):
        return "error"
    return "warning" if module.score >= WARNING_SCORE else "note"


def _message(module: RankedFile, report: Report, view: View) -> str:
    """Where space is short only the first sentence shows, so it stands alone."""
    sentences = [
        f"{wording.name_of(module)}: {wording.chance(module.score)} chance of needing a bug fix "
        f"within a year (rank {module.rank:,} of {total(report, view):,})"
    ]
    if report.gate and report.stops(module):
        sentences.append(f"That is above the limit of {wording.limit(report.gate)}")
    if module.reasons:
        sentences.append(f"Why: {'; '.join(module.reasons)}")
    if moved := wording.movement(module):
        sentences.append(f"This change: {'; '.join(moved)}")
    if module.fixes:
        sentences.append(f"Its {wording.last_fix(module).rstrip('.')}")
    return wording.printable(". ".join(sentences) + ".")
