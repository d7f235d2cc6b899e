"""Fits one of the prior's models to the labelled snapshots of many repositories."""

from collections.abc import Sequence

import numpy as np

from defectscan.models.committee import Rows
from defectscan.models.prior import LinearModel, Term, levelled, share_log_odds
from defectscan.models.ridge import Ridge
from defectscan.records.arrays import Floats
from defectscan.records.features import LabelledTable

PENALTY = 200
# Past this many fixed modules, a year's weight grows slowly, so that no large project dominates.
AMPLE_FIXES = 150


def fit_model(years: Sequence[LabelledTable]) -> LinearModel:
    names = years[0].table.names
    shares = [(fixed.sum() + 0.5) / (len(fixed) + 1) for _, fixed in years]
    year_weights = [min(1, AMPLE_FIXES / max(int(fixed.sum()), 1)) ** 0.75 for _, fixed in years]
    sizes = [len(fixed) for _, fixed in years]
    weight = np.repeat(year_weights, sizes)
    X = np.vstack([table.values for table, _ in years])
    spreads = np.sqrt(np.average(X**2, axis=0, weights=weight)).astype(np.float32) + 1e-3
    X /= spreads
    fixed = np.concatenate([year.fixed for year in years])

    # Each year has a level of its own, so the terms learn only what differs within a year.
    ridge, fitted = Ridge(penalty=PENALTY, balanced=False), None
    for _ in range(5):
        slopes: Floats = X @ fitted.weights.astype(np.float32) if fitted else np.zeros(len(X))
        by_year = zip(np.split(slopes, np.cumsum(sizes)[:-1]), shares, strict=True)
        offset = np.concatenate([levelled(part, share) - part for part, share in by_year])
        fitted = ridge(Rows(X, fixed, weight, offset), fitted)
    assert fitted
    weights = np.where(years[0].table.about_fixes, fitted.weights.clip(0), fitted.weights)
    terms = {
        name: Term(round(float(slope / spread), 4), round(float(spread), 4))
        for name, slope, spread in zip(names, weights, spreads, strict=True)
    }
    lately = [share_log_odds(table.fix_share) for table, _ in years]
    level, persistence = _forecast(lately, shares, np.sqrt(sizes))
    return LinearModel(level, persistence, terms)


def _forecast(lately: list[float], shares: list[float], weight: Floats) -> tuple[float, float]:
    """Logistic regression of each year's share of fixed modules on the share before it."""
    centre, coming = np.mean(lately), np.array(shares)
    X = np.tile(np.array(lately) - centre, 2)[:, None]
    fixed = np.repeat([True, False], len(coming))
    weights = np.concatenate([weight * coming, weight * (1 - coming)])
    line = Ridge(penalty=1e-3, balanced=False)(Rows(X, fixed, weights, np.zeros(len(X))))
    slope = float(line.weights[0])
    return round(float(line.intercept - slope * centre), 4), round(slope, 4)
