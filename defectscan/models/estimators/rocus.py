"""Rocus as a scikit-learn classifier. The algorithm itself is in `committee`."""

from dataclasses import dataclass
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils import Tags
from sklearn.utils.validation import has_fit_parameter

from defectscan.models.committee import Hyperparameters, Learner, Rows, train_committee
from defectscan.models.estimators.semi_supervised import (
    SEED_LIMIT,
    UNLABELLED,
    SemiSupervised,
    majority_vote,
    seeded_clone,
)
from defectscan.models.learners.base import Estimator, Seed, class_scores
from defectscan.models.learners.stumps import AdaBoost
from defectscan.models.ridge import Linear, Ridge, probability, recentre
from defectscan.records.arrays import Flags, Floats, Ints

MEMBERS: dict[str, Learner[Any]] = {"ridge": Ridge(penalty=15), "adaboost": AdaBoost(rounds=10)}
OUTLIER_LIMIT = 4  # In standard deviations.


class Rocus(SemiSupervised):
    """A random committee that teaches itself from unlabelled rows, for two unequal classes.

    Y. Jiang, M. Li and Z.-H. Zhou, "Software Defect Detection with ROCUS", J. Comput. Sci.
    Technol. 26(2), 2011. The defaults are tuned for code metrics; `Rocus.paper()` is the paper's
    setting. `defectscan.models.committee` lists where the algorithm is inferred or departs.

    The default members weigh both classes equally, so that `predict` finds the rare one, and so
    `predict_proba` overstates its chance. `calibrated_proba` corrects that.

    Parameters
    ----------
    estimator : "ridge" (class-balanced ridge-logistic regression), "adaboost" (ten stumps), or any
        scikit-learn classifier.
    n_estimators : the size of the committee.
    threshold : more than this share of a member's teachers must agree on a row.
    ratio : the least number of minority pseudo-labels for each majority one; 0 keeps them all.
    projection : random directions per feature for each member; None keeps the features.
    pseudo_weight : the weight of a pseudo-labelled row, where a labelled one has 1.
    max_rounds : the most rounds to run; 0 learns from the labelled rows alone.
    rescale : take signed logarithms of the features, standardise them and rein in outliers.
    voting : "soft" averages the members' probabilities; "hard" follows their majority.
    random_state : seeds the bootstraps, the projections, the sampling and the members.

    Attributes
    ----------
    committee_ : the members and their projections.
    history_ : a `RocusStep` for each member in each round.

    Examples
    --------
    >>> X = [[10], [12], [15], [300], [11], [280]]
    >>> Rocus(random_state=0).fit(X, [0, 0, 0, 1, -1, -1]).predict([[9], [320]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        estimator: Estimator = "ridge",
        *,
        n_estimators: int = 24,
        threshold: float = 0.75,
        ratio: float = 1.0,
        projection: float | None = 1.0,
        pseudo_weight: float = 0.1,
        max_rounds: int = 20,
        rescale: bool = True,
        voting: Literal["soft", "hard"] = "soft",
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.n_estimators = n_estimators
        self.threshold = threshold
        self.ratio = ratio
        self.projection = projection
        self.pseudo_weight = pseudo_weight
        self.max_rounds = max_rounds
        self.rescale = rescale
        self.voting = voting
        self.random_state = random_state

    @classmethod
    def paper(cls, **changes: Any) -> Self:
        """Six AdaBoost members, each on 2d/3 random projections of the features as they come."""
        model = cls(
            "adaboost",
            n_estimators=6,
            projection=2 / 3,
            pseudo_weight=1.0,
            rescale=False,
            voting="hard",
        )
        model.set_params(**changes)
        return model

    def calibrated_proba(self, X: ArrayLike) -> Floats:
        """`predict_proba` with the odds scaled so that the labelled rows average their true share.

        The order of rows is the same, but `predict` need not pick the larger column.
        """
        chance = probability(_log_odds(self.predict_proba(X)) + self.calibration_shift_)
        return np.column_stack([1 - chance, chance])

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        return tags

    def _passes_missing_on(self) -> bool:
        return False  # One missing value would spread to every projected feature.

    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None:
        if len(self.classes_) > 2:
            raise ValueError(
                f"Only binary classification is supported. y has {len(self.classes_)} classes; "
                "CSTVoting, CoTraining, SelfTraining and TriTraining take any number."
            )
        hyper, learner = self._hyperparameters(random), self._member_learner(random)
        self.scale_ = LogScale.of(X) if self.rescale else None
        known, scaled = y != UNLABELLED, self._scaled(X)
        positive = y[known] == 1
        self.committee_ = train_committee(scaled[known], positive, scaled[~known], learner, hyper)
        self.history_ = self.committee_.steps
        self.calibration_shift_ = _shift_to_share(self._predict_proba(X[known]), positive)

    def _hyperparameters(self, random: np.random.Generator) -> Hyperparameters:
        self._require("n_estimators", 2, whole=True)
        self._require("threshold", 0, 1)
        self._require("ratio", 0)
        self._require("pseudo_weight", 0)
        self._require("max_rounds", 0, whole=True)
        if self.projection is not None:
            self._require("projection", 0)
        if self.voting not in ("soft", "hard"):
            raise ValueError(f'Rocus: voting must be "soft" or "hard", not {self.voting!r}.')
        return Hyperparameters(
            size=self.n_estimators,
            threshold=self.threshold,
            ratio=self.ratio,
            projection=self.projection,
            max_rounds=self.max_rounds,
            pseudo_weight=self.pseudo_weight,
            seed=int(random.integers(SEED_LIMIT)),
        )

    def _member_learner(self, random: np.random.Generator) -> Learner[Any]:
        if not isinstance(self.estimator, str):
            template = self._learner()
            return lambda rows, _: _Wrapped.fitted(seeded_clone(template, random), rows, random)
        if self.estimator not in MEMBERS:
            raise ValueError(
                'Rocus: estimator must be "ridge", "adaboost" or a scikit-learn classifier, '
                f"not {self.estimator!r}."
            )
        return MEMBERS[self.estimator]

    def _scaled(self, X: Floats) -> Floats:
        return X if self.scale_ is None else self.scale_(X)

    def _predict_proba(self, X: Floats) -> Floats:
        chances = probability(self.committee_.log_odds(self._scaled(X)))
        scores = [np.column_stack([1 - chance, chance]) for chance in chances]
        return majority_vote(scores) if self.voting == "hard" else np.mean(scores, axis=0)


@dataclass(frozen=True)
class LogScale:
    """Brings counts that span orders of magnitude to a common scale, keeping their order."""

    centre: Floats
    spread: Floats

    @classmethod
    def of(cls, X: Floats) -> Self:
        logs = _signed_log(X)
        # A column that never varied says nothing, whatever it holds later.
        return cls(logs.mean(axis=0), np.where(np.ptp(logs, axis=0), logs.std(axis=0), np.inf))

    def __call__(self, X: Floats) -> Floats:
        standard = (_signed_log(X) - self.centre) / self.spread
        return np.asarray(OUTLIER_LIMIT * np.tanh(standard / OUTLIER_LIMIT))


@dataclass(frozen=True)
class _Wrapped:
    """A scikit-learn classifier as a member of the committee."""

    classifier: Estimator

    @classmethod
    def fitted(cls, classifier: Estimator, rows: Rows, random: np.random.Generator) -> Self:
        y = rows.positive.astype(int)
        if has_fit_parameter(classifier, "sample_weight"):
            return cls(classifier.fit(rows.X, y, sample_weight=rows.weight))
        copies = (rows.weight + random.random(len(y))).astype(int)
        return cls(classifier.fit(rows.X.repeat(copies, axis=0), y.repeat(copies)))

    def log_odds(self, X: Floats) -> Floats:
        return _log_odds(class_scores(self.classifier, X))


def _signed_log(X: Floats) -> Floats:
    return np.asarray(np.sign(X) * np.log1p(np.abs(X)))


def _log_odds(scores: Floats) -> Floats:
    logs = np.log(np.maximum(scores, 1e-12))
    return np.asarray(logs[:, 1] - logs[:, 0])


def _shift_to_share(scores: Floats, positive: Flags) -> float:
    rows = Rows(scores[:, :0], positive, np.ones(len(scores)), _log_odds(scores))
    return recentre(Linear(np.zeros(0), 0), rows).intercept
