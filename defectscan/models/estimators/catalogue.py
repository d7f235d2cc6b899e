"""The estimators behind `--model`, set up for a scan's tens of thousands of standardised rows."""

from defectscan.models.estimators.co_training import CoTraining
from defectscan.models.estimators.cst_voting import CSTVoting
from defectscan.models.estimators.rocus import Rocus
from defectscan.models.estimators.self_training import SelfTraining
from defectscan.models.estimators.tri_training import TriTraining
from defectscan.models.learners.base import Classifier
from defectscan.models.learners.logistic import logistic
from defectscan.records.settings import ModelName

# The usual pool of 75 would add a few dozen rows to thousands, which changes nothing.
POOL = {"pool_size": 2000, "growth": 100, "refit_after": 0}
ROUNDS = 8


def build(name: ModelName, views: tuple[list[int], list[int]], seed: int) -> Classifier:
    """An unfitted estimator. The scan's own "rocus" corrects a prior, so it is not built here."""
    # Logistic regression ranks without ties, where trees and rules give a few dozen scores.
    learner = logistic(100, solver="newton-cholesky", warm_start=True)
    common = {"max_rounds": ROUNDS, "random_state": seed}
    match name:
        case "rocus-paper":
            return Rocus.paper(**common)
        case "self-training":
            return SelfTraining(learner, **common)
        case "co-training":
            return CoTraining(learner, views=views, **POOL, **common)
        case "tri-training":
            return TriTraining(learner, **common)
        case "cst-voting":
            return CSTVoting(learner, views=views, **POOL, **common)
    raise ValueError(f"The catalogue has no estimator named {name!r}.")
