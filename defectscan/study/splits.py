"""Stratified splits that keep a labelled row of every class, however rare.

scikit-learn's splitters refuse a class with one row, or can leave a class without labels.
"""

from typing import NamedTuple

import numpy as np

from defectscan.models.estimators.semi_supervised import UNLABELLED
from defectscan.records.arrays import Flags, Ints


class Partition(NamedTuple):
    """Rows for training, shuffled, and rows for testing."""

    train: Ints
    test: Ints

    def hidden_labels(self, y: Ints, percent: float) -> Ints:
        """The training rows' labels, with -1 for all but `percent` of each class."""
        labels = y[self.train]
        return np.where(_leading(labels, percent / 100), labels, UNLABELLED)


def holdout(y: Ints, test_share: float, random: np.random.Generator) -> Partition:
    order = random.permutation(len(y))
    tested = _leading(y[order], test_share)
    return Partition(order[~tested], order[tested])


def fold(y: Ints, number: int, folds: int, random: np.random.Generator) -> Partition:
    """One of `folds` parts, which cover each row once if each is drawn with the same seed."""
    order = random.permutation(len(y))
    tested = np.zeros(len(y), dtype=bool)
    tested[np.argsort(y[order], kind="stable")[number::folds]] = True
    return Partition(order[~tested], order[tested])


def _leading(labels: Ints, share: float) -> Flags:
    """The first `share` of each class's rows, and at least one."""
    chosen = np.zeros(len(labels), dtype=bool)
    for label in np.unique(labels):
        rows = np.flatnonzero(labels == label)
        chosen[rows[: max(1, round(share * len(rows)))]] = True
    return chosen
