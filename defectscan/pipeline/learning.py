"""From labelled snapshots and today's tables to a model, and from a model to scores."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from msgspec import Struct

from defectscan.errors import ConfigError
from defectscan.features.tables import Description
from defectscan.models import engine
from defectscan.models.prior import Model, Models, Prior, Term, levelled
from defectscan.models.ridge import probability
from defectscan.records.arrays import Flags, Floats
from defectscan.records.features import Scored, Table
from defectscan.records.settings import ModelName

# With fewer of either class, an engine has nothing to go on. Rocus has its prior to lean on.
_FEWEST_FOR_ROCUS = 5
_FEWEST_WITHOUT_PRIOR = 10
# People judge few functions, and their word is surer than a commit message's.
_WEIGHT_OF_A_JUDGEMENT = 25.0


@dataclass(frozen=True)
class Example:
    """A past snapshot's functions, and which of them were fixed afterwards."""

    table: Table
    fixed: Flags


class Learned(Struct, frozen=True):
    models: Models
    engine: ModelName
    adapted: bool  # False if the models are the prior's own
    labelled: int
    defective: int
    judged: int
    # For an engine that is not linear, what the terms miss of each of today's log-odds.
    remainder: list[float] = []


def learn(
    name: ModelName,
    prior: Prior,
    today: Table,
    examples: Sequence[Example],
    judgements: Mapping[int, bool],
) -> Learned:
    models = models_for(prior, today)
    start = models.function
    spreads = start.spreads(today.names)
    lessons = [
        engine.Lesson(example.table.columns(today.names) / spreads, example.fixed)
        for example in examples
    ]
    X = today.values / spreads
    if judgements:
        verdicts = np.array(list(judgements.values()))
        lessons.append(engine.Lesson(X[list(judgements)], verdicts, _WEIGHT_OF_A_JUDGEMENT))
    labelled = sum(len(lesson.fixed) for lesson in lessons)
    defective = sum(int(lesson.fixed.sum()) for lesson in lessons)
    counts = labelled, defective, len(judgements)

    fewest = _FEWEST_WITHOUT_PRIOR if name != "rocus" else 1 if judgements else _FEWEST_FOR_ROCUS
    if min(defective, labelled - defective) < fewest or not len(X):
        return Learned(models, name, False, *counts)
    remainder: Floats = np.zeros(0)
    if name == "rocus":
        unlabelled = np.delete(X, list(judgements), axis=0)
        share = start.forecast(today.fix_share)
        before = start.weights(today.names) * spreads
        weights = engine.adapt(before, lessons, unlabelled, share, today.about_fixes)
    else:
        weights, remainder = engine.learn_afresh(name, lessons, X, today.from_history)
    terms = {
        feature: Term(float(weight / spread), float(spread))
        for feature, weight, spread in zip(today.names, weights, spreads, strict=True)
    }
    function = Model(start.level, start.persistence, terms)
    return Learned(Models(function, models.file), name, True, *counts, remainder.tolist())


def models_for(prior: Prior, table: Table) -> Models:
    if table.basis not in prior.models:
        raise ConfigError(f"the prior has no '{table.basis}' model. Fit it again.")
    return prior.models[table.basis]


def score_functions(model: Model, table: Table, remainder: Sequence[float] = ()) -> Scored:
    effects = table.values * model.weights(table.names)
    log_odds = effects.sum(axis=1, dtype=np.float64)
    if len(remainder):
        log_odds += remainder
    chances = probability(levelled(log_odds, model.forecast(table.fix_share)))
    return Scored(table, chances, effects.astype(np.float32))


def score_files(model: Model, description: Description, functions: Scored) -> Scored:
    files = score_functions(model, description.files(functions.scores))
    # A fix to a function is a fix to its file.
    np.maximum.at(files.scores, description.file_of_function, functions.scores)
    return files
