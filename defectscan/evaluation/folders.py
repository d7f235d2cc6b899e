"""Checks each folder's expected fixes against those that followed."""

import posixpath
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from defectscan.features.code import sums
from defectscan.records.arrays import Floats
from defectscan.records.backtest import FolderForecast, FolderResult


class FolderFixes(NamedTuple):
    """At one date. Each array has an item for each folder."""

    forecasts: dict[str, Floats]
    observed: Floats


def by_folder(paths: Sequence[str], forecasts: dict[str, Floats], observed: Floats) -> FolderFixes:
    """The arguments have an item for each function."""
    _, folder = np.unique([posixpath.dirname(path) for path in paths], return_inverse=True)
    totals = {name: sums(folder, fixes) for name, fixes in forecasts.items()}
    return FolderFixes(totals, sums(folder, observed))


def folder_result(dates: Sequence[FolderFixes]) -> FolderResult:
    """Each date must have had fixes."""
    observed = sum(float(date.observed.sum()) for date in dates)

    def judged(name: str) -> FolderForecast:
        pairs = [(date.forecasts[name], date.observed) for date in dates]
        error = sum(np.abs(forecast - fixes).sum() for forecast, fixes in pairs)
        misplaced = [1 - np.minimum(_shares(a), _shares(b)).sum() for a, b in pairs]
        return FolderForecast(
            name=name,
            predicted=round(float(sum(forecast.sum() for forecast, _ in pairs)), 1),
            error=round(float(error / observed), 4),
            misplaced=round(float(np.mean(misplaced)), 4),
        )

    forecasts = tuple(map(judged, dates[0].forecasts))
    return FolderResult(len(dates[-1].observed), round(observed), forecasts)


def _shares(fixes: Floats) -> Floats:
    return fixes / (fixes.sum() or 1)
