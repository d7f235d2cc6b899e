"""Tri-training: where two of three learners agree on a row, they teach it to the third."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn import config_context

from defectscan.models.committee import CHANCE_ERROR, affordable_size
from defectscan.models.estimators.semi_supervised import (
    UNLABELLED,
    SemiSupervised,
    majority_vote,
    seeded_clone,
)
from defectscan.models.learners.base import Estimator, Seed, class_scores
from defectscan.records.arrays import Floats, Ints


@dataclass(frozen=True)
class TriTrainingStep:
    """What the other two members offered one member in one round."""

    round: int
    member: int
    error: float  # Their error on the labelled rows that they agree on.
    offered: int  # Unlabelled rows that they agree on; 0 if the error ruled a refit out.
    taken: int  # How many of those it was refitted on; 0 if it was left as it was.


class TriTraining(SemiSupervised):
    """Tri-training, for any number of classes.

    Z.-H. Zhou and M. Li, "Tri-Training: Exploiting Unlabeled Data Using Three Classifiers", IEEE
    TKDE 17(11), 2005. A member is refitted only while its teachers' error times the number of
    pseudo-labels falls, and the pseudo-labels are sub-sampled when that makes it so. Unlike the
    paper, the bootstraps are stratified, so that every member knows every class.

    Parameters
    ----------
    estimator : the base learner; by default, logistic regression on standardised features.
    max_rounds : the most rounds to run. The error condition usually ends them far sooner.
    random_state : seeds the bootstraps, the sub-sampling and the base learners.

    Attributes
    ----------
    estimators_ : the three members, which number classes by their place in `classes_`.
    history_ : a `TriTrainingStep` for each member in each round.
    """

    def __init__(
        self, estimator: Estimator = None, *, max_rounds: int = 40, random_state: Seed = None
    ) -> None:
        self.estimator = estimator
        self.max_rounds = max_rounds
        self.random_state = random_state

    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None:
        self._require("max_rounds", 0, whole=True)
        known = y != UNLABELLED
        data = _Data(X[known], y[known], X[~known])
        learner = self._learner()
        members = [_bagged(seeded_clone(learner, random), data, random) for _ in range(3)]
        self.history_: list[TriTrainingStep] = []
        # The first fits have checked the learners' parameters.
        with config_context(skip_parameter_validation=True):
            for number in range(1, 1 if known.all() else self.max_rounds + 1):
                members = self._run_round(number, members, random)
                if not any(step.taken for step in self.history_[-3:]):
                    break
        self.estimators_ = [member.learner for member in members]

    def _run_round(
        self, number: int, members: list["_Member"], random: np.random.Generator
    ) -> list["_Member"]:
        # All three offers are made before any member changes.
        offers = [
            member.offer(members[index - 1], members[index - 2], random)
            for index, member in enumerate(members)
        ]
        self.history_ += [
            TriTrainingStep(number, index, offer.error, offer.offered, len(offer.rows))
            for index, offer in enumerate(offers)
        ]
        return [member.taught(offer) for member, offer in zip(members, offers, strict=True)]

    def _predict_proba(self, X: Floats) -> Floats:
        return majority_vote([class_scores(member, X) for member in self.estimators_])


@dataclass(frozen=True)
class _Data:
    X: Floats
    y: Ints
    unlabelled: Floats


@dataclass(frozen=True)
class _Offer:
    error: float
    offered: int
    rows: Ints
    labels: Ints


@dataclass
class _Member:
    """A fitted learner and its last refit. Predicting is the slow part, so it happens once."""

    learner: Estimator
    data: _Data
    error: float = CHANCE_ERROR
    size: int = 0

    @cached_property
    def on_labelled(self) -> Ints:
        return np.asarray(self.learner.predict(self.data.X))

    @cached_property
    def on_unlabelled(self) -> Ints:
        return np.asarray(self.learner.predict(self.data.unlabelled))

    def offer(self, first: "_Member", second: "_Member", random: np.random.Generator) -> _Offer:
        agreed = first.on_labelled == second.on_labelled
        wrong = (first.on_labelled != self.data.y)[agreed]
        error = float(wrong.mean()) if len(wrong) else CHANCE_ERROR
        if error >= self.error:
            return _Offer(error, 0, np.arange(0), np.arange(0))
        rows = np.flatnonzero(first.on_unlabelled == second.on_unlabelled)
        # Before its first refit, the paper credits a member with the least size that can grow.
        last_size = self.size or math.floor(error / (self.error - error) + 1)
        size = affordable_size(error, len(rows), self.error, last_size)
        chosen = rows if size == len(rows) else random.choice(rows, size, replace=False)
        return _Offer(error, len(rows), chosen, first.on_unlabelled[chosen])

    def taught(self, offer: _Offer) -> "_Member":
        if not len(offer.rows):
            return self
        X = np.vstack([self.data.X, self.data.unlabelled[offer.rows]])
        self.learner.fit(X, np.concatenate([self.data.y, offer.labels]))
        return _Member(self.learner, self.data, offer.error, len(offer.rows))


def _bagged(learner: Estimator, data: _Data, random: np.random.Generator) -> _Member:
    classes = [np.flatnonzero(data.y == label) for label in range(data.y.max() + 1)]
    bag = np.concatenate([random.choice(rows, len(rows)) for rows in classes])
    return _Member(learner.fit(data.X[bag], data.y[bag]), data)
