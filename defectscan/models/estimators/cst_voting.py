"""CST-Voting: the majority of Co-training, Self-training and Tri-training."""

import numpy as np
from sklearn.utils.parallel import Parallel, delayed

from defectscan.models.estimators.co_training import CoTraining, Views
from defectscan.models.estimators.self_training import SelfTraining
from defectscan.models.estimators.semi_supervised import SEED_LIMIT, SemiSupervised, majority_vote
from defectscan.models.estimators.tri_training import TriTraining
from defectscan.models.learners.base import Estimator, Seed
from defectscan.records.arrays import Floats, Ints


class CSTVoting(SemiSupervised):
    """Three semi-supervised methods, fitted with the same base learner, vote on each row.

    G. Kostopoulos, I. E. Livieris, S. Kotsiantis and V. Tampakas, "CST-Voting: A semi-supervised
    ensemble method for classification problems", 2018, doi:10.3233/JIFS-169571. The paper does
    not say what happens when all three differ; here their mean probability decides.

    Parameters
    ----------
    estimator : the base learner; by default, logistic regression on standardised features.
    views, pool_size, growth, refit_after : see `CoTraining`.
    threshold : see `SelfTraining`.
    max_rounds : the most rounds that each of the three may run.
    n_jobs : how many of the three to fit at once, through joblib. It does not change the result.
    random_state : seeds all three.

    Attributes
    ----------
    co_training_, self_training_, tri_training_ : the fitted voters, which number classes by their
        place in `classes_`.
    """

    def __init__(
        self,
        estimator: Estimator = None,
        *,
        views: Views | None = None,
        pool_size: int = 75,
        growth: int | None = None,
        refit_after: float = 0.1,
        threshold: float = 0.95,
        max_rounds: int = 40,
        n_jobs: int | None = None,
        random_state: Seed = None,
    ) -> None:
        self.estimator = estimator
        self.views = views
        self.pool_size = pool_size
        self.growth = growth
        self.refit_after = refit_after
        self.threshold = threshold
        self.max_rounds = max_rounds
        self.n_jobs = n_jobs
        self.random_state = random_state

    def _train(self, X: Floats, y: Ints, random: np.random.Generator) -> None:
        # The voters see a bare matrix, so columns go to them by position.
        views = None if self.views is None else [self._columns(v, "each view") for v in self.views]
        learner = self._learner()
        voters = [
            CoTraining(
                learner,
                views=views,
                pool_size=self.pool_size,
                growth=self.growth,
                refit_after=self.refit_after,
            ),
            SelfTraining(learner, threshold=self.threshold),
            TriTraining(learner),
        ]
        for voter in voters:
            seed = int(random.integers(SEED_LIMIT))
            voter.set_params(max_rounds=self.max_rounds, random_state=seed)
        fitted = Parallel(self.n_jobs)(delayed(voter.fit)(X, y) for voter in voters)
        self.co_training_, self.self_training_, self.tri_training_ = fitted

    def _predict_proba(self, X: Floats) -> Floats:
        voters = self.co_training_, self.self_training_, self.tri_training_
        return majority_vote([voter.predict_proba(X) for voter in voters])
