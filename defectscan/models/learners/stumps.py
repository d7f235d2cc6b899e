"""The member of the paper's Rocus: AdaBoost over decision stumps, in numpy alone.

It fits the same model as scikit-learn's `AdaBoostClassifier`, but sorts the rows once instead of
once per stump, which matters when a committee refits it again and again.
"""

from dataclasses import dataclass

import numpy as np

from defectscan.models.committee import Rows
from defectscan.records.arrays import Floats, Ints

MAX_CUTS = 255  # With more rows than this, only evenly spaced ranks are tried as thresholds.
TINY = 1e-10


@dataclass(frozen=True)
class Stump:
    """Adds `below` to the log-odds where a feature is at most `threshold`, else `above`."""

    feature: int
    threshold: float
    below: float
    above: float

    def log_odds(self, X: Floats) -> Floats:
        return np.where(X[:, self.feature] <= self.threshold, self.below, self.above)


@dataclass(frozen=True)
class Stumps:
    stumps: tuple[Stump, ...]

    def log_odds(self, X: Floats) -> Floats:
        return sum((stump.log_odds(X) for stump in self.stumps), np.zeros(len(X)))


@dataclass(frozen=True)
class AdaBoost:
    """A learner for `train_committee`: discrete AdaBoost, with stumps chosen by Gini impurity."""

    rounds: int = 10

    def __call__(self, rows: Rows, _start: Stumps | None = None) -> Stumps:
        cuts = _cuts(rows.X)
        cells = _cells(rows, cuts)
        sign = np.where(rows.positive, 1.0, -1.0)
        weight = rows.weight * np.exp(-sign * rows.offset / 2)
        stumps: list[Stump] = []
        for _ in range(self.rounds):
            weight = weight / weight.sum()
            unit = _best_stump(cuts, cells, weight)
            wrong = unit.log_odds(rows.X) != sign
            error = weight[wrong].sum()
            if error >= 0.5 - TINY:
                break
            odds = (1 - error) / max(error, TINY)
            say = float(np.log(odds))
            stumps.append(Stump(unit.feature, unit.threshold, say * unit.below, say * unit.above))
            if error <= TINY:
                break
            weight = np.where(wrong, weight * odds, weight)
        return Stumps(tuple(stumps))


def _cuts(X: Floats) -> Floats:
    """A row of rising thresholds for each feature."""
    values = np.sort(X.T, axis=1)
    ranks = np.linspace(0, len(X) - 2, min(len(X) - 1, MAX_CUTS)).round().astype(int)
    return np.asarray((values[:, ranks] + values[:, ranks + 1]) / 2)


def _cells(rows: Rows, cuts: Floats) -> Ints:
    """Where each value falls in a flat table of class by feature by interval between cuts."""
    features, intervals = len(cuts), cuts.shape[1] + 1
    interval = np.array([np.searchsorted(*pair) for pair in zip(cuts, rows.X.T, strict=True)])
    line = rows.positive * features + np.arange(features)[:, None]
    return np.asarray(line * intervals + interval).ravel()


def _best_stump(cuts: Floats, cells: Ints, weight: Floats) -> Stump:
    """The purest split, with each side voting +1 or -1 for its heavier class."""
    features, intervals = len(cuts), cuts.shape[1] + 1
    table = np.bincount(cells, np.tile(weight, features), 2 * features * intervals)
    running = table.reshape(2, features, intervals).cumsum(axis=2)
    below, above = running[..., :-1], running[..., -1:] - running[..., :-1]
    impurity = sum(side[0] * side[1] / (side[0] + side[1] + TINY) for side in (below, above))
    feature, cut = np.unravel_index(np.argmin(impurity), cuts.shape)
    votes = [1 if side[1, feature, cut] > side[0, feature, cut] else -1 for side in (below, above)]
    return Stump(int(feature), float(cuts[feature, cut]), *votes)
