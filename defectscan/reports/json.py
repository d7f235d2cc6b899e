"""JSON: the records as they are. docs/report.schema.json is the published schema."""

from msgspec import json
from msgspec.structs import replace

from defectscan.records.commits import CommitsReport
from defectscan.records.report import LabelsReport, MetricsReport, Report
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import Result, View
from defectscan.reports.selection import most_complex


def render(result: Result, view: View) -> bytes:
    return json.encode(_shortened(result, view.top)) + b"\n"


def _shortened(result: Result, top: int | None) -> Result:
    match result:
        case Report():
            return result.abridged(top)
        case MetricsReport(functions=functions, files=files):
            return replace(
                result, functions=most_complex(functions, top), files=most_complex(files, top)
            )
        case LabelsReport(commits=commits) | CommitsReport(commits=commits):
            return replace(result, commits=commits[:top])
        case UnfixedReport(unfixed=unfixed):
            return replace(result, unfixed=unfixed[:top])
    return result
