"""SARIF 2.1.0, within the further rules and limits of GitHub code scanning."""

from collections.abc import Sequence
from urllib.parse import quote

from msgspec import json

from defectscan.records.report import Report
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import View
from defectscan.reports.findings import Finding, FindingRule
from defectscan.reports.ranking_findings import findings, module_rule
from defectscan.reports.testing_wording import coverage_note
from defectscan.reports.unfixed_findings import unfixed_findings
from defectscan.reports.unfixed_wording import dismissed_note
from defectscan.reports.wording import left_out_note, printable
from defectscan.version import VERSION

_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
# GitHub keeps no more results than this, and rejects a run with five times as many.
_MOST_RESULTS = 5000
_MOST_RELATED = 100  # locations of one result, likewise

_Object = dict[str, object]


def render(report: Report, view: View) -> bytes:
    notes = report.model.basis, coverage_note(report), left_out_note(report)
    errors = [f"{failure.project}: {failure.reason}" for failure in report.failures]
    return _log(report, findings(report, view), [module_rule(view)], notes, errors)


def render_unfixed(report: UnfixedReport, view: View) -> bytes:
    found = unfixed_findings(report.unfixed[: view.top], fails=report.fails_on_unfixed)
    return _log(report, found, [], [dismissed_note(report)])


def _log(
    report: Report | UnfixedReport,
    found: list[Finding],
    usual_rules: list[FindingRule],
    notes: Sequence[str | None],
    errors: Sequence[str] = (),
) -> bytes:
    rules = list(dict.fromkeys([*usual_rules, *(finding.rule for finding in found)]))
    notifications = _notifications(report, notes, dropped=len(found[_MOST_RESULTS:]))
    notifications += ({"level": "error", "message": _message(error)} for error in errors)
    invocation = {"executionSuccessful": not errors, "toolExecutionNotifications": notifications}
    driver = {"name": "defectscan", "version": VERSION, "rules": list(map(_rule, rules))}
    run = {
        "tool": {"driver": driver},
        "invocations": [invocation],
        "results": [_result(each, rules.index(each.rule)) for each in found[:_MOST_RESULTS]],
    }
    return json.format(json.encode({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]})) + b"\n"


def _rule(rule: FindingRule) -> _Object:
    description, advice = rule.description, rule.advice
    return {
        "id": rule.id,
        "name": rule.id.title().replace("-", ""),
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": description},
        "help": {"text": f"{description} {advice}", "markdown": f"{description}\n\n{advice}"},
        "defaultConfiguration": {"level": "warning"},
        "properties": {
            "tags": ["reliability", "maintainability"],
            "precision": "medium",
            "problem.severity": "recommendation",
        },
    }


def _result(finding: Finding, rule_index: int) -> _Object:
    location = _location(finding.path, finding.line)
    if function := finding.function:
        names = {"name": function.name, "fullyQualifiedName": function.qualified_name}
        location["logicalLocations"] = [{**names, "kind": "function"}]
    result: _Object = {
        "ruleId": finding.rule.id,
        "ruleIndex": rule_index,
        "level": finding.severity,
        "message": _message(finding.message),
        "locations": [location],
        # upload-sarif adds GitHub's own primaryLocationLineHash, and warns if one is there already.
        "partialFingerprints": {"defectscan/v1": finding.fingerprint},
    }
    if finding.score is not None:
        result["rank"] = round(finding.score * 100, 2)
    if finding.related:
        result["relatedLocations"] = [
            {"id": number, **_location(each.path, each.line), "message": _message(each.message)}
            for number, each in enumerate(finding.related[:_MOST_RELATED], 1)
        ]
    return result | {"properties": finding.properties}


def _location(path: str, line: int) -> _Object:
    # One line only: a pull request shows an alert only if all of its lines were changed.
    region = {"startLine": line, "startColumn": 1, "endLine": line, "endColumn": 2}
    return {"physicalLocation": {**_artifact(path), "region": region}}


def _notifications(
    report: Report | UnfixedReport, notes: Sequence[str | None], dropped: int
) -> list[_Object]:
    warnings = list(report.warnings)
    if dropped:
        warnings.append(f"Left out the last {dropped:,} results: a run holds {_MOST_RESULTS:,}.")
    notifications: list[_Object] = [
        {
            "level": "warning",
            "message": _message(f"Skipped {skip.path}: {skip.reason}"),
            "locations": [{"physicalLocation": _artifact(skip.path)}],
        }
        for skip in report.skipped
    ]
    for level, texts in (("warning", warnings), ("note", notes)):
        notifications += ({"level": level, "message": _message(text)} for text in texts if text)
    return notifications


def _artifact(path: str) -> _Object:
    return {"artifactLocation": {"uri": quote(path), "uriBaseId": "%SRCROOT%"}}


def _message(text: str) -> _Object:
    """Even in plain text, SARIF reads `{0}` as a placeholder and `[text](target)` as a link."""
    return {"text": printable(text).replace("{", "{{").replace("}", "}}").replace("](", "] (")}
