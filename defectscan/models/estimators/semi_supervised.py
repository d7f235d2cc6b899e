"""What the semi-supervised estimators share: unlabelled rows, base learners and voting."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn import config_context
from sklearn.base import BaseEstimator, clone, is_classifier
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import accuracy_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_random_state, get_tags
from sklearn.utils.validation import column_or_1d

from defectscan.models.learners.base import Classifier, Estimator, Seed
from defectscan.records.arrays import Flags, Floats, Ints

UNLABELLED = -1
SEED_LIMIT = 2**31 - 1


class SemiSupervised(Classifier):
    """A classifier that reads -1 in `y` as unlabelled and teaches copies of `estimator`."""

    estimator: Estimator
    random_state: Seed

    def score(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> float:
        """Accuracy on the labelled rows, so that `GridSearchCV` can be given unlabelled ones."""
        labels = column_or_1d(y)
        known = ~_is_unlabelled(labels)
        if not known.any():
            raise ValueError("There is nothing to score: every row of y is -1, so unlabelled.")
        weight = None if sample_weight is None else np.asarray(sample_weight)[known]
        predicted = self.predict(X)[known]
        return float(accuracy_score(_natural(labels[known]), predicted, sample_weight=weight))

    def _number_classes(self, y: NDArray[Any]) -> Ints:
        known = ~_is_unlabelled(y)
        numbers = np.full(len(y), UNLABELLED)
        if known.any():
            numbers[known] = super()._number_classes(_natural(y[known]))
        if numbers.max() < 1:
            found = "only one class" if known.any() else "no labelled row"
            raise ValueError(
                f"{type(self).__name__} needs labelled rows of at least two classes, but y has "
                f"{found}. -1 marks a row as unlabelled, so it cannot name a class."
            )
        return numbers

    def _fit(self, X: Floats, y: Ints) -> None:
        self.fill_values_ = None if self._passes_missing_on() else _medians(X)
        seed = check_random_state(self.random_state).randint(SEED_LIMIT)
        # X was checked on the way in, and members are fitted dozens of times.
        with config_context(assume_finite=True):
            self._train(self._filled(X), y, np.random.default_rng(seed))

    def _checked(self, X: ArrayLike) -> Floats:
        return self._filled(super()._checked(X))

    def _filled(self, X: Floats) -> Floats:
        missing = np.isnan(X)
        if self.fill_values_ is None or not missing.any():
            return X
        return np.where(missing, self.fill_values_, X)

    def _learner(self) -> Estimator:
        if self.estimator is None:
            return make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000))
        if not (isinstance(self.estimator, BaseEstimator) and is_classifier(self.estimator)):
            raise ValueError(
                f"{type(self).__name__}: estimator must be a scikit-learn classifier, "
                f"not {self.estimator!r}."
            )
        return self.estimator

    def _passes_missing_on(self) -> bool:
        learner = self._learner()
        has_imputer = any(name.endswith("__missing_values") for name in learner.get_params())
        return has_imputer or bool(get_tags(learner).input_tags.allow_nan)

    @abstractmethod
    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None: ...


def seeded_clone(learner: Estimator, random: np.random.Generator) -> Estimator:
    """An unfitted copy whose every `random_state`, however deeply nested, is drawn afresh."""
    names = [name for name in learner.get_params() if name.split("__")[-1] == "random_state"]
    return clone(learner).set_params(**{name: int(random.integers(SEED_LIMIT)) for name in names})


def majority_vote(scores: Sequence[Floats]) -> Floats:
    """Each class's share of the votes, where the voters' mean score counts as one more, split vote.

    That extra vote breaks ties and ranks rows finely, but is too small to overturn a majority.
    """
    stacked = np.array(scores)
    votes = (stacked.argmax(axis=2)[..., None] == np.arange(stacked.shape[2])).sum(axis=0)
    return np.asarray((votes + stacked.mean(axis=0)) / (len(stacked) + 1))


def _is_unlabelled(y: NDArray[Any]) -> Flags:
    # Beside text labels, numpy and pandas turn -1 into text as well.
    return np.asarray((y == UNLABELLED) | (y == str(UNLABELLED)))


def _natural(labels: NDArray[Any]) -> NDArray[Any]:
    """Numbers and booleans that an object array held beside -1, in their own type."""
    is_boxed = labels.dtype == object and not any(isinstance(label, str) for label in labels)
    return np.array(labels.tolist()) if is_boxed else labels


def _medians(X: Floats) -> Floats:
    """Each column's lower median, which is a value that occurs; 0 for a column with no values."""
    known = np.count_nonzero(~np.isnan(X), axis=0)
    middle: Floats = np.sort(X, axis=0)[(known - 1) // 2, np.arange(X.shape[1])]
    return np.nan_to_num(middle)
