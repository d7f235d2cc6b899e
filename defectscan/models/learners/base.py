"""What every estimator here shares: checking input once, and scikit-learn's conventions."""

from abc import ABCMeta, abstractmethod
from collections.abc import Sequence
from numbers import Integral, Real
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.extmath import softmax
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, validate_data

from defectscan.records.arrays import Floats, Ints

# scikit-learn publishes no types, and any object with its methods will do.
Estimator = Any
Columns = Sequence[int] | Sequence[str] | NDArray[Any]
Seed = int | np.random.RandomState | None

MARGIN_SCALE = 3.0  # Makes a row on the edge of an SVM's margin 95% sure.


class Classifier(ClassifierMixin, BaseEstimator, metaclass=ABCMeta):  # type: ignore[misc]
    """Subclasses see a float matrix, with NaN for missing values, and classes numbered from 0."""

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        features, labels = validate_data(
            self, X, y, dtype=np.float64, ensure_all_finite="allow-nan"
        )
        self._fit(features, self._number_classes(labels))
        return self

    def predict_proba(self, X: ArrayLike) -> Floats:
        """A column for each of `classes_`. The largest in a row is what `predict` returns."""
        return self._predict_proba(self._checked(X))

    def predict(self, X: ArrayLike) -> NDArray[Any]:
        best = self.predict_proba(X).argmax(axis=1)
        return np.asarray(self.classes_[best])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _checked(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "classes_")
        return np.asarray(
            validate_data(self, X, reset=False, dtype=np.float64, ensure_all_finite="allow-nan")
        )

    def _number_classes(self, y: NDArray[Any]) -> Ints:
        check_classification_targets(y)
        self.classes_, numbers = np.unique(y, return_inverse=True)
        return np.asarray(numbers)

    def _require(self, name: str, low: float, high: float = np.inf, *, whole: bool = False) -> None:
        value = getattr(self, name)
        if not (isinstance(value, Integral if whole else Real) and low <= float(value) <= high):
            kind = "a whole number" if whole else "a number"
            span = f"of at least {low}" if high == np.inf else f"from {low} to {high}"
            raise ValueError(f"{type(self).__name__}: {name} must be {kind} {span}, not {value!r}.")

    def _columns(self, columns: Columns, parameter: str) -> Ints:
        """Positions of columns that were given by position, by name or as a mask."""
        given, every = np.asarray(columns), np.arange(self.n_features_in_)
        if given.dtype == bool and given.shape == every.shape:
            return np.flatnonzero(given)
        known = {name: index for index, name in enumerate(getattr(self, "feature_names_in_", ()))}
        known |= {index: index for index in every.tolist()}
        if given.ndim != 1 or given.dtype == bool or not known.keys() >= set(given.tolist()):
            raise ValueError(
                f"{type(self).__name__}: {parameter} must list columns of X, by position "
                f"(0 to {len(every) - 1}) or by a DataFrame's names, not {columns!r}."
            )
        return np.array([known[column] for column in given.tolist()], dtype=np.intp)

    @abstractmethod
    def _fit(self, X: Floats, y: Ints) -> None: ...

    @abstractmethod
    def _predict_proba(self, X: Floats) -> Floats: ...


def class_scores(learner: Estimator, X: Floats) -> Floats:
    """A learner's probabilities or, if it has none, shares that rank its margins or votes alike."""
    if hasattr(learner, "predict_proba"):
        return np.asarray(learner.predict_proba(X))
    if not hasattr(learner, "decision_function"):
        return np.asarray(learner.predict(X)[:, None] == learner.classes_, dtype=float)
    margins = learner.decision_function(X)
    if margins.ndim == 1:
        margins = np.column_stack([np.zeros_like(margins), margins])
    return np.asarray(softmax(MARGIN_SCALE * margins))
