"""Functions and files, as the ranking page's script reads them."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, partial
from itertools import accumulate, count

from msgspec import Struct
from msgspec.structs import astuple, replace

from defectscan.records.components import UNOWNED
from defectscan.records.labels import PastFix
from defectscan.records.report import RankedFile, RankedFunction, Report
from defectscan.reports import testing_wording, wording
from defectscan.reports.links import Links
from defectscan.reports.wording import printable


class ModuleRow(Struct, frozen=True, kw_only=True, array_like=True, rename="camel"):
    file: int
    rank: int  # in a plan, the step
    score: float
    chance: int  # a phrase, like `coverage`, `untested`, and each reason and movement
    density: float
    lines: int  # in a plan, those to read
    complexity: int
    metrics: tuple[float, ...]
    reasons: list[int]
    movement: list[int]
    fix_count: int
    fixes: list[int]
    coverage: int
    covered: float | None
    untested: int
    untested_fixes: float | None
    fails: bool
    score_change: int = 0  # in percentage points
    complexity_change: int = 0
    running_total: int = 0
    name: str | None = None
    overload: int = 0
    start_line: int = 0
    end_line: int = 0
    line: int = 0  # where its link leads


class FileEntry(Struct, frozen=True, rename="camel"):
    path: str  # with several repositories, it starts with its project
    url: str | None
    line_anchor: str
    is_uncommitted: bool
    owners: list[str]


class FixEntry(Struct, frozen=True):
    commit: str
    url: str | None
    date: str
    subject: str
    issues: list[tuple[str, str | None]]  # each with its address


class ModuleRows:
    """Makes rows, and numbers the files, phrases and fixes in them so that each is sent once."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._links_of = cache(partial(Links, report))
        self._phrases: dict[str, int] = defaultdict(count().__next__)
        # Each of these goes with its project.
        self._files: dict[tuple[str | None, str], int] = defaultdict(count().__next__)
        self._fixes: dict[tuple[str | None, PastFix], int] = defaultdict(count().__next__)

    def of(self, module: RankedFile) -> ModuleRow:
        row = ModuleRow(
            file=self._files[module.project, module.path],
            rank=module.rank,
            score=module.score,
            chance=self._phrases[wording.chance(module.score)],
            density=module.density,
            lines=module.metrics.total_lines,
            complexity=module.metrics.cyclomatic,
            metrics=astuple(module.metrics),
            reasons=[self._phrases[reason] for reason in module.reasons],
            movement=[self._phrases[phrase] for phrase in wording.movement(module)],
            fix_count=module.fix_count,
            fixes=[self._fixes[module.project, fix] for fix in module.fixes],
            coverage=self._phrases[testing_wording.covered(module.coverage or None)],
            covered=round(module.coverage.share, 4) if module.coverage else None,
            untested=self._phrases[testing_wording.fixes(module.untested_fixes)],
            untested_fixes=module.untested_fixes,
            fails=self._report.stops(module),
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
                name=printable(wording.name_of(module)),
                overload=module.overload,
                start_line=module.start_line,
                end_line=module.end_line,
                line=wording.line_of(module),
            )
        return row

    def phrases(self) -> list[str]:
        return [printable(phrase) for phrase in self._phrases]

    def files(self) -> list[FileEntry]:
        owners = {(file.project, file.path): file.owners for file in self._report.files}
        nobody = (UNOWNED,) if self._report.owners else ()
        entries = []
        for project, path in self._files:
            links = self._links_of(project)
            entry = FileEntry(
                path=printable(wording.qualified_path(project, path)),
                url=links.file(path),
                line_anchor=links.line_anchor,
                is_uncommitted=path in links.uncommitted,
                owners=[printable(owner) for owner in owners.get((project, path)) or nobody],
            )
            entries.append(entry)
        return entries

    def fixes(self) -> list[FixEntry]:
        return [_fix(fix, self._links_of(project)) for project, fix in self._fixes]


def _fix(fix: PastFix, links: Links) -> FixEntry:
    return FixEntry(
        commit=fix.commit[: wording.SHORT_COMMIT],
        url=links.commit(fix.commit),
        date=fix.date,
        subject=printable(fix.subject),
        issues=[(printable(issue), links.issue(issue)) for issue in fix.issues],
    )


def as_steps(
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
