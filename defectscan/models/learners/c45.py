"""C4.5 decision trees: growing, pruning and prediction. `c45_splits` chooses the tests."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from statistics import NormalDist

import numpy as np

from defectscan.models.learners.base import Columns
from defectscan.models.learners.c45_splits import Cases, Split, Splitter
from defectscan.models.learners.tabular import TableLearner
from defectscan.records.arrays import Floats, Ints

MAX_DEPTH = 100  # Keeps growing and pickling within Python's recursion limit.
PRUNING_MARGIN = 0.1  # A simpler tree wins unless it is worse by this many estimated errors.


@dataclass
class Node:
    """`counts` is the weight of each class here; `shares`, how it divides among the children."""

    counts: Floats
    split: Split | None = None
    shares: Floats = field(default_factory=lambda: np.ones(0))
    children: list["Node"] = field(default_factory=list)

    @property
    def leaves(self) -> int:
        return sum(child.leaves for child in self.children) or 1


class C45(TableLearner):
    """A C4.5 (release 8) decision tree, with the defaults of Weka's J48.

    J. R. Quinlan, "C4.5: Programs for Machine Learning", 1993. It splits by gain ratio, gives each
    category a branch, sends a row with a missing value down every branch in part, and prunes by
    pessimistic error estimates, raising subtrees. Thresholds lie midway between two values, where
    C4.5 moves them down to a value that occurs.

    Parameters
    ----------
    confidence : the pruning confidence, up to 0.5. Less prunes more.
    min_leaf : at least two branches of a split must get this many rows.
    categorical_features : the columns that hold categories, by position, by name or as a mask.

    Attributes
    ----------
    tree_ : the root `Node`.
    """

    def __init__(
        self,
        *,
        confidence: float = 0.25,
        min_leaf: int = 2,
        categorical_features: Columns | None = None,
    ) -> None:
        self.confidence = confidence
        self.min_leaf = min_leaf
        self.categorical_features = categorical_features

    def _fit(self, X: Floats, y: Ints) -> None:
        self._require("confidence", 1e-6, 0.5)
        self._require("min_leaf", 1, whole=True)
        self._learn_categories(X)
        coded = self._coded(X)
        splitter = Splitter(coded, y, self.numeric_, self.categories_, self.min_leaf)
        everything = Cases(np.arange(len(X)), np.ones(len(X)))
        grown, _ = _grow(splitter, everything, MAX_DEPTH)
        self.tree_, _ = _Pruner(splitter, self.confidence).prune(grown, everything)

    def _predict_proba(self, X: Floats) -> Floats:
        scores = np.zeros((len(X), len(self.classes_)))
        everything = Cases(np.arange(len(X)), np.ones(len(X)))
        for counts, cases in _reached_leaves(self.tree_, self._coded(X), everything):
            scores[cases.rows] += cases.weight[:, None] * (counts / counts.sum())
        return scores

    def _coded(self, X: Floats) -> Floats:
        """X with each category as its branch's number; one never seen counts as missing."""
        coded = X.copy()
        for column, values in self.categories_.items():
            place = np.searchsorted(values, X[:, column])
            seen = np.append(values, np.nan)[place] == X[:, column]
            coded[:, column] = np.where(seen, place, np.nan)
        return coded


def extra_errors(total: float, errors: float, confidence: float) -> float:
    """How far the upper confidence limit on a leaf's errors lies above those that were seen."""
    if errors < 1:
        if_none = total * (1 - math.pow(confidence, 1 / total))
        return if_none + (errors and errors * (extra_errors(total, 1, confidence) - if_none))
    if errors + 0.5 >= total:
        return max(total - errors, 0)
    z = NormalDist().inv_cdf(1 - confidence)
    rate = (errors + 0.5) / total
    spread = z * math.sqrt(rate * (1 - rate) / total + (z / total) ** 2 / 4)
    return total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total) - errors


def _grow(splitter: Splitter, cases: Cases, depth: int) -> tuple[Node, float]:
    """A subtree and its training errors. One that corrects no error becomes a leaf."""
    counts = splitter.counts(cases)
    errors = float(counts.sum() - counts.max())
    split = splitter.best(cases, counts) if errors > 1e-6 and depth else None
    if split is None:
        return Node(counts), errors
    shares, parts = split.divide(splitter.X, cases)
    grown = [_grow(splitter, part, depth - 1) for part in parts]
    remaining = sum(child_errors for _, child_errors in grown)
    if remaining >= errors - 1e-3:
        return Node(counts), errors
    return Node(counts, split, shares, [child for child, _ in grown]), remaining


@dataclass(frozen=True)
class _Pruner:
    splitter: Splitter
    confidence: float

    def prune(self, node: Node, cases: Cases) -> tuple[Node, float]:
        """The best of a leaf, the pruned subtree and its largest branch, and its error estimate."""
        counts = self.splitter.counts(cases)
        as_leaf = self._leaf_errors(counts)
        if node.split is None or not len(cases.rows):
            return Node(counts), as_leaf
        shares, parts = node.split.divide(self.splitter.X, cases)
        pruned = [self.prune(*pair) for pair in zip(node.children, parts, strict=True)]
        as_tree = sum(errors for _, errors in pruned)
        largest, _ = pruned[shares.argmax()]
        as_branch = self._errors(largest, cases) if largest.split else as_leaf
        if as_leaf <= min(as_tree, as_branch) + PRUNING_MARGIN:
            return Node(counts), as_leaf
        if as_branch <= as_tree + PRUNING_MARGIN:
            return self.prune(largest, cases)
        return Node(counts, node.split, shares, [child for child, _ in pruned]), as_tree

    def _errors(self, node: Node, cases: Cases) -> float:
        if node.split is None or not len(cases.rows):
            return self._leaf_errors(self.splitter.counts(cases))
        _, parts = node.split.divide(self.splitter.X, cases)
        return sum(self._errors(*pair) for pair in zip(node.children, parts, strict=True))

    def _leaf_errors(self, counts: Floats) -> float:
        weights = counts.tolist()
        total = float(sum(weights))
        errors = total - float(max(weights))
        return errors + extra_errors(total, errors, self.confidence) if total else 0


def _reached_leaves(node: Node, X: Floats, cases: Cases) -> Iterator[tuple[Floats, Cases]]:
    if node.split is None:
        yield node.counts, cases
        return
    _, parts = node.split.divide(X, cases, node.shares)
    for child, share, part in zip(node.children, node.shares, parts, strict=True):
        if not share:  # No training row took this branch, so its parent answers for it.
            yield node.counts, part
        elif len(part.rows):
            yield from _reached_leaves(child, X, part)
