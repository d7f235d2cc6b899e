"""The models. A default scan uses only the modules at this level, which need numpy alone.

`estimators/` and `learners/` hold scikit-learn classifiers. They load on first use, since
scikit-learn is slow to import. The semi-supervised ones read -1 in `y` as unlabelled.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from defectscan.models.estimators.co_training import CoTraining
    from defectscan.models.estimators.cst_voting import CSTVoting
    from defectscan.models.estimators.rocus import Rocus
    from defectscan.models.estimators.self_training import SelfTraining
    from defectscan.models.estimators.tri_training import TriTraining
    from defectscan.models.learners.c45 import C45
    from defectscan.models.learners.ripper import Ripper
    from defectscan.models.learners.tabular import Encoded

__all__ = [
    "C45",
    "CSTVoting",
    "CoTraining",
    "Encoded",
    "Ripper",
    "Rocus",
    "SelfTraining",
    "TriTraining",
]

_MODULES = {
    "C45": "learners.c45",
    "CSTVoting": "estimators.cst_voting",
    "CoTraining": "estimators.co_training",
    "Encoded": "learners.tabular",
    "Ripper": "learners.ripper",
    "Rocus": "estimators.rocus",
    "SelfTraining": "estimators.self_training",
    "TriTraining": "estimators.tri_training",
}


def __getattr__(name: str) -> object:
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
