"""How well the risk of past changes foretold the fixes that were traced back to them."""

from msgspec import Struct


class ChangeRuleResult(Struct, frozen=True):
    """How one way of ordering changes did."""

    name: str
    auc: float
    top_fifth: float  # the share of the bug-introducing changes that it put in the first fifth


class LimitResult(Struct, frozen=True):
    """What one value of `--fail-above` would have done."""

    limit: float
    stopped: float  # the share of all changes
    caught: float  # the share of the traced bugs that those changes introduced
    precision: float  # the share of those changes that introduced a bug


class RiskBand(Struct, frozen=True):
    name: str  # "top 10%" or "all"
    changes: int
    predicted: float  # mean risk
    observed: float  # the share that introduced a bug


class ChangeBacktest(Struct, frozen=True, kw_only=True):
    """The changes between two dates, each followed for a year."""

    since: str
    until: str
    changes: int
    bug_introducing: int
    rules: tuple[ChangeRuleResult, ...]  # "defectscan", then "lines added"
    limits: tuple[LimitResult, ...]  # rising
    calibration: tuple[RiskBand, ...]
