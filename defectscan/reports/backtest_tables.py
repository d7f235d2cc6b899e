"""A backtest's figures as tables of text, each with its heading row first."""

from collections.abc import Sequence

from defectscan.records.backtest import Backtest, CalibrationBand, Estimate, FolderResult
from defectscan.records.change_backtest import ChangeBacktest
from defectscan.reports.wording import SHORT_COMMIT, counted

Table = list[tuple[str, ...]]

LEGEND = (
    "Top 20: how many of the first 20 functions were fixed. AUC: the chance that a fixed function "
    "outranks one that was not. Found: the share of fixes within that share of the lines, which "
    "defectscan reads in order of density. Brackets hold 95% intervals."
)
FOLDERS_LEGEND = (
    "Error: the folders' misses, summed, as a share of the observed fixes. Misplaced: the share "
    "of the forecast that lay in the wrong folder, whatever its total. Lower is better."
)


def method(backtest: Backtest) -> str:
    return (
        f"Ranked at {counted(len(backtest.trials), 'past date')} with only what was known then, "
        f"and checked against the fixes of the next {backtest.horizon_days} days."
    )


def prior_note(backtest: Backtest) -> str | None:
    if not backtest.trained_prior:
        return None
    return "This repository helped to train the prior, so these figures may flatter it."


def accuracy(backtest: Backtest) -> Table:
    rows = [
        (rule.name, _interval(rule.top20, 20, ".1f"), _interval(rule.auc, 1, ".2f"))
        for rule in backtest.rules
    ]
    return [("Ranked by", "Top 20", "AUC"), *rows]


def effort(backtest: Backtest) -> Table:
    rows = [
        (rule.name, *map(_share, (rule.found5, rule.found10, rule.found20)))
        for rule in backtest.rules
    ]
    return [("Ranked by", "Found in 5%", "in 10%", "in 20%"), *rows]


def calibration(level: str, bands: Sequence[CalibrationBand]) -> Table:
    rows = [
        (band.name, f"{band.modules:,}", f"{band.predicted:.1%}", f"{band.observed:.1%}")
        for band in bands
    ]
    return [("Calibration", f"{level.title()}s", "Predicted", "Observed"), *rows]


def trials(backtest: Backtest) -> Table:
    rows = [
        (
            trial.date,
            trial.revision[:SHORT_COMMIT],
            f"{trial.functions:,}",
            f"{trial.fixed:,}",
            f"{trial.top20 * 20:.0f}",
            f"{trial.auc:.2f}",
            f"{trial.found10:.0%}",
        )
        for trial in backtest.trials
    ]
    return [("Date", "Commit", "Functions", "Fixed", "Top 20", "AUC", "Found in 10%"), *rows]


def files_note(backtest: Backtest) -> str | None:
    if (files := backtest.files) is None:
        return None
    return f"Files: AUC {files.auc:.2f}, against {files.size_auc:.2f} for sorting them by size."


def folders(result: FolderResult) -> Table:
    rows = [
        (
            forecast.name,
            f"{forecast.predicted:,.0f}",
            f"{result.observed:,}",
            f"{forecast.error:.0%}",
            f"{forecast.misplaced:.0%}",
        )
        for forecast in result.forecasts
    ]
    title = f"Fixes in {counted(result.folders, 'folder')}"
    return [(title, "Predicted", "Observed", "Error", "Misplaced"), *rows]


def change_rules(backtest: ChangeBacktest) -> Table:
    rows = [(rule.name, f"{rule.auc:.2f}", f"{rule.top_fifth:.0%}") for rule in backtest.rules]
    return [("Changes ranked by", "AUC", "Culprits in top fifth"), *rows]


def change_limits(backtest: ChangeBacktest) -> Table:
    rows = [
        (f"{row.limit:g}", f"{row.stopped:.1%}", f"{row.caught:.0%}", f"{row.precision:.0%}")
        for row in backtest.limits
    ]
    return [("--fail-above", "Changes stopped", "Bugs caught", "Stopped rightly"), *rows]


def change_calibration(backtest: ChangeBacktest) -> Table:
    bands = [
        CalibrationBand(band.name, band.changes, band.predicted, band.observed)
        for band in backtest.calibration
    ]
    return calibration("change", bands)


def _interval(estimate: Estimate, scale: int, spec: str, unit: str = "") -> str:
    value, low, high = (
        format(figure * scale, spec) for figure in (estimate.value, estimate.low, estimate.high)
    )
    return f"{value}{unit} ({low}-{high})"


def _share(estimate: Estimate) -> str:
    return _interval(estimate, 100, ".0f", "%")
