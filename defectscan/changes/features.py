"""Describes changes as numbers: what each writes, and how code like it has fared before."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectscan.changes.terms import NAMES as OF_HISTORY
from defectscan.changes.terms import HunkTerms, TermHistory
from defectscan.records.arrays import Flags, Floats
from defectscan.records.diffs import CodeDiff, CodeHunk

OF_SIZE = ("lines", "branches", "calls", "names", "names_dropped", "repetition")
NAMES = (*OF_SIZE, *OF_HISTORY)

LINES_PER_BRANCH = 3  # a branch is about as likely to hold a bug as this many plain lines


def code_hunks(change: Sequence[CodeDiff]) -> list[tuple[str, CodeHunk]]:
    """The hunks that change more than comments and layout, each with its path."""
    return [(diff.path, hunk) for diff in change for hunk in diff.hunks if hunk.changes_code]


class ChangeRow(NamedTuple):
    values: Floats  # one for each of NAMES
    hunk_shares: Floats  # by size alone
    hunk_history: Floats  # a row for each hunk, and a column for each of OF_HISTORY

    def value_of(self, name: str) -> float:
        return float(self.values[NAMES.index(name)])

    def risk_by_hunk(self, weights: Floats) -> Floats:
        """Each code hunk's share of the risk, under a model with those weights."""
        odds: Floats = self.hunk_shares * np.exp(self.hunk_history @ weights[len(OF_SIZE) :])
        return np.asarray(odds / odds.sum())

    def history_odds(self, weights: Floats) -> float:
        """What past bugs and fixes in code like it multiply the change's odds by."""
        of_bugs = np.array([name.endswith(("_blamed", "_fixed")) for name in NAMES])
        return float(np.exp(self.values[of_bugs] @ weights[of_bugs]))


class ChangeFeatures:
    """The features of several changes, each of which has code hunks."""

    def __init__(self, changes: Sequence[Sequence[CodeDiff]]) -> None:
        by_change = list(map(code_hunks, changes))
        hunks = [each for of_change in by_change for each in of_change]
        self.terms = HunkTerms.of(hunks)
        self.change_of_hunk = np.repeat(np.arange(len(changes)), list(map(len, by_change)))
        self._counts = np.array(
            [(len(h.written), len(h.branches), h.calls, h.deleted) for _, h in hunks], np.float64
        ).reshape(-1, 4)
        self._names = np.array(list(map(_count_names, by_change))).reshape(-1, 2)
        self._repeats = np.array([flag for each in by_change for flag in _repeats(each)], bool)

    def rows(self, history: TermHistory) -> list[ChangeRow]:
        lines, branches, calls, _ = self._counts.T
        counts = [*map(self._total, (lines, branches, calls)), *self._names.T]
        past = history.features(self.terms)
        means = [self._total(self.shares * each) for each in (self._repeats, *past.T)]
        X = np.column_stack([*map(np.log1p, counts), *means])
        ends = np.cumsum(np.bincount(self.change_of_hunk))[:-1]
        return list(map(ChangeRow, X, np.split(self.shares, ends), np.split(past, ends)))

    @cached_property
    def shares(self) -> Floats:
        """Each hunk's part in its change. A bug is less likely in each line of a longer one."""
        lines, branches, _, deleted = self._counts.T
        # A hunk that only deletes or moves code keeps a small share.
        weights: Floats = (lines + LINES_PER_BRANCH * branches + (deleted + 1) / 10) ** 0.7
        return weights / self._total(weights)[self.change_of_hunk]

    @property
    def exposure(self) -> Floats:
        """In proportion to the blame that each hunk could expect from its change's size alone."""
        lines, branches = (self._total(each) for each in self._counts.T[:2])
        # A rough fit of the risk to size. The history must not depend on any one prior.
        of_change: Floats = np.log1p((1 + lines) ** 0.35 * (1 + branches) ** 0.25 / 25)
        return self.shares * of_change[self.change_of_hunk]

    def _total(self, of_hunks: Floats | Flags) -> Floats:
        return np.bincount(self.change_of_hunk, of_hunks).astype(np.float64)


def _count_names(hunks: Sequence[tuple[str, CodeHunk]]) -> tuple[int, int]:
    """How many distinct identifiers a change writes, and how many others it deletes."""
    written = set[int]().union(*(hunk.names for _, hunk in hunks))
    deleted = set[int]().union(*(hunk.names_deleted for _, hunk in hunks))
    return len(written), len(deleted - written)


def _repeats(hunks: Sequence[tuple[str, CodeHunk]]) -> list[bool]:
    """Whether each hunk only swaps the same names as an earlier one, as a renaming does."""
    swaps = [frozenset(hunk.names).symmetric_difference(hunk.names_deleted) for _, hunk in hunks]
    first = {swap: place for place, swap in reversed(list(enumerate(swaps)))}
    return [first[swap] < place for place, swap in enumerate(swaps)]
