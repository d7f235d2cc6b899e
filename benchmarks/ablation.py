"""What each part of the ranking adds, by the product's own labels.

python -m benchmarks.ablation CLONE...

Each clone is ranked at its latest dates, with a prior fitted on the other clones.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.corpus import WINDOW, Year, read_years
from benchmarks.fit_prior import Sample, describe, fit_prior, unrelated
from defectscan.evaluation.figures import FIGURES, Outcome
from defectscan.models import engine
from defectscan.models.prior import Prior, levelled
from defectscan.models.ridge import probability
from defectscan.records.arrays import Floats
from defectscan.records.features import density_of

DATES = 5
LESSONS = 3
FEWEST_FIXED = 15
SHOWN = [FIGURES.index(name) for name in ("top20", "auc", "found10")]


def variants(
    years: Sequence[Year], prior: Prior, past_prior: Prior
) -> Iterator[tuple[str, Floats]]:
    """Log-odds for the last of `years`, with the lessons that a scan at that date would have."""
    *earlier, today = years
    code, table = today.described(-1).functions, today.described().functions
    yield "prior on code metrics", code.values @ prior.models["code"].function.weights(code.names)
    model = prior.models["full"].function
    yield "prior on code metrics and history", table.values @ model.weights(table.names)
    past_weights = past_prior.models["full"].function.weights(table.names)
    yield "the same, from no later years of any project", table.values @ past_weights

    spreads = model.spreads(table.names)
    lessons = [
        engine.Lesson(
            year.described(WINDOW - back).functions.columns(table.names) / spreads,
            year.function_fixes > 0,
        )
        for back, year in enumerate(reversed(earlier[-LESSONS:]), 1)
    ]
    X, start = table.values / spreads, model.weights(table.names) * spreads
    share, no_rounds = model.forecast(table.fix_share), replace(engine.COMMITTEE, max_rounds=0)
    adapt = partial(
        engine.adapt, lessons=lessons, unlabelled=X, expected_share=share, steady=table.about_fixes
    )
    alone = replace(engine.MEMBER, penalty=30)
    yield "own labels, no prior", X @ adapt(0 * start, plan=no_rounds, member=alone)
    yield "prior and own labels", X @ adapt(start, plan=no_rounds)
    yield "and Rocus's rounds (the default)", X @ adapt(start)


def compare(years: Sequence[Year], others: Sequence[Sample]) -> Iterator[dict[str, list[float]]]:
    prior = fit_prior(others)
    for at in range(max(LESSONS, len(years) - DATES), len(years)):
        today = years[at]
        fixed = today.function_fixes > 0
        if fixed.sum() < FEWEST_FIXED:
            continue
        past_prior = fit_prior([s for s in others if s.year.ends <= today.census.time])
        table = today.described().functions
        lines, share = table.facts.lines, prior.models["full"].function.forecast(table.fix_share)
        outcomes = {"size": Outcome(lines, lines, lines, today.function_fixes)}
        for name, log_odds in variants(years[: at + 1], prior, past_prior):
            scores = probability(levelled(log_odds, share))
            outcomes[name] = Outcome(scores, density_of(scores, lines), lines, today.function_fixes)
        yield {name: outcome.figures(np.ones_like(lines)) for name, outcome in outcomes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    years = {clone: read_years(clone) for clone in parser.parse_args().clones}
    samples = {clone: describe(of_clone) for clone, of_clone in years.items()}
    rows: list[dict[str, list[float]]] = []
    for clone, of_clone in years.items():
        rows += compare(of_clone, unrelated(clone, samples))
    print(f"Means over {len(rows)} dates: top20, auc, found10")
    for name in rows[0]:
        means = np.mean([row[name] for row in rows], axis=0)[SHOWN]
        print(f"{name:46}", *(f"{mean:.4f}" for mean in means))


if __name__ == "__main__":
    main()
