"""Reads the files that trackers export: JSON, CSV, and a plain table of ids and types."""

import json
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import msgspec

from defectscan.errors import TableError
from defectscan.records.labels import Issue
from defectscan.references import find_references
from defectscan.tables import Row, Table, find_columns, parse_table, read_text
from defectscan.trackers.items import BugzillaItem, ForgeItem, JiraItem, read_item_page

_GH_COMMAND = (
    "gh issue list --state all --limit 100000 --json number,labels,issueType,state,stateReason,url"
)
# The numbers of issues at which gh, Bugzilla and Jira cut an export off.
_ROW_LIMITS = (30, 500, 1000, 10_000)
# GitLab stops after the row that takes a file past 15 MiB.
_GITLAB_CUT_OFF_BYTES = range(15 * 2**20, 16 * 2**20)
_IF_CUT_OFF = "If it was cut off, export the issues in parts and pass --issues for each."

_JSON_START = re.compile(r'\s*[\[{]\s*[\[\]{}"]')
_SPACE = re.compile(r"\s*")
_LISTS = ("issues", "bugs", "items")
_TYPE_FIELDS = frozenset({"labels", "type", "issueType", "fields", "severity"})

# Column names, in order of preference. Jira's "Issue id" and GitLab's "ID" are not what is cited.
_NOT_BUGZILLAS_KEY = ("issue key", "work item key", "key", "iid")
_KEY = (*_NOT_BUGZILLAS_KEY, "bug id", "number", "issue number")
_ID = ("issue id", "id", "issue", "ticket id", "ticket")
_URL = ("url", "web url", "html url", "link")
_TYPE = ("issue type", "work type", "work item type", "type", "bug type", "kind")
_LABELS = ("labels", "label", "keywords", "tags")
_SEVERITY = ("bug severity", "severity", "sev")
_RESOLUTION = ("resolution", "state reason")
_STATE = ("state", "status", "bug status")
# A spreadsheet may have saved 1234 as "1234.0" or "1,234".
_NUMBER = re.compile(r"#?(\d{1,10}|\d{1,3}(?:[,. \xa0\u202f']\d{3}){1,2})(?:[.,]00?)?")
_LABEL_SEPARATOR = re.compile("[,;]")


class ExportedIssue(NamedTuple):
    issue: Issue
    home: str | None = None  # the project's address, where the file gives it
    is_open: bool = False


class Export(NamedTuple):
    issues: list[ExportedIssue]
    warnings: list[str]


def read_export(file: Path) -> Export:
    """Raises TableError if the file holds no usable items."""
    text = read_text(file)
    if _JSON_START.match(text) or file.suffix.lower() == ".json":
        exported = _read_json(text, file)
    else:
        expected = "a column of ids (id, Issue key, IID or Bug ID) and one of types or labels"
        exported = _read_rows(parse_table(text, file, _is_header, expected))
    if not exported:
        raise TableError(f"{file} lists no issues. Export them again, closed ones included.")
    return Export(exported, list(_signs_of_gaps(exported, file)))


def _signs_of_gaps(exported: list[ExportedIssue], file: Path) -> Iterator[str]:
    if all(each.is_open for each in exported):
        yield f"{file} lists only open issues, and fixed ones are closed. Export every state."
    elif len(exported) in _ROW_LIMITS:
        yield f"{file} lists exactly {len(exported):,} issues. {_IF_CUT_OFF}"
    elif file.stat().st_size in _GITLAB_CUT_OFF_BYTES:
        yield f"{file} holds 15 MB, which is where GitLab stops. {_IF_CUT_OFF}"
    if not any(each.issue.types or each.issue.kind for each in exported):
        yield f"{file} cannot tell bugs from features. Export types, labels or severities too."


def _read_json(text: str, file: Path) -> list[ExportedIssue]:
    try:
        records = [record for value in _json_values(text) for record in _records(value)]
        if records and all(_TYPE_FIELDS.isdisjoint(record) for record in records):
            raise ValueError("its items have no labels or type")
        return [each for record in records for each in _read_record(record)]
    except (ValueError, RecursionError) as error:
        raise TableError(
            f"{file} is not a JSON list of issues: {error}. For GitHub, use: {_GH_COMMAND}"
        ) from error


def _json_values(text: str) -> Iterator[object]:
    """Pages saved one after another make several values."""
    decoder, position = json.JSONDecoder(), 0
    while (space := _SPACE.match(text, position)) and space.end() < len(text):
        value, position = decoder.raw_decode(text, space.end())
        yield value


def _records(value: object) -> Iterator[dict[str, object]]:
    if isinstance(value, list):
        for each in value:
            yield from _records(each)
    elif not isinstance(value, dict):
        raise ValueError("it holds a value that is not an object")
    elif lists := [value[name] for name in _LISTS if isinstance(value.get(name), list)]:
        yield from _records(lists[0])
    else:
        yield value


def _read_record(record: dict[str, object]) -> list[ExportedIssue]:
    if "fields" in record:
        return [ExportedIssue(msgspec.convert(record, JiraItem).issue())]
    if "severity" in record and "iid" not in record:
        return [ExportedIssue(msgspec.convert(record, BugzillaItem, strict=False).issue())]
    item = msgspec.convert(record, ForgeItem, strict=False)
    page = read_item_page(item.address)
    home = page.home if page else None
    return [ExportedIssue(issue, home, _is_open(item.state or "")) for issue in item.issues(())]


def _is_open(state: str) -> bool:
    return state.casefold() in ("open", "opened")


def _is_header(cells: Sequence[str]) -> bool:
    return bool(
        find_columns(cells, *_KEY, *_ID, *_URL)
        and (find_columns(cells, *_TYPE, *_LABELS) or _is_bugzilla(cells))
    )


def _is_bugzilla(header: Sequence[str]) -> bool:
    """A site may rename the "Bug ID" column, so Bugzilla's other default columns count too."""
    if find_columns(header, *_NOT_BUGZILLAS_KEY):
        return False
    if find_columns(header, "bug id"):
        return bool(
            find_columns(header, *_SEVERITY, "resolution", "product", "summary", "short desc")
        )
    return all(find_columns(header, name) for name in ("product", "component", "resolution"))


def _read_rows(table: Table) -> list[ExportedIssue]:
    key, fallback_id, url, kind, labels, severity, resolution, state = (
        table.columns(*names)
        for names in (_KEY, _ID, _URL, _TYPE, _LABELS, _SEVERITY, _RESOLUTION, _STATE)
    )
    is_bugzilla = _is_bugzilla(table.header)
    exported = []
    for row in table.rows:
        page = read_item_page(_cell(row, url))
        name = page.key if page and not key else _key(table, row, key or fallback_id or url)
        closed_as = _cell(row, resolution or state) or None
        if is_bugzilla and name.isdigit():
            issue = BugzillaItem(
                int(name), _cell(row, severity), _cell(row, kind), closed_as, _names(row, labels)
            ).issue()
        elif "-" in name:
            issue = Issue(
                name, tuple(_names(row, labels)), closed_as, kind=_cell(row, kind) or None
            )
        else:
            issue = Issue(name, tuple(_names(row, kind + labels)), closed_as)
        exported.append(
            ExportedIssue(issue, page.home if page else None, _is_open(_cell(row, state)))
        )
    return exported


def _cell(row: Row, columns: list[int]) -> str:
    return next((row.cells[column] for column in columns if row.cells[column]), "")


def _names(row: Row, columns: list[int]) -> list[str]:
    """Jira repeats the column for each label, and GitLab lists them in one cell."""
    cells = (row.cells[column] for column in columns)
    return [name.strip() for cell in cells for name in _LABEL_SEPARATOR.split(cell) if name.strip()]


def _key(table: Table, row: Row, columns: list[int]) -> str:
    cell = _cell(row, columns)
    if number := _NUMBER.fullmatch(cell):
        return str(int("".join(filter(str.isdigit, number[1]))))
    references = list(find_references(cell))
    if len(references) != 1:
        raise table.error(row, f"{cell[:40]!r} is not an issue's id. Write it as 12 or PROJ-12.")
    return references[0].key
