"""Learning from tables whose columns may hold categories and missing values."""

import numpy as np
from sklearn.base import clone

from defectscan.models.learners.base import Classifier, Columns, Estimator, class_scores
from defectscan.records.arrays import Floats, Ints


class TableLearner(Classifier):
    """A supervised learner that treats the numbers in `categorical_features` as mere names."""

    categorical_features: Columns | None

    def _learn_categories(self, X: Floats) -> None:
        columns = () if self.categorical_features is None else self.categorical_features
        self.categories_ = {
            column: np.unique(X[~np.isnan(X[:, column]), column])
            for column in self._columns(columns, "categorical_features").tolist()
        }
        self.numeric_ = np.array(
            [column for column in range(X.shape[1]) if column not in self.categories_], dtype=int
        )

    def _category_tests(self) -> tuple[Ints, Floats]:
        """A column and a value for each category that was seen."""
        columns = [column for column, values in self.categories_.items() for _ in values]
        return np.array(columns, dtype=int), np.concatenate([[], *self.categories_.values()])


class Encoded(TableLearner):
    """Prepares a table for a learner that measures distances, such as k-NN, an SVM or a network.

    Numbers are scaled to the range 0 to 1 and missing ones take their column's mean. Categories are
    one-hot encoded, such that two different ones lie 1 apart.

    Parameters
    ----------
    estimator : the classifier to fit to the prepared table.
    categorical_features : the columns that hold categories, by position, by name or as a mask.
    """

    def __init__(
        self, estimator: Estimator, *, categorical_features: Columns | None = None
    ) -> None:
        self.estimator = estimator
        self.categorical_features = categorical_features

    def _fit(self, X: Floats, y: Ints) -> None:
        self._learn_categories(X)
        numbers = X[:, self.numeric_]
        self.low_ = np.fmin.reduce(numbers)
        span = np.fmax.reduce(numbers) - self.low_
        # A column that never varied says nothing, whatever it holds later.
        self.span_ = np.where(span > 0, span, np.inf)
        known = np.count_nonzero(~np.isnan(numbers), axis=0)
        self.mean_ = np.nansum((numbers - self.low_) / self.span_, axis=0) / np.maximum(known, 1)
        self.estimator_ = clone(self.estimator).fit(self._encode(X), y)

    def _predict_proba(self, X: Floats) -> Floats:
        return class_scores(self.estimator_, self._encode(X))

    def _encode(self, X: Floats) -> Floats:
        scaled = (X[:, self.numeric_] - self.low_) / self.span_
        columns, values = self._category_tests()
        one_hot = (X[:, columns] == values) / np.sqrt(2)
        # The constant keeps the table from being empty where no column had a value.
        constant = np.zeros((len(X), int(not len(columns) and not len(self.numeric_))))
        return np.hstack([np.where(np.isnan(scaled), self.mean_, scaled), one_hot, constant])
