"""Self-training: scikit-learn's own, behind the conventions of the other estimators."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.semi_supervised import SelfTrainingClassifier

from defectscan.models.estimators.semi_supervised import (
    UNLABELLED,
    SemiSupervised,
    seeded_clone,
)
from defectscan.models.learners.base import Estimator, Seed, class_scores
from defectscan.records.arrays import Floats, Ints


class SelfTraining(SemiSupervised):
    """A learner adopts its own confident predictions, round after round.

    The rounds are `sklearn.semi_supervised.SelfTrainingClassifier`'s. This class adds a default
    learner, `random_state`, missing values and learners without `predict_proba`.

    Parameters
    ----------
    estimator : the base learner; by default, logistic regression on standardised features.
    threshold : a prediction is adopted when its probability is above this.
    max_rounds : the most rounds to run.
    random_state : seeds the base learner.

    Attributes
    ----------
    estimator_ : the final learner, which numbers classes by their place in `classes_`.
    labelled_in_round_ : for each row, 0 if it came labelled, else its round, or -1 for never.
    """

    def __init__(
        self,
        estimator: Estimator = None,
        *,
        threshold: float = 0.95,
        max_rounds: int = 40,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.threshold = threshold
        self.max_rounds = max_rounds
        self.random_state = random_state

    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None:
        self._require("threshold", 0, 1)
        self._require("max_rounds", 0, whole=True)
        learner = seeded_clone(self._learner(), random)
        if UNLABELLED not in y:
            self.estimator_ = learner.fit(X, y)
            self.labelled_in_round_ = np.zeros_like(y)
            return
        rounds = SelfTrainingClassifier(
            _Scored(learner), threshold=self.threshold, max_iter=self.max_rounds
        ).fit(X, y)
        self.estimator_ = rounds.estimator_.learner
        self.labelled_in_round_ = rounds.labeled_iter_

    def _predict_proba(self, X: Floats) -> Floats:
        return class_scores(self.estimator_, X)


class _Scored(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Gives any learner the `predict_proba` that scikit-learn's rounds call."""

    def __init__(self, learner: Estimator) -> None:
        self.learner = learner

    def fit(self, X: Floats, y: Ints) -> Self:
        self.classes_ = self.learner.fit(X, y).classes_
        return self

    def predict_proba(self, X: Floats) -> Floats:
        return class_scores(self.learner, X)
