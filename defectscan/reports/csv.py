"""CSV: a row per module or commit, with the JSON report's names as its header."""

import csv
import io
from collections.abc import Iterable, Sequence
from functools import reduce

from msgspec import UNSET

from defectscan.records.commits import CommitsReport
from defectscan.records.components import RiskyFunction
from defectscan.records.labels import PastFix
from defectscan.records.report import LabelsReport, MetricsReport, RankedFile, Report
from defectscan.records.source import Metrics
from defectscan.reports import View
from defectscan.reports.selection import components, grouping_of, listed, most_complex
from defectscan.reports.wording import printable

_METRICS = Metrics.__struct_fields__
_IDENTITY = {
    "function": ("path", "name", "qualified_name", "start_line", "end_line"),
    "file": ("path",),
}
_CHANGE = ("status", "line", "previous_score", "previous_cyclomatic")
_COVERAGE = ("coverage.lines", "coverage.covered", "untested_fixes")
_COMPONENT = (
    *("expected_fixes", "share_of_fixes", "lines", "share_of_lines", "fixes_last_year", "riskiest"),
)


def render_ranking(report: Report, view: View) -> bytes:
    project = ["project"] if report.repositories else []
    if grouping := grouping_of(report, view):
        identity = [*project, "path"] if grouping == "folder" else ["owner"]
        fields = [*identity, *_COMPONENT, *(_COVERAGE if report.coverage else ())]
        return _table(components(report, grouping)[: view.top], fields)
    modules: Sequence[RankedFile] = listed(report, view)
    fields = ["rank", *project, *_IDENTITY[view.level], "score", "density", "reasons", "fix_count"]
    fields += [f"metrics.{name}" for name in _METRICS]
    if report.diff:
        fields += [f"change.{name}" for name in _CHANGE]
    if any(module.coverage is not UNSET for module in modules) or report.coverage:
        fields += _COVERAGE
    return _table(modules, fields)


def render_metrics(report: MetricsReport, view: View) -> bytes:
    modules = report.files if view.level == "file" else report.functions
    fields = [*_IDENTITY[view.level], *(f"metrics.{name}" for name in _METRICS)]
    return _table(most_complex(modules, view.top), fields)


def render_labels(report: LabelsReport, view: View) -> bytes:
    fields = ["commit", "date", "fix", "why", "source", "issues", "subject"]
    return _table(report.commits[: view.top], [*fields, "introduced_by", "lived_days"])


def render_commits(report: CommitsReport, view: View) -> bytes:
    fields = ["rank", "commit", "date", "risk", "higher_than", "files", "lines_added"]
    fields += ["lines_removed", "tests_changed", "reasons", "fixed_by", "subject"]
    return _table(report.commits[: view.top], fields)


def _table(records: Iterable[object], fields: Sequence[str]) -> bytes:
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(field.removeprefix("metrics.").replace(".", "_") for field in fields)
    paths = [field.split(".") for field in fields]
    writer.writerows(_cells(reduce(_field, path, record) for path in paths) for record in records)
    return text.getvalue().encode()


def _field(record: object, name: str) -> object:
    """The fields of a record that is absent are empty."""
    return getattr(record, name) if record else None


def _cells(values: Iterable[object]) -> list[object]:
    return [value if type(value) in (int, float) else _cell(value) for value in values]


def _cell(value: object) -> object:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, tuple):
        value = "; ".join(map(_item, value))
    if not isinstance(value, str):
        return value
    text = printable(value)
    # A spreadsheet would run such a cell as a formula.
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def _item(item: str | RiskyFunction | PastFix) -> str:
    if isinstance(item, RiskyFunction):
        return f"{item.path}:{item.qualified_name}"
    return item.commit if isinstance(item, PastFix) else item
