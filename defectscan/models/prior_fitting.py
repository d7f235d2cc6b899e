"""Fits the prior's models to the labelled snapshots and changes of many repositories."""

from collections.abc import Sequence

import numpy as np

from defectscan.models.committee import Rows
from defectscan.models.prior import ChangeModel, LinearModel, Term, levelled, share_log_odds
from defectscan.models.ridge import Ridge
from defectscan.records.arrays import Flags, Floats
from defectscan.records.change_table import ChangeTable
from defectscan.records.features import LabelledTable

PENALTY = 200
# Past this many fixed modules, a year's weight grows slowly, so that no large project dominates.
AMPLE_FIXES = 150
_CHANGE_PENALTY = 50
_FEWEST_BLAMED = 100


def fit_model(years: Sequence[LabelledTable]) -> LinearModel:
    first = years[0].table
    groups = [(table.values, fixed) for table, fixed in years]
    terms = _fit_terms(first.names, groups, never_negative=first.about_fixes)
    lately = [share_log_odds(table.fix_share) for table, _ in years]
    shares = [_share(fixed) for _, fixed in years]
    level, persistence = _forecast(lately, shares, np.sqrt([len(fixed) for _, fixed in years]))
    return LinearModel(level, persistence, terms=terms)


def fit_change_model(repositories: Sequence[ChangeTable]) -> ChangeModel | None:
    """From the changes that have had their year. None if too few of them were blamed."""
    groups = [(each.values[each.ages >= 1], each.blamed[each.ages >= 1]) for each in repositories]
    groups = [(X, blamed) for X, blamed in groups if blamed.any()]
    if sum(blamed.sum() for _, blamed in groups) < _FEWEST_BLAMED:
        return None
    names = repositories[0].names
    centred = [(X - X.mean(axis=0), blamed) for X, blamed in groups]
    terms = _fit_terms(names, centred, np.zeros(len(names), bool), _CHANGE_PENALTY)
    slopes = [X @ [terms[name].weight for name in names] for X, _ in groups]
    intercepts = [
        np.mean(levelled(of_group, _share(blamed)) - of_group)
        for of_group, (_, blamed) in zip(slopes, groups, strict=True)
    ]
    return ChangeModel(round(float(np.median(intercepts)), 4), terms=terms)


def _fit_terms(
    names: Sequence[str],
    groups: Sequence[tuple[Floats, Flags]],
    never_negative: Flags,
    penalty: float = PENALTY,
) -> dict[str, Term]:
    """Each group has a level of its own, so the terms learn only what differs within a group."""
    shares = [_share(fixed) for _, fixed in groups]
    group_weights = [min(1, AMPLE_FIXES / max(int(fixed.sum()), 1)) ** 0.75 for _, fixed in groups]
    sizes = [len(fixed) for _, fixed in groups]
    weight = np.repeat(group_weights, sizes)
    X = np.vstack([values for values, _ in groups])
    spreads = np.sqrt(np.average(X**2, axis=0, weights=weight)).astype(np.float32) + 1e-3
    X /= spreads
    fixed = np.concatenate([of_group for _, of_group in groups])

    ridge, fitted = Ridge(penalty=penalty, balanced=False), None
    for _ in range(5):
        slopes: Floats = X @ fitted.weights.astype(np.float32) if fitted else np.zeros(len(X))
        by_group = zip(np.split(slopes, np.cumsum(sizes)[:-1]), shares, strict=True)
        offset = np.concatenate([levelled(part, share) - part for part, share in by_group])
        fitted = ridge(Rows(X, fixed, weight, offset), fitted)
    assert fitted
    weights = np.where(never_negative, fitted.weights.clip(0), fitted.weights)
    return {
        name: Term(round(float(slope / spread), 4), round(float(spread), 4))
        for name, slope, spread in zip(names, weights, spreads, strict=True)
    }


def _share(fixed: Flags) -> float:
    return float((fixed.sum() + 0.5) / (len(fixed) + 1))


def _forecast(lately: list[float], shares: list[float], weight: Floats) -> tuple[float, float]:
    """Logistic regression of each year's share of fixed modules on the share before it."""
    centre, coming = np.mean(lately), np.array(shares)
    X = np.tile(np.array(lately) - centre, 2)[:, None]
    fixed = np.repeat([True, False], len(coming))
    weights = np.concatenate([weight * coming, weight * (1 - coming)])
    line = Ridge(penalty=1e-3, balanced=False)(Rows(X, fixed, weights, np.zeros(len(X))))
    slope = float(line.weights[0])
    return round(float(line.intercept - slope * centre), 4), round(slope, 4)
