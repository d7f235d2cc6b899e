"""The prior: linear models fitted on other repositories, which a scan starts from."""

import math
from pathlib import Path

import msgspec
import numpy as np
from msgspec import Struct

from defectscan.errors import ConfigError
from defectscan.models.ridge import probability
from defectscan.records.arrays import Floats

SHIPPED = Path(__file__).with_name("prior.json")
FORMAT_VERSION = 1
_SHARE_FLOOR = 0.005


class Term(Struct, frozen=True):
    weight: float  # log-odds for each unit of the feature
    spread: float  # its standard deviation in training, which puts features on one scale


class _Terms(Struct, frozen=True, kw_only=True):
    terms: dict[str, Term]

    def weights(self, names: tuple[str, ...]) -> Floats:
        return np.array([term.weight for term in self._terms(names)], np.float32)

    def spreads(self, names: tuple[str, ...]) -> Floats:
        return np.array([term.spread for term in self._terms(names)], np.float32)

    def _terms(self, names: tuple[str, ...]) -> list[Term]:
        """A prior that was fitted before a feature existed gives it no weight."""
        return [self.terms.get(name, Term(0.0, 1.0)) for name in names]


class LinearModel(_Terms, frozen=True):
    """Terms order the modules. How many get fixed at all is forecast from how many lately were."""

    level: float
    persistence: float

    def forecast(self, fix_share: float) -> float:
        """The share of modules to be fixed in the coming year."""
        return 1 / (1 + math.exp(-self.level - self.persistence * share_log_odds(fix_share)))


class ChangeModel(_Terms, frozen=True):
    """The log-odds that a fix within a year is traced back to a change."""

    intercept: float


class ModelPair(Struct, frozen=True):
    function: LinearModel
    file: LinearModel


class TrainingRepository(Struct, frozen=True):
    """A repository that the prior was fitted on."""

    name: str
    commit: str
    root: str


class Prior(Struct, frozen=True):
    version: int
    trained_on: tuple[TrainingRepository, ...]
    models: dict[str, ModelPair]  # by `HistoryDepth`
    change: ChangeModel | None = None

    def for_depth(self, depth: str) -> ModelPair:
        if depth not in self.models:
            raise ConfigError(f"the prior has no '{depth}' model. Fit it again.")
        return self.models[depth]

    def encode(self) -> bytes:
        return msgspec.json.format(msgspec.json.encode(self), indent=1) + b"\n"


def load_prior(file: str | None) -> Prior:
    try:
        prior = msgspec.json.decode(Path(file or SHIPPED).read_bytes(), type=Prior)
    except (OSError, msgspec.DecodeError) as error:
        raise ConfigError(f"cannot read the prior {file}: {error}") from error
    if prior.version != FORMAT_VERSION:
        raise ConfigError(f"the prior {file} has format {prior.version}. Upgrade defectscan.")
    return prior


def load_change_model(file: str | None) -> ChangeModel:
    """A prior that has none of its own takes the shipped one."""
    model = load_prior(file).change or load_prior(None).change
    assert model
    return model


def share_log_odds(share: float) -> float:
    return math.log((share + _SHARE_FLOOR) / (1 - share + _SHARE_FLOOR))


def levelled(log_odds: Floats, share: float) -> Floats:
    """The log-odds, all shifted alike so that their mean probability is `share`."""
    if not len(log_odds):
        return log_odds
    shifted: Floats = log_odds.astype(np.float64) - log_odds.mean() + math.log(share / (1 - share))
    for _ in range(50):
        chances = probability(shifted)
        step = (share - chances.mean()) / (chances * (1 - chances)).mean()
        shifted += np.clip(step, -1, 1)
        if abs(step) < 1e-9:
            break
    return shifted
