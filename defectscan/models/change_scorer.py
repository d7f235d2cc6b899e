"""The model of a change's risk: a prior, corrected by the repository's own changes."""

from bisect import bisect_left
from dataclasses import replace

import numpy as np
from msgspec import Struct

from defectscan.models import engines
from defectscan.models.prior import ChangeModel
from defectscan.models.ridge import Ridge, probability
from defectscan.records.arrays import Floats
from defectscan.records.change_table import ChangeTable

# With so few features, random projections would only add noise.
COMMITTEE = replace(engines.COMMITTEE, projection=None, pseudo_weight=0.05)
MEMBER = Ridge(penalty=400, balanced=False)
_FEWEST_OF_EACH_CLASS = 5
_FEWEST_TO_COMPARE = 20
# Of the changes that are blamed within a year, about age ** this have been at an age in years.
_RIPENING = 0.23
_LEVEL_VARIANCE = 0.12  # of the intercept, between repositories


class TrainedChangeModel(Struct, frozen=True):
    weights: list[float]  # one for each feature
    intercept: float
    usual_risks: list[float]  # those of the last year's changes, in rising order
    adapted: bool  # False if the weights are the prior's own
    labelled: int
    defective: int
    unlabelled: int

    def risk(self, values: Floats) -> float:
        return round(float(probability(values @ self.weights + self.intercept)), 6)

    def share_below(self, risk: float) -> float | None:
        if len(self.usual_risks) < _FEWEST_TO_COMPARE:
            return None
        return round(bisect_left(self.usual_risks, risk) / len(self.usual_risks), 4)


def train_change_model(table: ChangeTable, prior: ChangeModel) -> TrainedChangeModel:
    """A change is labelled once it is blamed or a year old. Until then it is unlabelled."""
    spreads = prior.spreads(table.names)
    X = (table.values / spreads).astype(np.float32)
    weights: Floats = prior.weights(table.names) * spreads
    blamed, ages = table.blamed, table.ages
    labelled = blamed | (ages >= 1)
    defective, clean = int(blamed.sum()), int((labelled & ~blamed).sum())
    adapted = min(defective, clean) >= _FEWEST_OF_EACH_CLASS
    if adapted:
        weights = engines.adapt(
            prior=weights,
            labelled=[engines.LabelledRows(X[labelled], blamed[labelled])],
            unlabelled=X[~labelled],
            expected_share=(defective + 0.5) / (len(X) + 1),
            steady=weights > 0,
            hyper=COMMITTEE,
            member=MEMBER,
        )
    log_odds = (X @ weights).astype(np.float64) + prior.intercept
    shift = _shift(log_odds, table)
    return TrainedChangeModel(
        weights=(weights / spreads).tolist(),
        intercept=prior.intercept + shift,
        usual_risks=np.sort(probability(log_odds[ages < 1] + shift)).round(6).tolist(),
        adapted=adapted,
        labelled=defective + clean,
        defective=defective,
        unlabelled=len(X) - defective - clean,
    )


def _shift(log_odds: Floats, table: ChangeTable) -> float:
    """What makes the blame expected by now equal the blame seen, as far as the evidence goes."""
    weights = np.minimum(table.ages, 1) ** _RIPENING
    seen, shift = table.blamed.sum(), 0.0
    for _ in range(50):
        risks = probability(log_odds + shift)
        slope = weights @ (risks * (1 - risks)) + 1 / _LEVEL_VARIANCE
        step = float(seen - weights @ risks - shift / _LEVEL_VARIANCE) / float(slope)
        shift += min(max(step, -1), 1)
        if abs(step) < 1e-9:
            break
    return shift
