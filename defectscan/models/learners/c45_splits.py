"""C4.5's choice of a test, worked out for all features of a node at once.

Entropies are kept as totals (weight times nats), so that those of branches simply add up.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from defectscan.records.arrays import Floats, Ints

TOLERANCE = 1e-6


class Cases(NamedTuple):
    """The rows at a node. A row's weight is below 1 once a missing value has divided it."""

    rows: Ints
    weight: Floats


class Split(NamedTuple):
    """Two branches about a `threshold` or, without one, a branch for each category."""

    feature: int
    branches: int
    threshold: float | None

    def divide(
        self, X: Floats, cases: Cases, shares: Floats | None = None
    ) -> tuple[Floats, list[Cases]]:
        """Each branch's share of the rows that have a value, and its cases."""
        rows, weight = cases
        values = X[rows, self.feature]
        known = ~np.isnan(values)
        branch = values if self.threshold is None else values > self.threshold
        takers = [known & (branch == number) for number in range(self.branches)]
        if shares is None:
            totals = np.array([weight @ taken for taken in takers])
            shares = totals / totals.sum() if totals.any() else totals + 1 / self.branches
        if known.all():
            return shares, [Cases(rows[taken], weight[taken]) for taken in takers]
        portions = [
            weight * np.where(known, taken, share)
            for taken, share in zip(takers, shares, strict=True)
        ]
        return shares, [Cases(rows[portion > 0], portion[portion > 0]) for portion in portions]


class _Candidates(NamedTuple):
    """The best test on each of several features. One that is not allowed has a gain of -inf."""

    gain: Floats
    sizes: Floats  # Feature by branch: the weight of rows with a value.
    thresholds: Floats


class Splitter:
    """Finds tests on one training set, whose categories are numbered from 0."""

    def __init__(
        self,
        X: Floats,
        y: Ints,
        numeric: Ints,
        categories: Mapping[int, Floats],
        min_leaf: int,
    ) -> None:
        self.X = X
        self.y = y
        self.classes = int(y.max()) + 1
        self.min_leaf = min_leaf
        self.branches = {column: len(values) for column, values in categories.items()}
        self.features = [*numeric.tolist(), *categories]
        self.numbers = np.ascontiguousarray(X[:, numeric].T)
        # A missing category is counted in one more branch, which is then left out.
        self.widest = max(self.branches.values(), default=0)
        self.codes = np.nan_to_num(X[:, list(categories)].T, nan=self.widest).astype(int)

    def counts(self, cases: Cases) -> Floats:
        return np.asarray(np.bincount(self.y[cases.rows], cases.weight, self.classes), dtype=float)

    def best(self, cases: Cases, counts: Floats) -> Split | None:
        """The test with the best gain ratio among those with at least the mean gain."""
        total = float(counts.sum())
        if total < 2 * self.min_leaf or len(cases.rows) < 2:
            return None
        found = [self._numeric(cases, counts)] if len(self.numbers) else []
        found += [self._categorical(cases)] if len(self.codes) else []
        gain = np.concatenate([each.gain for each in found])
        if gain.max() <= TOLERANCE:
            return None
        information = np.concatenate([_split_information(each.sizes, total) for each in found])
        # The slack is Quinlan's thousandth of a bit for each row.
        good = gain >= gain[np.isfinite(gain)].mean() - 1e-3 * np.log(2) * total
        place = int(np.argmax(np.where(good, gain, 0) / np.maximum(information, TOLERANCE)))
        feature = self.features[place]
        if feature in self.branches:
            return Split(feature, self.branches[feature], None)
        return Split(feature, 2, float(found[0].thresholds[place]))

    def _numeric(self, cases: Cases, counts: Floats) -> _Candidates:
        each = np.arange(len(self.numbers))
        values = self.numbers[:, cases.rows]
        order = values.argsort(axis=1)
        values = values[each[:, None], order]
        weight = cases.weight[order] * ~np.isnan(values)
        labels = self.y[cases.rows][order]

        running = weight.cumsum(axis=1)
        known, below = running[:, -1:], running[:, :-1]
        before, after = _x_log_x(known), _x_log_x(below) + _x_log_x(known - below)
        # A class at a time, so that memory does not grow with their number.
        for label in np.flatnonzero(counts):
            part = (weight * (labels == label)).cumsum(axis=1)
            before -= _x_log_x(part[:, -1:])
            after -= _x_log_x(part[:, :-1]) + _x_log_x(part[:, -1:] - part[:, :-1])

        least = np.maximum(np.minimum(0.1 * known / self.classes, 25), self.min_leaf) - TOLERANCE
        allowed = (values[:, :-1] < values[:, 1:]) & (below >= least) & (known - below >= least)
        gains = np.where(allowed, before - after, -np.inf)
        cut = gains.argmax(axis=1)
        # Release 8 charges a test for naming one threshold out of many.
        gain = gains[each, cut] - np.log(np.maximum(allowed.sum(axis=1), 1))
        low, high, size = values[each, cut], values[each, cut + 1], below[each, cut]
        middle = low / 2 + high / 2
        return _Candidates(
            np.where(gain > TOLERANCE, gain, -np.inf),
            np.column_stack([size, known[:, 0] - size]),
            np.where(middle < high, middle, low),
        )

    def _categorical(self, cases: Cases) -> _Candidates:
        shape = features, branches, classes = len(self.codes), self.widest + 1, self.classes
        line = np.arange(features)[:, None] * branches + self.codes[:, cases.rows]
        cells = (line * classes + self.y[cases.rows]).ravel()
        flat = np.bincount(cells, np.tile(cases.weight, features), features * branches * classes)
        table = np.asarray(flat, dtype=float).reshape(shape)[:, :-1]
        sizes = table.sum(axis=2)
        gain = _entropy(table.sum(axis=1)) - _entropy(table).sum(axis=1)
        allowed = (sizes >= self.min_leaf - TOLERANCE).sum(axis=1) >= 2
        return _Candidates(np.where(allowed, gain, -np.inf), sizes, np.zeros(features))


def _split_information(sizes: Floats, total: float) -> Floats:
    """The entropy of the branches' sizes, with missing values as one more branch."""
    return _entropy(np.column_stack([sizes, total - sizes.sum(axis=1)]))


def _entropy(counts: Floats) -> Floats:
    return np.asarray(_x_log_x(counts.sum(axis=-1)) - _x_log_x(counts).sum(axis=-1))


def _x_log_x(x: Floats) -> Floats:
    return np.asarray(x * np.log(np.maximum(x, 1e-300)))
