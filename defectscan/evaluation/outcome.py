"""How good one order of modules was, given the fixes that followed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from defectscan.records.arrays import Floats, Ints

TOP = 20
SHARES_OF_LINES = (0.05, 0.10, 0.20)
MEASURES = ("top20", "auc", "found5", "found10", "found20")


def _falling(values: Floats) -> Ints:
    """Ties are shuffled, so that the order of files cannot flatter a rule that has many."""
    return np.lexsort((np.random.default_rng(0).random(len(values)), -values))


@dataclass(frozen=True)
class Outcome:
    """Weights say how often each module counts, which is how a resample is expressed."""

    scores: Floats
    priority: Floats  # the order for someone who pays by the line
    lines: Floats
    fixes: Floats

    def measures(self, weights: Floats) -> list[float]:
        found = self.found(weights, np.array(SHARES_OF_LINES))
        return [self.top(weights), self.auc(weights), *found]

    def top(self, weights: Floats) -> float:
        order = self.by_score
        taken = np.diff(np.minimum(np.cumsum(weights[order]), TOP), prepend=0)
        return float(taken @ (self.fixes[order] > 0) / max(taken.sum(), 1))

    def auc(self, weights: Floats) -> float:
        """The chance that a fixed module outranks one that was not fixed; a tie counts half."""
        fixed = np.bincount(self._tier, weights * (self.fixes > 0))
        clean = np.bincount(self._tier, weights) - fixed
        pairs = fixed.sum() * clean.sum()
        return float(fixed @ (np.cumsum(clean) - clean / 2) / pairs) if pairs else 0.5

    def found(self, weights: Floats, shares_of_lines: Floats) -> Floats:
        """The share of all fixes met by then. Part of a module finds that part of its fixes."""
        order = self._by_priority
        read = np.append(0, np.cumsum((weights * self.lines)[order]))
        met = np.append(0, np.cumsum((weights * self.fixes)[order]))
        return np.asarray(np.interp(shares_of_lines * read[-1], read, met) / max(met[-1], 1))

    @cached_property
    def by_score(self) -> Ints:
        return _falling(self.scores)

    @cached_property
    def _by_priority(self) -> Ints:
        return _falling(self.priority)

    @cached_property
    def _tier(self) -> Ints:
        return np.unique(self.scores, return_inverse=True)[1]
