"""The `evaluate` job: measures with intervals, and a plain verdict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace as amended

from defectscan.cache import Cache
from defectscan.evaluation.calibration import disjoint_bands, top_bands
from defectscan.evaluation.changes import backtest_changes
from defectscan.evaluation.folders import folder_result
from defectscan.evaluation.outcome import MEASURES
from defectscan.evaluation.trials import OURS, SIZE, Replay, replay_dates
from defectscan.models.prior import load_prior
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.arrays import Floats
from defectscan.records.backtest import Backtest, Estimate, FileResult, RuleResult, Trial
from defectscan.records.dates import DAY, iso_date
from defectscan.reports import backtest_verdict

RESAMPLES = 200
FEWEST_FIXED_AT_A_DATE = 5
FEWEST_FIXED = 20
_INTERVAL = (2.5, 97.5)


def backtest(target: Target, runtime: Runtime) -> Backtest:
    repository = target.need_repository("A backtest")
    trained_on = load_prior(target.settings.prior).trained_on
    with _with_a_cache(runtime) as cached:
        replays = replay_dates(target, cached)
        changes = backtest_changes(target, cached)
    fixed = sum(map(_fixed, replays.dates)) if replays.dates else None
    result = Backtest(
        project=target.name,
        revision=target.commit,
        model=target.settings.model,
        horizon_days=round(replays.horizon / DAY),
        changes=changes,
        trained_prior=repository.has_any([c for t in trained_on for c in (t.root, t.commit)]),
        verdict=backtest_verdict.too_few(fixed, FEWEST_FIXED, FEWEST_FIXED_AT_A_DATE),
        warnings=replays.warnings,
    )
    dates = [date for date in replays.dates if _fixed(date) >= FEWEST_FIXED_AT_A_DATE]
    if sum(map(_fixed, dates)) < FEWEST_FIXED:
        return result

    runtime.progress("Resampling")
    measures = _resampled(dates)
    verdicts = verdicts_on(measures)
    ours, files = [d.rules[OURS] for d in dates], [d.files for d in dates]
    file_auc, size_auc = (
        round(float(np.mean([f[rule].auc(np.ones_like(f[rule].lines)) for f in files])), 4)
        for rule in (OURS, SIZE)
    )
    return amended(
        result,
        trials=tuple(map(_trial, dates)),
        rules=tuple(_rule_result(name, dates, rows) for name, rows in measures.items()),
        calibration=top_bands(ours),
        reliability=disjoint_bands(ours),
        files=FileResult(file_auc, size_auc, top_bands([f[OURS] for f in files])),
        folders=folder_result([date.folders for date in dates]),
        verdict=" ".join(verdicts),
        verdicts=verdicts,
    )


@contextmanager
def _with_a_cache(runtime: Runtime) -> Iterator[Runtime]:
    """The dates' histories overlap, so even without the cache they share a temporary one."""
    if runtime.cache.file:
        yield runtime
    else:
        with TemporaryDirectory() as folder:
            yield replace(runtime, cache=Cache(Path(folder, "cache")))


def _fixed(date: Replay) -> int:
    return int((date.rules[OURS].fixes > 0).sum())


def _resampled(dates: Sequence[Replay]) -> dict[str, Floats]:
    """For each rule, its measures as measured, then a row for each resample.

    Whole files are drawn, since one fix often touches several of a file's functions. A file is
    drawn as often at every date, and for every rule.
    """
    paths = sorted({path for date in dates for path in date.paths})
    draws = np.random.default_rng(0).poisson(1, (RESAMPLES + 1, len(paths))).astype(float)
    draws[0] = 1
    columns = [np.searchsorted(paths, date.paths)[date.file_of_function] for date in dates]
    return {
        rule: np.mean(
            [
                [date.rules[rule].measures(draw[column]) for draw in draws]
                for date, column in zip(dates, columns, strict=True)
            ],
            axis=0,
        )
        for rule in dates[0].rules
    }


def _estimates(rows: Floats) -> dict[str, Estimate]:
    table = np.vstack([rows[0], np.percentile(rows[1:], _INTERVAL, axis=0)]).round(4)
    return {
        name: Estimate(*column) for name, column in zip(MEASURES, table.T.tolist(), strict=True)
    }


def _rule_result(name: str, dates: Sequence[Replay], rows: Floats) -> RuleResult:
    outcomes, shares = [date.rules[name] for date in dates], np.linspace(0, 1, 101)
    curve = np.mean([o.found(np.ones_like(o.lines), shares) for o in outcomes], axis=0)
    return RuleResult(name=name, curve=tuple(curve.round(4).tolist()), **_estimates(rows))


def _trial(date: Replay) -> Trial:
    ours = date.rules[OURS]
    measured = dict(zip(MEASURES, ours.measures(np.ones_like(ours.lines)), strict=True))
    return Trial(
        date=iso_date(date.commit.time),
        revision=date.commit.id,
        functions=len(ours.lines),
        fixed=_fixed(date),
        **{name: round(float(measured[name]), 4) for name in ("top20", "auc", "found10")},
    )


def verdicts_on(measures: dict[str, Floats]) -> tuple[str, ...]:
    """For each question, against the simple rule that answers it best."""
    estimates = {rule: _estimates(rows) for rule, rows in measures.items()}
    rules = [rule for rule in measures if rule != OURS]
    verdicts = []
    for measure in backtest_verdict.QUESTIONS:
        rival = max(rules, key=lambda rule: estimates[rule][measure].value)
        lead = _estimates(measures[OURS] - measures[rival])[measure]
        ours, theirs = estimates[OURS][measure].value, estimates[rival][measure].value
        verdicts.append(backtest_verdict.verdict(measure, ours, rival, theirs, lead))
    return tuple(verdicts)
