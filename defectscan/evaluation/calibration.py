"""Predicted chances of a fix, beside the share of modules that really got one."""

from collections.abc import Sequence
from itertools import pairwise
from math import ceil

import numpy as np

from defectscan.evaluation.outcome import Outcome
from defectscan.records.backtest import CalibrationBand

_RISING_BANDS = (1, 0.75, 0.5, 0.3, 0.2, 0.1, 0.05, 0.02, 0.01, 0)


def top_bands(outcomes: Sequence[Outcome]) -> tuple[CalibrationBand, ...]:
    shares = {"top 1%": 0.01, "top 10%": 0.1, "all": 1}
    return tuple(_band(name, outcomes, 0, share) for name, share in shares.items())


def disjoint_bands(outcomes: Sequence[Outcome]) -> tuple[CalibrationBand, ...]:
    bands = (
        _band(f"top {start:.0%} to {end:.0%}", outcomes, start, end)
        for end, start in pairwise(_RISING_BANDS)
    )
    return tuple(band for band in bands if band.modules)


def _band(name: str, outcomes: Sequence[Outcome], start: float, end: float) -> CalibrationBand:
    """The modules between two shares of each date's ranking, all dates together."""
    predicted, observed = [], []
    for outcome in outcomes:
        count = len(outcome.scores)
        chosen = outcome.by_score[ceil(start * count) : ceil(end * count)]
        predicted.append(outcome.scores[chosen])
        observed.append(outcome.fixes[chosen] > 0)
    modules = sum(map(len, predicted))
    means = (float(np.concatenate(part).sum()) / max(modules, 1) for part in (predicted, observed))
    return CalibrationBand(name, modules, *(round(mean, 4) for mean in means))
