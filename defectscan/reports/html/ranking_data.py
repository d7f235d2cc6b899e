"""What the ranking page's script reads. Whatever repeats is numbered and sent once."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import accumulate, count

from msgspec import Struct
from msgspec.structs import astuple, fields, replace

from defectscan.records.labels import PastFix
from defectscan.records.report import Level, Order, RankedFile, RankedFunction, Report
from defectscan.records.source import Metrics
from defectscan.reports import View, wording
from defectscan.reports.links import Links
from defectscan.reports.selection import listed
from defectscan.reports.wording import printable

ORDERS: dict[Order, str] = {"score": "by score", "density": "by expected fixes per line"}


class ModuleRow(Struct, frozen=True, kw_only=True, array_like=True, rename="camel"):
    file: int
    rank: int  # in a plan, the step
    score: float
    chance: int  # a phrase, like each of the reasons and the movement
    density: float
    fails: bool
    lines: int  # in a plan, those to read
    complexity: int
    metrics: tuple[float, ...]
    reasons: list[int]
    movement: list[int]
    fix_count: int
    fixes: list[int]
    score_change: int = 0  # in percentage points
    complexity_change: int = 0
    running_total: int = 0
    name: str | None = None
    overload: int = 0
    start_line: int = 0
    end_line: int = 0
    line: int = 0  # where its link leads


class FileEntry(Struct, frozen=True, rename="camel"):
    path: str
    url: str | None
    line_anchor: str
    is_uncommitted: bool


class FixEntry(Struct, frozen=True):
    commit: str
    url: str | None
    date: str
    subject: str
    issues: list[tuple[str, str | None]]  # each with its address


class PageData(Struct, frozen=True, kw_only=True, rename="camel"):
    project: str
    level: Level
    order: str
    is_plan: bool
    is_change: bool
    totals: dict[Level, int]
    fields: list[str]  # the names of a row's items
    rows: dict[Level, list[ModuleRow]]
    metrics: Sequence[str]
    phrases: list[str]
    files: list[FileEntry]
    fixes: list[FixEntry]


def page_data(report: Report, view: View) -> PageData:
    rows, links = _Rows(report), Links(report)
    functions = [rows.of(module) for module in listed(report, replace(view, level="function"))]
    if report.plan:
        functions, files = _as_steps(functions, map(rows.of, report.files))
    else:
        files = [rows.of(module) for module in listed(report, replace(view, level="file"))]
    return PageData(
        project=printable(report.project),
        level=view.level,
        order=ORDERS[report.order],
        is_plan=report.plan is not None,
        is_change=report.diff is not None,
        totals={"function": report.total_functions, "file": report.total_files},
        fields=[field.encode_name for field in fields(ModuleRow)],
        rows={"function": functions, "file": files},
        metrics=Metrics.__struct_fields__,
        phrases=[printable(phrase) for phrase in rows.phrases],
        files=[_file(path, links) for path in rows.files],
        fixes=[_fix(fix, links) for fix in rows.fixes],
    )


def _as_steps(
    functions: list[ModuleRow], files: Iterable[ModuleRow]
) -> tuple[list[ModuleRow], list[ModuleRow]]:
    """A plan's rows. A file stands at its first step, for only the lines to be read in it."""
    steps = [replace(row, rank=step) for step, row in enumerate(functions, 1)]
    first_steps = {row.file: row.rank for row in reversed(steps)}
    lines: Counter[int] = Counter()
    for row in steps:
        lines[row.file] += row.lines
    whole = {row.file: row for row in files}
    parts = [replace(whole[file], rank=first_steps[file], lines=lines[file]) for file in lines]
    return _with_running_total(steps), _with_running_total(parts)


def _with_running_total(rows: list[ModuleRow]) -> list[ModuleRow]:
    totals = accumulate(row.lines for row in rows)
    return [replace(row, running_total=total) for row, total in zip(rows, totals, strict=True)]


def _file(path: str, links: Links) -> FileEntry:
    return FileEntry(
        printable(path), links.file(path), links.line_anchor, path in links.uncommitted
    )


def _fix(fix: PastFix, links: Links) -> FixEntry:
    return FixEntry(
        commit=fix.commit[: wording.SHORT_COMMIT],
        url=links.commit(fix.commit),
        date=fix.date,
        subject=printable(fix.subject),
        issues=[(printable(issue), links.issue(issue)) for issue in fix.issues],
    )


class _Rows:
    """Makes modules' rows, and numbers the files, phrases and fixes that they mention."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self.files: dict[str, int] = defaultdict(count().__next__)
        self.phrases: dict[str, int] = defaultdict(count().__next__)
        self.fixes: dict[PastFix, int] = defaultdict(count().__next__)

    def of(self, module: RankedFile) -> ModuleRow:
        row = ModuleRow(
            file=self.files[module.path],
            rank=module.rank,
            score=module.score,
            chance=self.phrases[wording.chance(module.score)],
            density=module.density,
            fails=self._report.stops(module),
            lines=module.metrics.total_lines,
            complexity=module.metrics.cyclomatic,
            metrics=astuple(module.metrics),
            reasons=[self.phrases[reason] for reason in module.reasons],
            movement=[self.phrases[phrase] for phrase in wording.movement(module)],
            fix_count=module.fix_count,
            fixes=[self.fixes[fix] for fix in module.fixes],
        )
        if change := module.change:
            row = replace(
                row,
                # Between the percentages shown, so that it agrees with the words beside it.
                score_change=round(module.score * 100) - round((change.previous_score or 0) * 100),
                complexity_change=row.complexity - (change.previous_cyclomatic or 0),
                line=wording.line_of(module),
            )
        if isinstance(module, RankedFunction):
            row = replace(
                row,
                name=printable(module.qualified_name),
                overload=module.overload,
                start_line=module.start_line,
                end_line=module.end_line,
                line=wording.line_of(module),
            )
        return row
