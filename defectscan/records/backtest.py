"""The result of winding a repository back and checking its ranking against what followed."""

from msgspec import Struct

from defectscan.records.change_backtest import ChangeBacktest
from defectscan.records.report import SCHEMA_VERSION


class Estimate(Struct, frozen=True):
    """A figure with its 95% interval."""

    value: float
    low: float
    high: float


class RuleResult(Struct, frozen=True):
    """How one way of ranking did, as a mean over the dates."""

    name: str
    top20: Estimate  # share of the first 20 functions that were fixed
    auc: Estimate
    found5: Estimate  # share of the fixes in the first 5% of lines
    found10: Estimate
    found20: Estimate
    curve: tuple[float, ...]  # share of the fixes found after 0%, 1%, ... 100% of lines


class CalibrationBand(Struct, frozen=True):
    name: str  # such as "top 1%"
    modules: int
    predicted: float  # mean score
    observed: float  # share that was fixed


class Trial(Struct, frozen=True):
    """One date of the backtest, with the scan's own figures."""

    date: str
    revision: str
    functions: int
    fixed: int
    top20: float
    auc: float
    found10: float


class FileResult(Struct, frozen=True):
    auc: float
    size_auc: float  # of sorting files by size
    calibration: tuple[CalibrationBand, ...]


class FolderForecast(Struct, frozen=True):
    """How one way of forecasting each folder's fixes did, over all the dates."""

    name: str
    predicted: float  # fixes in all
    error: float  # the folders' absolute errors, summed, as a share of the observed fixes
    misplaced: float  # the share of the forecast that lay in the wrong folder, whatever its total


class FolderResult(Struct, frozen=True):
    folders: int  # with functions, at the latest date
    observed: int  # fixes in all
    forecasts: tuple[FolderForecast, ...]  # "defectscan" first


class Backtest(Struct, frozen=True, kw_only=True):
    """With too few fixes to tell, only the verdict and perhaps the trials are filled."""

    schema_version: int = SCHEMA_VERSION
    project: str
    revision: str | None
    model: str
    horizon_days: int
    trials: tuple[Trial, ...] = ()
    rules: tuple[RuleResult, ...] = ()  # "defectscan" first, then the simple rules
    calibration: tuple[CalibrationBand, ...] = ()  # top 1%, top 10%, all
    reliability: tuple[CalibrationBand, ...] = ()  # disjoint bands of rising score, to plot
    files: FileResult | None = None
    folders: FolderResult | None = None
    changes: ChangeBacktest | None = None  # None with too few fixes traced to year-old changes
    trained_prior: bool = False  # this repository helped to train the prior
    verdict: str
    verdicts: tuple[str, ...] = ()  # the same, a question at a time
    warnings: tuple[str, ...] = ()
