"""Finished results. Their JSON form is the published format, so names here are a contract."""

from math import log1p
from typing import Literal, Self

from msgspec import UNSET, Struct, UnsetType, field
from msgspec.structs import replace

from defectscan.records.components import FailedRepository, Folder, Owner, ScannedRepository
from defectscan.records.coverage import Coverage, CoverageSummary, UntestedLines
from defectscan.records.labels import PastFix, TrackerUse
from defectscan.records.risk import ChangeRisk
from defectscan.records.source import Exclusion, ExclusionKind, Metrics, Skip
from defectscan.records.suspicions import Suspicion

SCHEMA_VERSION = 1
HIGHEST_SCORE = 0.9999  # that is turned into expected fixes, since 1 would give infinitely many
_FIXES_LISTED = 3

Level = Literal["function", "file"]
Grouping = Literal["folder", "owner"]
Order = Literal["score", "density", "untested"]


class Movement(Struct, frozen=True, gc=False):
    """What the change under review did to a module."""

    status: Literal["added", "modified"]
    line: int  # an added or edited line of it, or the line next to a deletion
    previous_score: float | None = None
    previous_cyclomatic: int | None = None


class RankedFile(Struct, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    path: str
    rank: int  # among all scanned modules of its level, in the report's order
    score: float
    density: float
    metrics: Metrics
    reasons: tuple[str, ...]
    fix_count: int  # past fixes within the history that was read
    fixes: tuple[PastFix, ...]  # newest first
    fixes_last_year: int = 0
    change: Movement | None = None
    # Unset without --coverage, and None where the coverage reports say nothing of it.
    coverage: Coverage | UnsetType | None = UNSET
    untested_fixes: float | None = None  # expected within a year, in lines that no test runs
    owners: tuple[str, ...] = ()  # of a file, by CODEOWNERS
    project: str | None = None  # if several repositories are ranked together

    def abridged(self) -> Self:
        """With only its newest fixes."""
        if len(self.fixes) <= _FIXES_LISTED:
            return self
        return replace(self, fixes=self.fixes[:_FIXES_LISTED])

    @property
    def expected_fixes(self) -> float:
        """If fixes arrive at random, the mean number that gives its chance of at least one."""
        return -log1p(-min(self.score, HIGHEST_SCORE))


class RankedFunction(RankedFile, frozen=True, gc=False, kw_only=True, omit_defaults=True):
    name: str
    qualified_name: str
    start_line: int
    end_line: int
    # Which of its file's functions with this qualified name it is, from 0.
    overload: int = 0
    signature: str = ""  # its parameters, if it is one of several


class ModelSummary(Struct, frozen=True):
    name: str
    labelled: int
    defective: int
    unlabelled: int
    basis: str  # one sentence on what was learned from


class Plan(Struct, frozen=True):
    """What a `--budget` buys. The report's functions are those to read."""

    budget_lines: int
    lines: int
    share_of_lines: float
    share_of_fixes: float  # expected; in the order `untested`, of those that no test runs
    out_of: int = 0  # how many functions it chose among


class Gate(Struct, frozen=True):
    """What came of `--fail-above`."""

    passed: bool
    limit: float
    level: Level | Literal["change"]  # what is held to the limit: modules' scores, or the risk
    above_limit: int
    unread: int = 0  # changed files that could not be read, each of which fails the gate


class Report(Struct, frozen=True, kw_only=True):
    """A ranking. Functions and files are in rank order."""

    schema_version: int = SCHEMA_VERSION
    project: str  # the name of the repository's folder
    revision: str | None
    web_url: str | None = None  # the project's page on its hosting site, without credentials
    hosts_issues: bool = False  # `#12` is known to be an issue on that site
    uncommitted: tuple[str, ...] = ()  # the scanned files that differ from `revision`
    model: ModelSummary
    order: Order = "score"
    # What the change under review is compared with: a commit id, or "staged". None for all code.
    diff: str | None = None
    change: ChangeRisk | None = None  # with `diff`
    plan: Plan | None = None
    gate: Gate | None = None
    unfixed: tuple[Suspicion, ...] = ()  # that a change brings about
    fails_on_unfixed: bool = False  # there are some, and `--fail-on-unfixed` was given
    total_functions: int  # how many were ranked, however few are listed
    total_files: int
    excluded_files: int  # tests, docs, examples, vendored and generated code
    excluded_kinds: dict[ExclusionKind, int] = {}
    excluded: tuple[Exclusion, ...] = ()  # for a change, and with --list-excluded
    functions: tuple[RankedFunction, ...]
    files: tuple[RankedFile, ...]
    expected_fixes: float = 0  # in all functions, within a year; 0 for a change
    coverage: CoverageSummary | None = None
    untested_lines: tuple[UntestedLines, ...] = ()  # that a change adds, riskiest first
    folders: tuple[Folder, ...] = ()
    owners: tuple[Owner, ...] = ()
    repositories: tuple[ScannedRepository, ...] = ()  # if several are ranked together
    failures: tuple[FailedRepository, ...] = ()
    skipped: tuple[Skip, ...] = ()
    warnings: tuple[str, ...] = ()

    def abridged(self, top: int | None) -> Self:
        """As JSON and Python callers get it."""
        return replace(
            self,
            functions=tuple(function.abridged() for function in self.functions[:top]),
            files=tuple(file.abridged() for file in self.files[:top]),
            folders=self.folders[:top],
            owners=self.owners[:top],
        )

    def stops(self, module: RankedFile) -> bool:
        """Whether the module is one of those that fail the gate."""
        level = "function" if isinstance(module, RankedFunction) else "file"
        return bool(self.gate and self.gate.level == level and module.score > self.gate.limit)


class MeasuredFile(Struct, frozen=True, gc=False):
    path: str
    metrics: Metrics


class MeasuredFunction(Struct, frozen=True, gc=False):
    path: str
    name: str
    qualified_name: str
    start_line: int
    end_line: int
    metrics: Metrics


class MetricsReport(Struct, frozen=True, kw_only=True):
    """Measures without a ranking, in order of path and line."""

    schema_version: int = SCHEMA_VERSION
    revision: str | None
    functions: tuple[MeasuredFunction, ...]
    files: tuple[MeasuredFile, ...]
    skipped: tuple[Skip, ...] = ()
    warnings: tuple[str, ...] = ()


class Cause(Struct, frozen=True, gc=False):
    """The commit that introduced the bug that a fix mends."""

    commit: str
    date: str
    subject: str
    lived_days: int  # until the fix
    source: Literal["message", "lines"]  # whether the fix names it, or its lines point at it


class LabelledCommit(Struct, frozen=True, gc=False):
    commit: str
    date: str
    subject: str
    fix: bool
    why: str
    source: str
    issues: tuple[str, ...] = ()
    introduced_by: tuple[str, ...] = ()  # the ids of `causes`
    causes: tuple[Cause, ...] = ()

    @property
    def lived_days(self) -> int | None:
        return max((cause.lived_days for cause in self.causes), default=None)


class LabelSummary(Struct, frozen=True):
    commits: int
    fixes: int
    fixes_by_tracker: int
    fixes_by_message: int
    overruled_by_tracker: int  # the message claimed a fix, and the tracker said otherwise
    unmatched_references: int
    fixes_traced: int = 0
    median_lived_days: float | None = None
    tracker: TrackerUse | None = None  # of the whole repository's commits


class LabelsReport(Struct, frozen=True, kw_only=True):
    """Each commit's verdict, newest first."""

    schema_version: int = SCHEMA_VERSION
    revision: str | None
    summary: LabelSummary
    commits: tuple[LabelledCommit, ...]
    warnings: tuple[str, ...] = ()


class Factor(Struct, frozen=True):
    """One feature group's part in a score."""

    group: str = field(name="idea")
    odds: float  # what it multiplies the odds of a fix by, against an average module here
    evidence: str


class Comparison(Struct, frozen=True):
    """One of a module's metrics beside the repository's."""

    metric: str
    value: float
    median: float
    higher_than: float  # the share of modules with a lower value


class Explanation(Struct, frozen=True, kw_only=True):
    """One function's or one file's score, taken apart. Its `fixes` are complete."""

    schema_version: int = SCHEMA_VERSION
    revision: str | None
    model: ModelSummary
    level: Level
    module: RankedFunction | RankedFile
    out_of: int
    average_score: float
    comparisons: tuple[Comparison, ...]
    factors: tuple[Factor, ...]  # from the most raising to the most lowering
    functions: tuple[RankedFunction, ...] = ()  # of a file, its riskiest
    causes: dict[str, tuple[Cause, ...]] = {}  # by the id of each of its fixes that is traced
    skipped: tuple[Skip, ...] = ()
    warnings: tuple[str, ...] = ()
