"""The `evaluate` job: figures with intervals, and a plain verdict."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from msgspec.structs import replace as amended

from defectscan.cache import Cache
from defectscan.evaluation.calibration import disjoint_bands, top_bands
from defectscan.evaluation.figures import FIGURES
from defectscan.evaluation.trials import OURS, SIZE, Replay, replay_dates
from defectscan.models.prior import load_prior
from defectscan.pipeline.past import Past
from defectscan.pipeline.project import Project
from defectscan.records.arrays import Floats
from defectscan.records.backtest import Backtest, Estimate, FileResult, RuleResult, Trial
from defectscan.records.dates import DAY, iso_date

RESAMPLES = 200
FEWEST_FIXED_AT_A_DATE = 5
FEWEST_FIXED = 20
_INTERVAL = (2.5, 97.5)
_CHANCE_IN_10_PERCENT = 0.10


def backtest(project: Project) -> Backtest:
    repository = project.need_repository("A backtest")
    teachers = load_prior(project.settings.prior).trained_on
    result = Backtest(
        project=project.name,
        revision=project.commit,
        model=project.settings.model,
        horizon_days=0,
        trained_prior=repository.has_any([c for t in teachers for c in (t.root, t.commit)]),
        verdict="Too few fixes to tell: there is too little history of source files to wind back.",
    )
    if project.commit is None:
        return result
    with _with_a_cache(project) as cached:
        tree = cached.tree()
        replays = replay_dates(Past(cached, repository, tree, cached.scope(tree)), project.commit)
    result = amended(result, horizon_days=round(replays.horizon / DAY), warnings=replays.warnings)
    dates = [date for date in replays.dates if _fixed(date) >= FEWEST_FIXED_AT_A_DATE]
    if sum(map(_fixed, dates)) < FEWEST_FIXED:
        verdict = (
            f"Too few fixes to tell. A verdict takes {FEWEST_FIXED} fixed functions, at least"
            f" {FEWEST_FIXED_AT_A_DATE} to a date, and the period tested had"
            f" {sum(map(_fixed, replays.dates))}."
        )
        return amended(result, verdict=verdict) if replays.dates else result

    project.progress("Resampling")
    figures = _resampled(dates)
    ours, files = [d.rules[OURS] for d in dates], [d.files for d in dates]
    file_auc, size_auc = (
        round(float(np.mean([f[rule].auc(np.ones_like(f[rule].lines)) for f in files])), 4)
        for rule in (OURS, SIZE)
    )
    return amended(
        result,
        trials=tuple(map(_trial, dates)),
        rules=tuple(_rule_result(name, dates, rows) for name, rows in figures.items()),
        calibration=top_bands(ours),
        reliability=disjoint_bands(ours),
        files=FileResult(file_auc, size_auc, top_bands([f[OURS] for f in files])),
        verdict=verdict_on(figures),
    )


@contextmanager
def _with_a_cache(project: Project) -> Iterator[Project]:
    """The dates' histories overlap, so even without the cache they share a passing one."""
    if project.cache.file:
        yield project
    else:
        with TemporaryDirectory() as folder:
            yield replace(project, cache=Cache(Path(folder, "cache")))


def _fixed(date: Replay) -> int:
    return int((date.rules[OURS].fixes > 0).sum())


def _resampled(dates: Sequence[Replay]) -> dict[str, Floats]:
    """For each rule, its figures as measured, then a row for each resample.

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
                [date.rules[rule].figures(draw[column]) for draw in draws]
                for date, column in zip(dates, columns, strict=True)
            ],
            axis=0,
        )
        for rule in dates[0].rules
    }


def _estimates(rows: Floats) -> dict[str, Estimate]:
    table = np.vstack([rows[0], np.percentile(rows[1:], _INTERVAL, axis=0)]).round(4)
    return {name: Estimate(*column) for name, column in zip(FIGURES, table.T.tolist(), strict=True)}


def _rule_result(name: str, dates: Sequence[Replay], rows: Floats) -> RuleResult:
    outcomes, shares = [date.rules[name] for date in dates], np.linspace(0, 1, 101)
    curve = np.mean([o.found(np.ones_like(o.lines), shares) for o in outcomes], axis=0)
    return RuleResult(name=name, curve=tuple(curve.round(4).tolist()), **_estimates(rows))


def _trial(date: Replay) -> Trial:
    ours = date.rules[OURS]
    figures = dict(zip(FIGURES, ours.figures(np.ones_like(ours.lines)), strict=True))
    shown = (round(float(figures[name]), 4) for name in ("top20", "auc", "found10"))
    return Trial(iso_date(date.commit.time), date.commit.id, len(ours.lines), _fixed(date), *shown)


def verdict_on(figures: dict[str, Floats]) -> str:
    """A rule is beaten only if the interval of the difference in AUC lies above zero."""
    ours, size = _estimates(figures[OURS]), _estimates(figures[SIZE])
    leads = {
        rule: _estimates(figures[OURS] - rows)["auc"]
        for rule, rows in figures.items()
        if rule != OURS
    }
    against_size = f"AUC {ours['auc'].value:.2f} against {size['auc'].value:.2f}"
    if leads[SIZE].high < 0:
        verdict = f"No better than sorting by size here; in fact worse ({against_size})."
    elif leads[SIZE].low <= 0:
        verdict = f"No better than sorting by size here, within the noise ({against_size})."
    elif rivals := [rule for rule, lead in leads.items() if lead.low <= 0]:
        verdict = (
            f"Better than sorting by size here ({against_size}),"
            f" but not clearly better than {' or '.join(rivals)}."
        )
    else:
        verdict = (
            f"Better than sorting by size here ({against_size}), and by AUC than every other rule."
        )
    found = ours["found10"]
    luck = "" if found.low > _CHANCE_IN_10_PERCENT else ", which could be chance"
    return (
        f"{verdict} Reading 10% of the lines by density finds {found.value:.0%} of the fixes{luck}."
    )
