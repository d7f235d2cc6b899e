"""Modules described as numbers, and scored."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.ledger import Entry, Events
from defectscan.records.report import Level
from defectscan.records.source import Source

Matrix = NDArray[np.float32]
# How much history stands behind a table. The prior has a model for each.
Basis = Literal["code", "young", "full"]
# Even the shortest module costs a reader this many lines, or it would crowd the top by density.
_LEAST_READING = {"function": 3, "file": 50}


class Idea(StrEnum):
    """The few things that a maintainer can act on. Each feature speaks for one."""

    SIZE = "size and complexity"
    FIXES = "past fixes"
    CHANGE = "recent change"
    FILE = "its file"
    RELATED = "related code"
    USE = "use by other code"
    FUNCTIONS = "its functions"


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
class Table:
    """A row for each function, or for each file, of one census."""

    basis: Basis
    names: tuple[str, ...]
    ideas: tuple[Idea, ...]
    from_history: tuple[bool, ...]
    values: Matrix  # each column is centred, so that zero is an average module of this census
    fix_share: float  # the share of these modules that was fixed in a year, lately
    facts: Facts

    @property
    def about_fixes(self) -> Flags:
        """These columns overlap with others, so noise could make a past fix seem to lower risk."""
        return np.array([idea == Idea.FIXES for idea in self.ideas])

    def columns(self, names: tuple[str, ...]) -> Matrix:
        """Those features. One that the table lacks is average for every module."""
        padded = np.column_stack([self.values, np.zeros(len(self.values), np.float32)])
        return padded[:, [self.names.index(name) if name in self.names else -1 for name in names]]


@dataclass(frozen=True)
class Scored:
    table: Table
    scores: Floats
    effects: Matrix  # what each feature adds to each module's log-odds


@dataclass(frozen=True)
class Scores:
    """A census's functions and files, scored. Each is known by its place in `sources`."""

    sources: dict[str, Source]
    functions: Scored
    files: Scored
    file_of_function: Ints
    fixed_relatives: list[str]  # for each function, the name of a related one that is often fixed
    entries: tuple[Entry, ...]


def expected_fixes(scores: Floats) -> Floats:
    """If fixes arrive at random, the mean number that gives each chance of at least one."""
    return -np.log1p(-np.minimum(scores, 0.9999))


def density_of(scores: Floats, lines: Floats, level: Level = "function") -> Floats:
    return expected_fixes(scores) / np.maximum(lines + 1, _LEAST_READING[level])
