"""GitLab's Code Quality report."""

from msgspec import json

from defectscan.records.report import Report
from defectscan.records.source import Skip
from defectscan.reports import View
from defectscan.reports.findings import Finding, fingerprint
from defectscan.reports.ranking_findings import findings
from defectscan.reports.wording import printable

_SEVERITIES = {"note": "info", "warning": "minor", "error": "major"}
_SKIP_RULE = "skipped-file"


def render(report: Report, view: View) -> bytes:
    items = list(map(_finding, findings(report, view)))
    items += map(_skip, report.skipped)
    return json.format(json.encode(items)) + b"\n"


def _finding(finding: Finding) -> dict[str, object]:
    return {
        "check_name": finding.rule.id,
        "description": finding.message,
        "fingerprint": finding.fingerprint,
        "severity": _SEVERITIES[finding.severity],
        "location": {"path": finding.path, "lines": {"begin": finding.line}},
    }


def _skip(skip: Skip) -> dict[str, object]:
    return {
        "check_name": _SKIP_RULE,
        "description": printable(f"defectscan skipped this file: {skip.reason}"),
        "fingerprint": fingerprint(_SKIP_RULE, skip.path),
        "severity": "info",
        "location": {"path": skip.path, "lines": {"begin": 1}},
    }
