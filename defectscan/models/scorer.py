"""The scan's model: trained on a repository's functions, starting from the prior, and applied."""

from collections.abc import Sequence

import numpy as np
from msgspec import Struct

from defectscan.models import engines
from defectscan.models.committee import Hyperparameters
from defectscan.models.engines import LabelledRows
from defectscan.models.prior import LinearModel, ModelPair, Prior, Term, levelled
from defectscan.models.ridge import Ridge, probability
from defectscan.records.arrays import Floats
from defectscan.records.features import FeatureTable, ScoredTable, TrainingData
from defectscan.records.settings import ModelName

# With fewer of either class, an engine has nothing to go on. Rocus has its prior to lean on.
_FEWEST_FOR_ROCUS = 5
_FEWEST_WITHOUT_PRIOR = 10
# People judge few functions, and their word is surer than a commit message's.
_WEIGHT_OF_A_JUDGEMENT = 25.0


class TrainedModel(Struct, frozen=True):
    models: ModelPair
    engine: ModelName
    adapted: bool  # False if the models are the prior's own
    labelled: int
    defective: int
    judged: int
    # For an engine that is not linear, what the terms miss of each of today's log-odds.
    residuals: list[float] = []


def train(
    data: TrainingData,
    prior: Prior,
    engine: ModelName = "rocus",
    hyper: Hyperparameters = engines.COMMITTEE,
    member: Ridge = engines.MEMBER,
) -> TrainedModel:
    today, judged = data.unlabelled, data.judged
    models = prior.for_depth(today.depth)
    start = models.function
    spreads = start.spreads(today.names)
    X = today.values / spreads
    sets = [LabelledRows(past.columns(today.names) / spreads, y) for past, y in data.labelled]
    if judged:
        verdicts = np.array(list(judged.values()))
        sets.append(LabelledRows(X[list(judged)], verdicts, _WEIGHT_OF_A_JUDGEMENT))
    labelled = sum(len(rows.fixed) for rows in sets)
    defective = sum(int(rows.fixed.sum()) for rows in sets)

    fewest = _FEWEST_WITHOUT_PRIOR if engine != "rocus" else 1 if judged else _FEWEST_FOR_ROCUS
    adapted = min(defective, labelled - defective) >= fewest and len(X) > 0
    residuals: Floats = np.zeros(0)
    if adapted:
        if engine == "rocus":
            weights = engines.adapt(
                prior=start.weights(today.names) * spreads,
                labelled=sets,
                unlabelled=np.delete(X, list(judged), axis=0),
                expected_share=start.forecast(today.fix_share),
                steady=today.about_fixes,
                hyper=hyper,
                member=member,
            )
        else:
            from_history = [feature.from_history for feature in today.features]
            weights, residuals = engines.train_estimator(engine, sets, X, from_history)
        terms = {
            name: Term(float(weight / spread), float(spread))
            for name, weight, spread in zip(today.names, weights, spreads, strict=True)
        }
        models = ModelPair(LinearModel(start.level, start.persistence, terms=terms), models.file)
    return TrainedModel(
        models, engine, adapted, labelled, defective, len(judged), residuals.tolist()
    )


def score(model: LinearModel, table: FeatureTable, residuals: Sequence[float] = ()) -> ScoredTable:
    effects = table.values * model.weights(table.names)
    log_odds = effects.sum(axis=1, dtype=np.float64)
    if len(residuals):
        log_odds += residuals
    chances = probability(levelled(log_odds, model.forecast(table.fix_share)))
    return ScoredTable(table, chances, effects.astype(np.float32))
