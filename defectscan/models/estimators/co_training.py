"""Co-training: two learners, each seeing half of the features, label rows for one another."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn import config_context

from defectscan.models.estimators.semi_supervised import (
    UNLABELLED,
    SemiSupervised,
    seeded_clone,
)
from defectscan.models.learners.base import Columns, Estimator, Seed, class_scores
from defectscan.records.arrays import Flags, Floats, Ints

Views = Sequence[Columns]


@dataclass(frozen=True)
class Adoption:
    """A row of X that one view labelled. `label` is a position in `classes_`."""

    round: int
    view: int
    row: int
    label: int


class CoTraining(SemiSupervised):
    """Co-training, for any number of classes.

    A. Blum and T. Mitchell, "Combining Labeled and Unlabeled Data with Co-Training", COLT 1998.
    Each round, each view labels the rows of a small pool that it is surest of, in proportion to
    the classes' sizes; both learners are refitted and the pool is topped up. Unlike the paper, the
    other view breaks ties in confidence, and the two views' probabilities are averaged, because
    a tree's zeros would wipe out a product.

    Parameters
    ----------
    estimator : the base learner; by default, logistic regression on standardised features.
        If it has `categorical_features`, they are renumbered for each view.
    views : two lists of columns, by position or name; by default, a random halving.
    pool_size : how many unlabelled rows are on offer in a round.
    growth : how many rows each view labels in a round; by default, the number of classes.
    refit_after : the learners are refitted once their rows have grown by this share, and at the
        end. The paper's 0 refits them every round, for about twice the time.
    max_rounds : the most rounds to run.
    random_state : seeds the views, the pool and the base learners.

    Attributes
    ----------
    views_ : the positions of each view's columns.
    estimators_ : each view's learner, which numbers classes by their place in `classes_`.
    history_ : an `Adoption` for each row that was given a label.
    """

    def __init__(
        self,
        estimator: Estimator = None,
        *,
        views: Views | None = None,
        pool_size: int = 75,
        growth: int | None = None,
        refit_after: float = 0.1,
        max_rounds: int = 40,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.views = views
        self.pool_size = pool_size
        self.growth = growth
        self.refit_after = refit_after
        self.max_rounds = max_rounds
        self.random_state = random_state

    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None:
        self._require("pool_size", 1, whole=True)
        self._require("max_rounds", 0, whole=True)
        self._require("refit_after", 0)
        if self.growth is not None:
            self._require("growth", 1, whole=True)
        self.views_ = (
            _halves(X.shape[1], random) if self.views is None else self._given_views(self.views)
        )
        self.estimators_ = [self._view_learner(view, random) for view in self.views_]
        self.history_: list[Adoption] = []
        parts = [X[:, view] for view in self.views_]
        self._refit(parts, y)
        # The first fit has checked the learners' parameters.
        with config_context(skip_parameter_validation=True):
            self._run_rounds(parts, y.copy(), random)

    def _run_rounds(self, parts: list[Floats], y: Ints, random: np.random.Generator) -> None:
        counts = np.bincount(y[y != UNLABELLED])
        pace = counts / counts.sum() * (self.growth or len(counts))
        waiting = random.permutation(np.flatnonzero(y == UNLABELLED))
        fitted = labelled = int(counts.sum())
        for number in range(1, self.max_rounds + 1):
            pool = waiting[: self.pool_size]
            if not len(pool):
                break
            # Rounding the running total keeps even a rare class in proportion.
            quotas = (np.round(number * pace) - np.round((number - 1) * pace)).astype(int)
            adopted = self._adopt(number, [part[pool] for part in parts], pool, quotas, y)
            # A pool with nothing to offer goes to the back of the queue.
            waiting = waiting[y[waiting] == UNLABELLED] if adopted else np.roll(waiting, -len(pool))
            labelled += adopted
            if labelled > fitted * (1 + self.refit_after):
                self._refit(parts, y)
                fitted = labelled
        if labelled > fitted:
            self._refit(parts, y)

    def _adopt(self, number: int, parts: list[Floats], pool: Ints, quotas: Ints, y: Ints) -> int:
        """Write each view's choices from the pool into `y`, and return how many there were."""
        before = len(self.history_)
        first, second = map(class_scores, self.estimators_, parts)
        for view, (own, other) in enumerate([(first, second), (second, first)]):
            for place, label in _surest(own, other, y[pool] == UNLABELLED, quotas):
                y[pool[place]] = label
                self.history_.append(Adoption(number, view, int(pool[place]), label))
        return len(self.history_) - before

    def _refit(self, parts: list[Floats], y: Ints) -> None:
        known = y != UNLABELLED
        for learner, part in zip(self.estimators_, parts, strict=True):
            learner.fit(part[known], y[known])

    def _given_views(self, given: Views) -> list[Ints]:
        views = [self._columns(view, "each view") for view in given]
        if len(views) != 2 or not all(len(view) for view in views):
            raise ValueError(f"views must be two lists of columns, not {self.views!r}.")
        return views

    def _view_learner(self, view: Ints, random: np.random.Generator) -> Estimator:
        learner = seeded_clone(self._learner(), random)
        categorical = getattr(learner, "categorical_features", None)
        if categorical is not None and not isinstance(categorical, str):
            mask = np.isin(view, self._columns(categorical, "categorical_features"))
            learner.set_params(categorical_features=mask)
        return learner

    def _predict_proba(self, X: Floats) -> Floats:
        pairs = zip(self.estimators_, self.views_, strict=True)
        return np.asarray(np.mean([class_scores(each, X[:, view]) for each, view in pairs], axis=0))


def _halves(features: int, random: np.random.Generator) -> list[Ints]:
    """Two random halves of the columns. A lone column serves as both."""
    order = random.permutation(max(features, 2)) % features
    return [np.sort(half) for half in np.array_split(order, 2)]


def _surest(own: Floats, other: Floats, free: Flags, quotas: Ints) -> list[tuple[int, int]]:
    """Up to each class's quota of the free rows that a view gives that class, with the class."""
    labels = own.argmax(axis=1)
    places = np.arange(len(own))
    order = np.lexsort((-other[places, labels], -own[places, labels]))
    order = order[free[order]]
    return [
        (place, label)
        for label, quota in enumerate(quotas)
        for place in order[labels[order] == label][:quota].tolist()
    ]
