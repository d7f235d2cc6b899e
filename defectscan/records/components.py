"""Folders, owners and repositories: groups of files whose figures add up to the whole scan's."""

from msgspec import Struct

from defectscan.records.coverage import Coverage

UNOWNED = "(unowned)"


class RiskyFunction(Struct, frozen=True, gc=False, omit_defaults=True):
    path: str
    qualified_name: str
    start_line: int
    rank: int
    score: float
    project: str | None = None


class Component(Struct, frozen=True, kw_only=True):
    """A fix counts once for each function that it changes, in the forecast and in the past."""

    expected_fixes: float  # within a year
    share_of_fixes: float
    lines: float
    share_of_lines: float
    fixes_last_year: float
    coverage: Coverage | None
    untested_fixes: float | None
    riskiest: tuple[RiskyFunction, ...]


class Folder(Component, frozen=True, omit_defaults=True):
    """The files directly in one folder."""

    path: str  # "." for the root
    project: str | None = None


class Owner(Component, frozen=True):
    """A file's owners get equal parts of its fixes and lines."""

    owner: str


class ScannedRepository(Component, frozen=True):
    project: str
    revision: str | None
    web_url: str | None
    basis: str  # one sentence on what its model learned from
    note: str | None  # why its scores cannot be compared with the others'
    hosts_issues: bool = False  # this and the next are as in a report
    uncommitted: tuple[str, ...] = ()


class FailedRepository(Struct, frozen=True):
    project: str
    reason: str
