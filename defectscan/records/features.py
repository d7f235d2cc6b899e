"""Modules as rows of features, and their scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal, NamedTuple

import numpy as np

from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.change_log import Events, TrackedSnapshot
from defectscan.records.report import HIGHEST_SCORE, Level

# How much history there is: none, some months, or more. The prior has a model for each.
HistoryDepth = Literal["code", "young", "full"]
# Even the shortest module costs a reader this many lines, or it would crowd the top by density.
_LEAST_READING = {"function": 3, "file": 50}


class FeatureGroup(StrEnum):
    """Reasons are given by group, since single features overlap too much to be read alone."""

    SIZE = "size and complexity"
    FIXES = "past fixes"
    CHANGE = "recent change"
    FILE = "its file"
    RELATED = "related code"
    USE = "use by other code"
    FUNCTIONS = "its functions"


class Feature(NamedTuple):
    name: str
    group: FeatureGroup
    from_history: bool = True
    of_others_fixes: bool = False  # it counts the fixes to other code


@dataclass(frozen=True)
class Facts:
    """Plain counts for each module, which reasons quote."""

    lines: Floats
    code_lines: Floats
    cyclomatic: Floats
    fixes: Floats
    fixes_last_year: Floats
    changes: Floats
    changes_last_year: Floats
    authors_last_year: Floats
    age: Floats  # in years; infinite if it is older than the history that was read
    users: Floats  # other functions that mention its name; 0 for a file
    past_fixes: Events


@dataclass(frozen=True)
class FeatureTable:
    """A row for each function, or for each file, of one snapshot."""

    depth: HistoryDepth
    features: tuple[Feature, ...]
    values: Floats  # each column is centred, so that zero is an average module of this snapshot
    fix_share: float  # the share of these modules that was fixed in a year, lately
    facts: Facts

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(feature.name for feature in self.features)

    @property
    def about_fixes(self) -> Flags:
        """These columns overlap with others, so noise could make a past fix seem to lower risk."""
        return np.array([feature.group == FeatureGroup.FIXES for feature in self.features])

    def columns(self, names: tuple[str, ...]) -> Floats:
        """Those features. One that the table lacks is average for every module."""
        padded = np.column_stack([self.values, np.zeros(len(self.values), np.float32)])
        return padded[:, [self.names.index(name) if name in self.names else -1 for name in names]]


class LabelledTable(NamedTuple):
    table: FeatureTable
    fixed: Flags  # which modules were fixed afterwards


class TrainingData(NamedTuple):
    labelled: list[LabelledTable]  # the functions of past snapshots
    unlabelled: FeatureTable  # today's functions
    judged: Mapping[int, bool]  # the rows of today's that the team has labelled


@dataclass(frozen=True)
class ScoredTable:
    table: FeatureTable
    scores: Floats
    effects: Floats  # what each feature adds to each module's log-odds


class FixedNeighbours(NamedTuple):
    """For each function, the place of an often-fixed one that it uses, or that uses it; or -1."""

    used: Ints
    user: Ints


@dataclass(frozen=True)
class Scores:
    """A snapshot's functions and files, scored. Each is known by its place in the snapshot."""

    snapshot: TrackedSnapshot
    functions: ScoredTable
    files: ScoredTable
    file_of_function: Ints
    fixed_neighbours: FixedNeighbours


class Neighbour(NamedTuple):
    name: str
    fixes: float
    is_user: bool  # it uses the function, rather than the other way round


class Evidence(NamedTuple):
    """All that one module's reasons are worded from. The counts are as in `Facts`."""

    effects: dict[FeatureGroup, float]  # what each group adds to its log-odds
    code_lines: float
    longer_than: float  # the share of modules with fewer lines
    cyclomatic: float
    more_complex_than: float
    fixes: float
    fixes_last_year: float
    last_fix: str  # its date, if there was one
    changes: float
    changes_last_year: float
    authors_last_year: float
    age: float
    # Of a function:
    users: float = 0
    file_fixes_last_year: float = 0
    file_changes_last_year: float = 0
    related_by_fixes: bool = False  # related code counts more for its fixes than its changes
    fixed_neighbour: Neighbour | None = None
    # Of a file:
    functions: int = 0
    riskiest_functions: int = 0  # how many are in the riskiest tenth


def expected_fixes(scores: Floats) -> Floats:
    """`RankedFile.expected_fixes`, for a column of scores."""
    return -np.log1p(-np.minimum(scores, HIGHEST_SCORE))


def density_of(scores: Floats, lines: Floats, level: Level = "function") -> Floats:
    return expected_fixes(scores) / np.maximum(lines + 1, _LEAST_READING[level])
