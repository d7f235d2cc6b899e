"""Backtests the risk of changes, each scored as it would have been when it was made."""

from functools import cache
from math import ceil

import numpy as np

from defectscan.evaluation.outcome import Outcome
from defectscan.models.prior import load_change_model
from defectscan.pipeline.change_history import model_as_of, read_labelled_years
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.arrays import Floats
from defectscan.records.change_backtest import (
    ChangeBacktest,
    ChangeRuleResult,
    LimitResult,
    RiskBand,
)
from defectscan.records.dates import YEAR, iso_date

FEWEST_BUG_INTRODUCING = 10
_YEARS_TESTED = 2
_LIMITS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.7)
_BANDS = {"top 10%": 0.1, "all": 1}


def backtest_changes(target: Target, runtime: Runtime) -> ChangeBacktest | None:
    """Of the latest changes that have had their year. None if too few were blamed."""
    history = read_labelled_years(target, runtime, read_tracker(target, runtime))
    table, prior = history.data.table, load_change_model(target.settings.prior)
    changes = [
        change
        for change in history.data.changes
        if 1 <= (table.now - change.time) / YEAR < 1 + _YEARS_TESTED
        and any(target.covers(diff.path) for diff in history.diffs[change.position])
    ]
    bugs = np.array([len(change.bug_times) for change in changes], np.float64)
    if np.count_nonzero(bugs) < FEWEST_BUG_INTRODUCING:
        return None

    model_at = cache(lambda time: model_as_of(target, table, time, prior))
    risks = np.array([model_at(change.checkpoint).risk(change.row.values) for change in changes])
    lines = np.array([change.row.value_of("lines") for change in changes])
    ours, by_size = (Outcome(order, order, np.ones_like(bugs), bugs) for order in (risks, lines))
    return ChangeBacktest(
        since=iso_date(changes[0].time),
        until=iso_date(changes[-1].time),
        changes=len(changes),
        bug_introducing=int(np.count_nonzero(bugs)),
        rules=(_rule("defectscan", ours), _rule("lines added", by_size)),
        limits=tuple(_limit(limit, risks, bugs) for limit in _LIMITS if risks.max() > limit),
        calibration=tuple(_band(name, share, ours) for name, share in _BANDS.items()),
    )


def _rule(name: str, outcome: Outcome) -> ChangeRuleResult:
    blamed = outcome.fixes[outcome.by_score] > 0
    top_fifth = blamed[: len(blamed) // 5].sum() / blamed.sum()
    return ChangeRuleResult(name, _rounded(outcome.auc(outcome.lines)), _rounded(top_fifth))


def _limit(limit: float, risks: Floats, bugs: Floats) -> LimitResult:
    stopped = risks > limit
    return LimitResult(
        limit=limit,
        stopped=_rounded(stopped.mean()),
        caught=_rounded(bugs[stopped].sum() / bugs.sum()),
        precision=_rounded((bugs[stopped] > 0).mean()),
    )


def _band(name: str, share: float, outcome: Outcome) -> RiskBand:
    chosen = outcome.by_score[: ceil(share * len(outcome.scores))]
    predicted, observed = outcome.scores[chosen].mean(), (outcome.fixes[chosen] > 0).mean()
    return RiskBand(name, len(chosen), _rounded(predicted), _rounded(observed))


def _rounded(figure: float) -> float:
    return round(float(figure), 4)
