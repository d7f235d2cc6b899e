"""Comparing methods over several data sets.

The tests follow S. García, A. Fernández, J. Luengo and F. Herrera, "Advanced nonparametric tests
for multiple comparisons in the design of experiments in computational intelligence and data
mining", Information Sciences 180, 2010.
"""

from collections.abc import Mapping, Sequence

import numpy as np
from scipy.stats import chi2, norm, rankdata

from defectscan.records.arrays import Floats
from defectscan.study.results import RankTest

DIGITS = 10  # TaskResult that are equal but for rounding error must count as ties.


def wins(scores: Mapping[str, Sequence[float]]) -> dict[str, int]:
    """On how many data sets each method alone scores highest. A draw counts for nobody."""
    table = np.round(list(scores.values()), DIGITS)
    best = table == table.max(axis=0)
    return dict(zip(scores, (best & (best.sum(axis=0) == 1)).sum(axis=1).tolist(), strict=True))


def rank_test(scores: Mapping[str, Sequence[float]], control: str) -> RankTest:
    """`scores` has each method's result on every data set, and higher is better."""
    table = np.array(list(scores.values()))
    methods, datasets = table.shape
    ranks = rankdata(np.round(table.mean(axis=0) - table, DIGITS)).reshape(table.shape)
    statistic = _aligned_statistic(ranks)
    means = dict(zip(scores, ranks.mean(axis=1).tolist(), strict=True))
    # The standard error of a difference between two means of ranks that run from 1 to kn.
    error = np.sqrt(methods * (methods * datasets + 1) / 6)
    p_values = {
        name: float(2 * norm.sf(abs(mean - means[control]) / error))
        for name, mean in means.items()
        if name != control
    }
    return RankTest(
        ranks=means,
        statistic=statistic,
        p_value=float(chi2.sf(statistic, methods - 1)),
        adjusted_p=finner(p_values),
    )


def finner(p_values: Mapping[str, float]) -> dict[str, float]:
    """Finner's step-down adjustment for testing all of these at once."""
    adjusted, highest = {}, 0.0
    for place, name in enumerate(sorted(p_values, key=p_values.__getitem__), start=1):
        highest = max(highest, 1 - (1 - p_values[name]) ** (len(p_values) / place))
        adjusted[name] = max(highest, p_values[name])  # 1 - p rounds the tiniest p away.
    return {name: adjusted[name] for name in p_values}


def _aligned_statistic(ranks: Floats) -> float:
    methods, datasets = ranks.shape
    size = ranks.size
    between = (ranks.sum(axis=1) ** 2).sum() - methods * datasets**2 * (size + 1) ** 2 / 4
    within = size * (size + 1) * (2 * size + 1) / 6 - (ranks.sum(axis=0) ** 2).sum() / methods
    return float((methods - 1) * between / within)
