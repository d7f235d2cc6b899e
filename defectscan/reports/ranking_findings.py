"""A scan's or a change's report as findings."""

from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import View, wording
from defectscan.reports.change_findings import change_findings
from defectscan.reports.findings import Finding, FindingRule, Severity, fingerprint
from defectscan.reports.selection import listed, total
from defectscan.reports.unfixed_findings import unfixed_findings
from defectscan.reports.untested_findings import untested_findings

WARNING_SCORE = 0.25
_OF_SCAN = 50


def findings(
    report: Report, view: View, *, of_scan: int = _OF_SCAN, of_change: int | None = None
) -> list[Finding]:
    """Modules come last, since a site may drop the last of many findings."""
    modules, rule = listed(report, view, of_scan=of_scan, of_change=of_change), module_rule(view)
    # Sites hide a finding that the base's report has too, so a change's differs from a scan's.
    base = [report.diff] if report.diff else []
    ranked = [
        Finding(
            rule=rule,
            path=_path(module, report),
            line=wording.line_of(module),
            severity=_severity(module, report),
            message=_message(module, report, view),
            fingerprint=fingerprint(rule.id, *base, _path(module, report), *_identity(module)),
            properties={"rank": module.rank, "score": module.score, "density": module.density},
            function=module if isinstance(module, RankedFunction) else None,
            score=module.score,
        )
        for module in modules
    ]
    suspicions = unfixed_findings(report.unfixed, fails=report.fails_on_unfixed)
    return [*change_findings(report), *suspicions, *untested_findings(report), *ranked]


def module_rule(view: View) -> FindingRule:
    level = view.level
    description = (
        f"This {level} is ranked by its code and its history against the rest of the repository. "
        f"{wording.SCORE_MEANING} It is a forecast, not a bug that was found."
    )
    advice = (
        f"Review changes to this {level} with care, read its past fixes for what went wrong "
        "before, and check that tests cover those cases. To see all that raises and lowers its "
        f"score, run `defectscan explain . {'FILE:LINE' if level == 'function' else 'FILE'}`."
    )
    summary = f"Chance that a {level} needs a bug fix"
    return FindingRule(f"defect-prone-{level}", summary, description, advice)


def _path(module: RankedFile, report: Report) -> str:
    """From the repository's root, unless there are several."""
    several = len(report.repositories) > 1
    return wording.qualified_path(module.project if several else None, module.path)


def _identity(module: RankedFile) -> tuple[object, ...]:
    """No score and no line, so that a finding stays the same one when either moves."""
    if isinstance(module, RankedFunction):
        return module.qualified_name, module.overload
    return ()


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
    if module.coverage:
        sentences.append(f"Tests run {wording.percent(module.coverage.share)} of its lines")
    if moved := wording.movement(module):
        sentences.append(f"This change: {'; '.join(moved)}")
    if module.fixes:
        sentences.append(f"Its {wording.last_fix(module).rstrip('.')}")
    return wording.printable(". ".join(sentences) + ".")
