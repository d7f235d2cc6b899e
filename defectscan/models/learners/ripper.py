"""The RIPPER classifier: an ordered list of rules. `ripper_rules` learns those of one class."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from sklearn.utils import check_random_state

from defectscan.models.learners.base import Columns, Seed
from defectscan.models.learners.ripper_rules import RuleLearner, Test
from defectscan.models.learners.tabular import TableLearner
from defectscan.records.arrays import Flags, Floats, Ints

_COMPARE: dict[str, Callable[[Floats, float], Flags]] = {
    "<=": np.less_equal,
    ">=": np.greater_equal,
    "==": np.equal,
}


@dataclass(frozen=True)
class Condition:
    feature: int
    operator: Literal["<=", ">=", "=="]
    value: float


@dataclass(frozen=True)
class Rule:
    """`counts` holds the training rows of each class that this was the first rule to cover."""

    conditions: tuple[Condition, ...]
    counts: Ints


class Ripper(TableLearner):
    """RIPPER rule induction for any number of classes, with the defaults of Weka's JRip.

    W. W. Cohen, "Fast Effective Rule Induction", ICML 1995. Classes get their rules from the rarest
    up, and the commonest is the default. A missing value satisfies no condition. The first rule
    that covers a row answers with the classes of the training rows that it covered.

    Parameters
    ----------
    folds : one part in this many is held back to prune each rule.
    min_covered : a condition must leave a rule at least this many rows of its class.
    optimisations : how many times each rule is weighed against a replacement and a revision.
    categorical_features : the columns that hold categories, by position, by name or as a mask.
    random_state : seeds the division into rows for growing and for pruning.

    Attributes
    ----------
    rules_ : the `Rule`s in order. The last has no conditions.
    """

    def __init__(
        self,
        *,
        folds: int = 3,
        min_covered: int = 2,
        optimisations: int = 2,
        categorical_features: Columns | None = None,
        random_state: Seed = None,
    ) -> None:
        self.folds = folds
        self.min_covered = min_covered
        self.optimisations = optimisations
        self.categorical_features = categorical_features
        self.random_state = random_state

    def _fit(self, X: Floats, y: Ints) -> None:
        self._require("folds", 2, whole=True)
        self._require("min_covered", 1, whole=True)
        self._require("optimisations", 0, whole=True)
        self._learn_categories(X)
        random = check_random_state(self.random_state)
        columns, sizes = self._as_upper_bounds(X), np.bincount(y)
        left = np.ones(len(X), dtype=bool)
        self.rules_: list[Rule] = []
        for label in np.argsort(sizes, kind="stable")[:-1]:
            learner = RuleLearner(
                columns[:, left], y[left] == label, self.folds, self.min_covered, random
            )
            for tests in learner.learn(self.optimisations):
                conditions = tuple(self._condition(test) for test in tests)
                covered = left & _covers(conditions, X)
                if covered.any():
                    counts = np.bincount(y[covered], minlength=len(sizes))
                    self.rules_.append(Rule(conditions, counts))
                    left &= ~covered
        counts = np.bincount(y[left], minlength=len(sizes))
        self.rules_.append(Rule((), counts if left.any() else sizes))

    def _predict_proba(self, X: Floats) -> Floats:
        scores = np.empty((len(X), len(self.classes_)))
        for rule in reversed(self.rules_):
            scores[_covers(rule.conditions, X)] = rule.counts / rule.counts.sum()
        return scores

    def _as_upper_bounds(self, X: Floats) -> Floats:
        """Columns on which every condition reads "at most", so that one search finds them all.

        A number appears as it is and negated; a category, as 0 where it holds and NaN elsewhere.
        """
        columns, values = self._category_tests()
        numbers = X[:, self.numeric_].T
        return np.vstack([numbers, -numbers, np.where(X[:, columns] == values, 0, np.nan).T])

    def _condition(self, test: Test) -> Condition:
        numbers = len(self.numeric_)
        if test.column < numbers:
            return Condition(int(self.numeric_[test.column]), "<=", test.bound)
        if test.column < 2 * numbers:
            return Condition(int(self.numeric_[test.column - numbers]), ">=", -test.bound)
        columns, values = self._category_tests()
        place = test.column - 2 * numbers
        return Condition(int(columns[place]), "==", float(values[place]))


def _covers(conditions: tuple[Condition, ...], X: Floats) -> Flags:
    covered = np.ones(len(X), dtype=bool)
    for condition in conditions:
        covered &= _COMPARE[condition.operator](X[:, condition.feature], condition.value)
    return covered
