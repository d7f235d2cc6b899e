"""The engines: each makes feature weights from labelled and unlabelled rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from defectscan.models.committee import Hyperparameters, Rows, train_committee
from defectscan.models.prior import levelled
from defectscan.models.ridge import Ridge, collapse
from defectscan.records.arrays import Flags, Floats
from defectscan.records.settings import ModelName

SEED = 0
# A repository's few hundred fixes should nudge a prior that rests on thousands, not replace it.
MEMBER = Ridge(penalty=300, balanced=False)
COMMITTEE = Hyperparameters(size=6, max_rounds=3, pseudo_weight=0.2, cutoff=-0.5, seed=SEED)
# The furthest that log-odds may lie from their mean. With few fixes to learn from, an ensemble's
# unanimous vote would otherwise give scores of nearly 0 or 1.
_SUREST = 5


@dataclass(frozen=True)
class LabelledRows:
    """Labelled functions of one moment, with their features on a common scale."""

    X: Floats
    fixed: Flags
    weight: float = 1.0


def adapt(
    prior: Floats,
    labelled: Sequence[LabelledRows],
    unlabelled: Floats,
    expected_share: float,
    steady: Flags,
    hyper: Hyperparameters = COMMITTEE,
    member: Ridge = MEMBER,
) -> Floats:
    """Rocus, with each member a correction to the `prior` weights. Returns the new weights.

    The `steady` features keep at least half of their weight, whatever the labels say.
    """
    # Each snapshot gets its own intercept, so that a year with many fixes biases no weight.
    offsets = [levelled(rows.X @ prior, _share_fixed(rows)) for rows in labelled]
    committee = train_committee(
        np.vstack([rows.X for rows in labelled]),
        np.concatenate([rows.fixed for rows in labelled]),
        unlabelled,
        member,
        hyper,
        weight=np.concatenate([np.full(len(rows.X), rows.weight) for rows in labelled]),
        offset=np.concatenate(offsets),
        unlabelled_offset=levelled(unlabelled @ prior, expected_share),
    )
    adapted = prior + collapse(committee).weights
    return np.where(steady, np.maximum(adapted, prior / 2), adapted)


def train_estimator(
    name: ModelName,
    labelled: Sequence[LabelledRows],
    unlabelled: Floats,
    from_history: Sequence[bool],
) -> tuple[Floats, Floats]:
    """Another engine, with no prior. Returns weights, and what they miss of each row's log-odds.

    The weights are the linear model nearest to the engine, which is what reasons are drawn from.
    """
    from defectscan.models.estimators.catalogue import build

    X = np.vstack([*(rows.X for rows in labelled), unlabelled]).astype(np.float64)
    fixed = np.concatenate([rows.fixed for rows in labelled])
    y = np.concatenate([fixed.astype(int), np.full(len(unlabelled), -1)])
    history = [column for column, flag in enumerate(from_history) if flag]
    code = [column for column, flag in enumerate(from_history) if not flag]
    views = (code, history) if history else (code[::2], code[1::2])
    chances = build(name, views, SEED).fit(X, y).predict_proba(X)[:, 1].clip(1e-9, 1 - 1e-9)

    # Pseudo-labels and balancing distort confidence, so the slope is set by the true labels.
    raw = np.log(chances / (1 - chances))
    ones = np.ones(len(fixed))
    calibration = Rows(raw[: len(fixed), None], fixed, ones, 0 * ones)
    slope = max(float(Ridge(penalty=1e-3, balanced=False)(calibration).weights[0]), 0.05)
    log_odds = slope * (raw[len(fixed) :] - raw[len(fixed) :].mean())
    log_odds = _SUREST * np.tanh(log_odds / _SUREST)
    today = X[len(fixed) :]
    weights = np.linalg.solve(today.T @ today + np.eye(X.shape[1]), today.T @ log_odds)
    return weights, log_odds - today @ weights


def _share_fixed(rows: LabelledRows) -> float:
    return (int(rows.fixed.sum()) + 0.5) / (len(rows.fixed) + 1)
