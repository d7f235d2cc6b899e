"""Fits the prior on the given clones, and records their commits in it.

python -m benchmarks.fit_prior --output defectscan/models/prior.json CLONE...
"""

import argparse
import random
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np

from benchmarks.corpus import WINDOW, Year, read_years
from defectscan.features.tables import Description
from defectscan.models.committee import Rows
from defectscan.models.prior import (
    FORMAT_VERSION,
    Model,
    Models,
    Prior,
    Term,
    levelled,
    share_log_odds,
)
from defectscan.models.ridge import Ridge
from defectscan.pipeline.learning import score_functions
from defectscan.records.arrays import Floats
from defectscan.records.features import Basis, Table

PENALTY = 200
# Past this many fixed modules, a year's weight grows slowly, lest two or three projects rule.
AMPLE_FIXES = 150
# Each basis is trained on the same years, with history cut to what such a scan would have.
YEARS_KNOWN: dict[Basis, Callable[[random.Random], float]] = {
    "code": lambda rng: -1,
    "young": lambda rng: rng.uniform(0.02, 0.7),
    "full": lambda rng: rng.choice([1.5, WINDOW, WINDOW, WINDOW]),
}


@dataclass(frozen=True)
class Sample:
    year: Year
    description: Description


def describe(years: Sequence[Year]) -> list[Sample]:
    samples = []
    for year in years:
        rng = random.Random(year.census.time)
        for basis, known in YEARS_KNOWN.items():
            description = year.described(known(rng))
            if description.basis == basis and len(year.function_fixes):
                samples.append(Sample(year, description))
    return samples


def unrelated(clone: Path, samples: Mapping[Path, Sequence[Sample]]) -> list[Sample]:
    """The samples of the clones that are neither this one nor a fork of the same project."""
    roots = {sample.year.teacher.root for sample in samples[clone]}
    every = (sample for of_clone in samples.values() for sample in of_clone)
    return [sample for sample in every if sample.year.teacher.root not in roots]


def fit_prior(samples: Sequence[Sample]) -> Prior:
    models = {}
    for basis in YEARS_KNOWN:
        chosen = [sample for sample in samples if sample.description.basis == basis]
        if not chosen:
            raise SystemExit(f"The clones have too little history to fit the '{basis}' model.")
        function = fit_model([(s.description.functions, s.year.function_fixes) for s in chosen])
        files = [
            (d.files(score_functions(function, d.functions).scores), sample.year.file_fixes)
            for sample in chosen
            for d in [sample.description]
        ]
        models[str(basis)] = Models(function, fit_model(files))
    teachers = {sample.year.teacher for sample in samples}
    return Prior(FORMAT_VERSION, tuple(sorted(teachers, key=lambda t: t.name)), models)


def fit_model(outcomes: Sequence[tuple[Table, Floats]]) -> Model:
    names = outcomes[0][0].names
    shares = [((fixes > 0).sum() + 0.5) / (len(fixes) + 1) for _, fixes in outcomes]
    year_weights = [min(1, AMPLE_FIXES / max(int((f > 0).sum()), 1)) ** 0.75 for _, f in outcomes]
    sizes = [len(fixes) for _, fixes in outcomes]
    weight = np.repeat(year_weights, sizes)
    X = np.vstack([table.values for table, _ in outcomes])
    spreads = np.sqrt(np.average(X**2, axis=0, weights=weight)).astype(np.float32) + 1e-3
    X /= spreads
    fixed = np.concatenate([fixes > 0 for _, fixes in outcomes])

    # Each year has a level of its own, so the terms learn only what differs within a year.
    ridge, fitted = Ridge(penalty=PENALTY, balanced=False), None
    for _ in range(5):
        slopes: Floats = X @ fitted.weights.astype(np.float32) if fitted else np.zeros(len(X))
        by_year = zip(np.split(slopes, np.cumsum(sizes)[:-1]), shares, strict=True)
        offset = np.concatenate([levelled(part, share) - part for part, share in by_year])
        fitted = ridge(Rows(X, fixed, weight, offset), fitted)
    assert fitted
    weights = np.where(outcomes[0][0].about_fixes, fitted.weights.clip(0), fitted.weights)
    terms = {
        name: Term(round(float(slope / spread), 4), round(float(spread), 4))
        for name, slope, spread in zip(names, weights, spreads, strict=True)
    }
    lately = [share_log_odds(table.fix_share) for table, _ in outcomes]
    return Model(*_forecast(lately, shares, np.sqrt(sizes)), terms)


def _forecast(lately: list[float], shares: list[float], weight: Floats) -> tuple[float, float]:
    """Logistic regression of each year's share of fixed modules on the share before it."""
    centre, coming = np.mean(lately), np.array(shares)
    X = np.tile(np.array(lately) - centre, 2)[:, None]
    fixed = np.repeat([True, False], len(coming))
    weights = np.concatenate([weight * coming, weight * (1 - coming)])
    line = Ridge(penalty=1e-3, balanced=False)(Rows(X, fixed, weights, np.zeros(len(X))))
    slope = float(line.weights[0])
    return round(float(line.intercept - slope * centre), 4), round(slope, 4)


def write_prior(prior: Prior, file: Path) -> None:
    file.write_bytes(msgspec.json.format(msgspec.json.encode(prior), indent=1) + b"\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("clones", nargs="+", type=Path)
    parser.add_argument("--output", type=Path, required=True)
    arguments = parser.parse_args()
    samples = [sample for clone in arguments.clones for sample in describe(read_years(clone))]
    write_prior(fit_prior(samples), arguments.output)


if __name__ == "__main__":
    main()
