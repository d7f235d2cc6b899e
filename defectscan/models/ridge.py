"""Rocus's default member: ridge-logistic regression that corrects an offset, in numpy alone."""

from dataclasses import dataclass

import numpy as np

from defectscan.models.committee import Committee, Rows
from defectscan.records.arrays import Floats

MAX_STEPS = 50
# Newton's method squares its error each step, so after a step that promised less than this gain
# in log-likelihood per unit of weight, what remains is far below the sampling noise.
SMALL_GAIN = 1e-4


@dataclass(frozen=True)
class Linear:
    weights: Floats
    intercept: float

    def log_odds(self, X: Floats) -> Floats:
        """The correction for each row; add the offset, if one was used, for the whole log-odds."""
        weights = self.weights.astype(np.result_type(X, np.float32))
        return np.asarray(X @ weights + self.intercept)


@dataclass(frozen=True, kw_only=True)
class Ridge:
    """A learner for `train_committee`.

    It minimises the weighted log-loss plus `penalty` / 2 times the squared weights, so `penalty`
    is 1 / C in scikit-learn's terms. `balanced` gives both classes the same total weight, which
    lets members vote for the rare class but inflates its odds: `recentre` undoes that.
    """

    penalty: float = 10.0
    intercept_penalty: float = 1e-3  # Above zero, so that one class or no rows has a solution.
    balanced: bool = True

    def __call__(self, rows: Rows, start: Linear | None = None) -> Linear:
        features = rows.X.shape[1]
        loss = _Loss(
            rows,
            _balanced_weight(rows) if self.balanced else rows.weight,
            np.append(np.full(features, self.penalty), self.intercept_penalty),
        )
        point = np.append(start.weights, start.intercept) if start else np.zeros(features + 1)
        return _linear(loss.minimum(point))


def collapse(committee: Committee[Linear]) -> Linear:
    """The one model, over the original features, that gives the members' mean log-odds."""
    weights = [
        member.weights if projection is None else projection @ member.weights
        for member, projection in zip(committee.members, committee.projections, strict=True)
    ]
    intercept = np.mean([member.intercept for member in committee.members])
    return Linear(np.mean(weights, axis=0), float(intercept))


def recentre(model: Linear, rows: Rows, intercept_penalty: float = 1e-3) -> Linear:
    """Refit the intercept alone, so that the mean probability on `rows` is their positive share.

    This undoes the shift from class balancing and from under-sampled pseudo-labels alike.
    `intercept_penalty` pulls the new intercept toward zero, which is to trust the offset.
    """
    slopes = Linear(model.weights, 0.0).log_odds(rows.X)
    featureless = Rows(rows.X[:, :0], rows.positive, rows.weight, rows.offset + slopes)
    fitted = Ridge(balanced=False, intercept_penalty=intercept_penalty)(featureless)
    return Linear(model.weights, fitted.intercept)


def probability(log_odds: Floats) -> Floats:
    """The logistic function, in a form that cannot overflow or round small chances to zero."""
    return np.asarray(1 / (1 + np.exp(-np.maximum(log_odds, -80))))


def _balanced_weight(rows: Rows) -> Floats:
    positive, negative = rows.weight[rows.positive].sum(), rows.weight[~rows.positive].sum()
    if not positive or not negative:
        return rows.weight
    class_total = np.where(rows.positive, positive, negative)
    return np.asarray(rows.weight * (positive + negative) / (2 * class_total))


def _linear(point: Floats) -> Linear:
    return Linear(point[:-1], float(point[-1]))


@dataclass(frozen=True)
class _Loss:
    """Penalised log-loss at a point, which is the weights followed by the intercept."""

    rows: Rows
    weight: Floats
    penalty: Floats

    def minimum(self, point: Floats) -> Floats:
        enough = SMALL_GAIN * self.weight.sum()
        value, log_odds = self._at(point)
        for _ in range(MAX_STEPS):
            step, gain = self._newton_step(point, log_odds)
            if gain <= enough:
                return point - step
            # Far from the minimum, as under a badly wrong offset, a whole step can overshoot.
            for _ in range(MAX_STEPS):
                new_value, log_odds = self._at(point - step)
                if new_value <= value:
                    break
                step = step / 2
            point, value = point - step, new_value
        return point

    def _at(self, point: Floats) -> tuple[float, Floats]:
        log_odds = _linear(point).log_odds(self.rows.X) + self.rows.offset
        softplus = np.maximum(log_odds, 0) + np.log1p(np.exp(-np.abs(log_odds)))
        log_loss = self.weight @ (softplus - log_odds * self.rows.positive)
        return float(log_loss + self.penalty @ point**2 / 2), log_odds

    def _newton_step(self, point: Floats, log_odds: Floats) -> tuple[Floats, float]:
        X, chance = self.rows.X, probability(log_odds)
        precision = np.result_type(X, np.float32)
        residual = self.weight * (chance - self.rows.positive)
        gradient = np.append(residual.astype(precision) @ X, residual.sum()) + self.penalty * point

        # A matrix times its own transpose takes BLAS half the work of a general product.
        root = np.sqrt(self.weight * chance * (1 - chance)).astype(precision)
        scaled = X * root[:, None]
        border = root @ scaled
        hessian = np.diag(self.penalty)
        hessian[:-1, :-1] += scaled.T @ scaled
        hessian[-1, :-1] = hessian[:-1, -1] = border
        hessian[-1, -1] += root @ root

        step = np.linalg.solve(hessian, gradient)
        return step, float(gradient @ step / 2)
