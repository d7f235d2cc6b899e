"""Rocus in numpy alone, for any kind of member.

Y. Jiang, M. Li and Z.-H. Zhou, "Software Defect Detection with ROCUS", J. Comput. Sci. Technol.
26(2), 2011. The refit condition is inferred from the same authors' Tri-training. Bootstraps are
stratified, so that no member misses the rare class, and a member keeps its projection for life.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Generic, Protocol, TypeVar

import numpy as np

from defectscan.records.arrays import Flags, Floats, Ints

CHANCE_ERROR = 0.5


@dataclass(frozen=True)
class Rows:
    """Labelled rows. `offset` is a prior's log-odds for each, which a member corrects."""

    X: Floats
    positive: Flags
    weight: Floats
    offset: Floats


class Member(Protocol):
    def log_odds(self, X: Floats) -> Floats:
        """Log-odds of the positive class, before any offset is added."""


M = TypeVar("M", bound=Member)

# Fits a member to projected rows. The second argument is the member it replaces, to start from.
Learner = Callable[[Rows, M | None], M]


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    """The committee's settings. The first four defaults are the paper's."""

    size: int = 6
    threshold: float = 0.75  # More than this share of the teachers must agree on a row.
    ratio: float = 1.0  # The least number of minority pseudo-labels for each majority one.
    projection: float | None = 2 / 3  # Random directions per feature; None keeps the features.
    max_rounds: int = 20
    pseudo_weight: float = 1.0
    cutoff: float = 0.0  # A member votes positive above these log-odds, offset included.
    seed: int = 0


@dataclass(frozen=True)
class RocusStep:
    """What the rest of the committee offered one member in one round."""

    round: int
    member: int
    error: float  # The teachers' error on the labelled rows that they agree on.
    confident: int  # Unlabelled rows that they agree on.
    minority: int  # Pseudo-labels of each class that were left after sampling.
    majority: int
    refitted: bool


@dataclass(frozen=True)
class Committee(Generic[M]):
    """Fitted members, the features-by-directions matrix that each looks through, and the log."""

    members: tuple[M, ...]
    projections: tuple[Floats | None, ...]
    steps: tuple[RocusStep, ...]

    def log_odds(self, X: Floats) -> Floats:
        """A row for each member, without offsets."""
        pairs = zip(self.members, self.projections, strict=True)
        return np.array([member.log_odds(_project(X, onto)) for member, onto in pairs])


def train_committee(
    X: Floats,
    y: Flags,
    unlabelled: Floats,
    learner: Learner[M],
    hyper: Hyperparameters,
    *,
    weight: Floats | None = None,
    offset: Floats | None = None,
    unlabelled_offset: Floats | None = None,
) -> Committee[M]:
    """Run Rocus on labelled rows `X`, with `y` true for the positive class, and `unlabelled` rows.

    Either set may be empty. Features in float32 stay so, which is about twice as fast.
    """
    labelled = Rows(
        X,
        np.asarray(y, dtype=bool),
        np.ones(len(X)) if weight is None else weight,
        np.zeros(len(X)) if offset is None else offset,
    )
    if unlabelled_offset is None:
        unlabelled_offset = np.zeros(len(unlabelled))
    return _Training(labelled, unlabelled, unlabelled_offset, learner, hyper).run()


def affordable_size(error: float, size: int, last_error: float, last_size: int) -> int:
    """How many of `size` pseudo-labels a member may learn from; 0 means that it must not refit.

    The condition is error / last_error < last_size / size < 1: more pseudo-labels than last time,
    yet fewer wrong ones expected. A first refit has no size to compare with, and takes them all.
    """
    if error >= last_error:
        return 0
    if last_size and error:
        size = min(size, math.ceil(last_error * last_size / error) - 1)
    return size if size > last_size else 0


@dataclass
class _MemberState(Generic[M]):
    """A member in training, its current votes, and the error and size of its last refit."""

    member: M
    projection: Floats | None
    labelled_votes: Flags
    unlabelled_votes: Flags
    error: float = CHANCE_ERROR
    size: int = 0


class _Training(Generic[M]):
    def __init__(
        self,
        labelled: Rows,
        unlabelled: Floats,
        offset: Floats,
        learner: Learner[M],
        hyper: Hyperparameters,
    ) -> None:
        self.labelled = labelled
        self.unlabelled = unlabelled
        self.unlabelled_offset = offset
        self.learner = learner
        self.hyper = hyper
        self.random = np.random.default_rng(hyper.seed)
        self.minority_label = 2 * int(labelled.positive.sum()) <= len(labelled.positive)

    def run(self) -> Committee[M]:
        states = [self._bagged() for _ in range(self.hyper.size)]
        steps: list[RocusStep] = []
        for number in range(1, self.hyper.max_rounds + 1 if len(self.unlabelled) else 0):
            # Teachers vote as they stood when the round began, so their order does not matter.
            teachers = list(states)
            for index, state in enumerate(teachers):
                others = teachers[:index] + teachers[index + 1 :]
                states[index], step = self._update(state, others, number, index)
                steps.append(step)
            if not any(step.refitted for step in steps[-len(states) :]):
                break
        return Committee(
            tuple(state.member for state in states),
            tuple(state.projection for state in states),
            tuple(steps),
        )

    def _bagged(self) -> _MemberState[M]:
        rows, projection = self.labelled, self._random_projection()
        draws = np.zeros(len(rows.X))
        for group in np.flatnonzero(rows.positive), np.flatnonzero(~rows.positive):
            draws += np.bincount(self.random.choice(group, len(group)), minlength=len(draws))
        bag = np.flatnonzero(draws)
        X = _project(rows.X, projection)
        sample = Rows(X[bag], rows.positive[bag], (rows.weight * draws)[bag], rows.offset[bag])
        return self._with_votes(self.learner(sample, None), projection, X)

    def _random_projection(self) -> Floats | None:
        if self.hyper.projection is None:
            return None
        features = self.labelled.X.shape[1]
        shape = features, max(1, round(self.hyper.projection * features))
        directions = self.random.standard_normal(shape)
        directions /= np.linalg.norm(directions, axis=0)
        return directions.astype(np.result_type(self.labelled.X, np.float32))

    def _with_votes(
        self, member: M, projection: Floats | None, projected: Floats
    ) -> _MemberState[M]:
        on_labelled = member.log_odds(projected) + self.labelled.offset
        on_unlabelled = self.unlabelled_offset
        if len(self.unlabelled):
            on_unlabelled = on_unlabelled + member.log_odds(_project(self.unlabelled, projection))
        cutoff = self.hyper.cutoff
        return _MemberState(member, projection, on_labelled > cutoff, on_unlabelled > cutoff)

    def _update(
        self, state: _MemberState[M], teachers: list[_MemberState[M]], number: int, index: int
    ) -> tuple[_MemberState[M], RocusStep]:
        error = self._error(teachers)
        label, confident = self._vote([teacher.unlabelled_votes for teacher in teachers])
        minority = np.flatnonzero(confident & (label == self.minority_label))
        majority = np.flatnonzero(confident & (label != self.minority_label))
        if self.hyper.ratio:
            majority = self._sample(majority, int(len(minority) / self.hyper.ratio))
        offered = len(minority) + len(majority)
        size = affordable_size(error, offered, state.error, state.size)
        if size:
            # Rounding in the minority's favour keeps the ratio.
            minority = self._sample(minority, -(-size * len(minority) // offered))
            majority = self._sample(majority, size - len(minority))
            state = self._refit(state, np.concatenate([minority, majority]), label)
            state.error, state.size = error, size
        agreed = int(confident.sum())
        return state, RocusStep(
            number, index, error, agreed, len(minority), len(majority), size > 0
        )

    def _vote(self, votes: list[Flags]) -> tuple[Flags, Flags]:
        """The teachers' label for each row, and whether enough of them agree on it."""
        positive = np.sum(votes, axis=0)
        agreeing = np.maximum(positive, len(votes) - positive)
        return 2 * positive > len(votes), agreeing > self.hyper.threshold * len(votes)

    def _error(self, teachers: list[_MemberState[M]]) -> float:
        label, confident = self._vote([teacher.labelled_votes for teacher in teachers])
        weight = self.labelled.weight * confident
        total = weight.sum()
        wrong = weight[label != self.labelled.positive].sum()
        return float(wrong / total) if total else CHANCE_ERROR

    def _sample(self, rows: Ints, size: int) -> Ints:
        return rows if size >= len(rows) else self.random.choice(rows, size, replace=False)

    def _refit(self, state: _MemberState[M], chosen: Ints, label: Flags) -> _MemberState[M]:
        rows, projection = self.labelled, state.projection
        training = Rows(
            np.vstack([_project(X, projection) for X in (rows.X, self.unlabelled[chosen])]),
            np.concatenate([rows.positive, label[chosen]]),
            np.concatenate([rows.weight, np.full(len(chosen), self.hyper.pseudo_weight)]),
            np.concatenate([rows.offset, self.unlabelled_offset[chosen]]),
        )
        member = self.learner(training, state.member)
        return self._with_votes(member, projection, training.X[: len(rows.X)])


def _project(X: Floats, projection: Floats | None) -> Floats:
    return X if projection is None else X @ projection
