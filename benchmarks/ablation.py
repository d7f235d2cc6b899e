"""What each part of the ranking adds, and how the engines compare, by the product's own labels.

python -m benchmarks.ablation CLONE...

Each clone is ranked at its latest dates, with a prior fitted on the other clones.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import get_args

import numpy as np
from msgspec import structs

from benchmarks.corpus import read_histories, unrelated
from defectscan.evaluation.outcome import MEASURES, Outcome
from defectscan.features.tables import Features
from defectscan.models import engines
from defectscan.models.prior import ModelPair, Prior, Term
from defectscan.models.scorer import score, train
from defectscan.pipeline.train import WINDOW, TrainingHistory, fit_prior
from defectscan.records.arrays import Floats
from defectscan.records.change_log import LabelledSnapshot
from defectscan.records.features import LabelledTable, TrainingData, density_of
from defectscan.records.settings import ModelName

DATES = 5
LABELLED_YEARS = 2
FEWEST_FIXED = 15
SHOWN = [MEASURES.index(name) for name in ("top20", "auc", "found10")]


def variants(data: TrainingData, prior: Prior, past: Prior) -> Iterator[tuple[str, Floats]]:
    """Each one's name and scores."""
    priors = {
        "prior on code metrics": prior.models["code"],
        "prior on code metrics and history": prior.models["full"],
        "the same, from before the first date": past.models["full"],
    }
    for name, models in priors.items():
        yield name, score(models.function, data.unlabelled).scores
    no_rounds, alone = replace(engines.COMMITTEE, max_rounds=0), replace(engines.MEMBER, penalty=30)
    trained = {
        "own labels, no prior": train(data, weightless(prior), hyper=no_rounds, member=alone),
        "prior and own labels": train(data, prior, hyper=no_rounds),
        **{f"--model {name}": train(data, prior, name) for name in get_args(ModelName)},
    }
    for name, model in trained.items():
        yield name, score(model.models.function, data.unlabelled, model.residuals).scores


def weightless(prior: Prior) -> Prior:
    full = prior.models["full"]
    terms = {name: Term(0, term.spread) for name, term in full.function.terms.items()}
    models = ModelPair(structs.replace(full.function, terms=terms), full.file)
    return structs.replace(prior, models=dict.fromkeys(prior.models, models))


def training_data(years: Sequence[LabelledSnapshot]) -> TrainingData:
    """What a scan at the last of the years would have."""
    *earlier, today = years
    labelled = [
        LabelledTable(Features(year.snapshot, WINDOW - back).functions, year.function_fixes > 0)
        for back, year in enumerate(reversed(earlier[-LABELLED_YEARS:]), 1)
    ]
    return TrainingData(labelled, Features(today.snapshot, WINDOW).functions, {})


def until(time: int, history: TrainingHistory) -> TrainingHistory:
    return history._replace(examples=[e for e in history.examples if e.year.until <= time])


def compare(
    years: Sequence[LabelledSnapshot], others: Sequence[TrainingHistory]
) -> Iterator[dict[str, list[float]]]:
    latest = range(max(LABELLED_YEARS, len(years) - DATES), len(years))
    dates = [at for at in latest if (years[at].function_fixes > 0).sum() >= FEWEST_FIXED]
    if not dates:
        return
    prior = fit_prior(others)
    past_prior = fit_prior([until(years[dates[0]].snapshot.time, other) for other in others])
    for at in dates:
        fixes = years[at].function_fixes
        data = training_data(years[: at + 1])
        lines = data.unlabelled.facts.lines
        outcomes = {"size": Outcome(lines, lines, lines, fixes)}
        for name, scores in variants(data, prior, past_prior):
            outcomes[name] = Outcome(scores, density_of(scores, lines), lines, fixes)
        yield {name: outcome.measures(np.ones_like(lines)) for name, outcome in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    histories = read_histories(parser.parse_args().clones)
    rows: list[dict[str, list[float]]] = []
    for clone, history in histories.items():
        rows += compare(history.years, unrelated(clone, histories))
    print(f"Means over {len(rows)} dates: top20, auc, found10")
    for name in rows[0]:
        means = np.mean([row[name] for row in rows], axis=0)[SHOWN]
        print(f"{name:46}", *(f"{mean:.4f}" for mean in means))


if __name__ == "__main__":
    main()
