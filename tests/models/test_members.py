"""The two numpy members of the committee, against scikit-learn's versions of them."""

import numpy as np
import pytest
from sklearn.ensemble import AdaBoostClassifier

from defectscan.models.committee import Hyperparameters, Rows, train_committee
from defectscan.models.learners.logistic import logistic
from defectscan.models.learners.stumps import AdaBoost
from defectscan.models.ridge import Ridge, collapse, probability, recentre
from tests.models.samples import clusters

X, Y = clusters(0, (170, 30), gap=1)
WEIGHT = np.random.default_rng(0).uniform(0.5, 3, len(Y))


def rows(features=X, y=Y, weight=WEIGHT, offset=0.0):
    return Rows(features, y == 1, weight[: len(y)], np.full(len(y), offset))


@pytest.mark.parametrize("balanced", [False, True])
@pytest.mark.parametrize("precision", [np.float32, np.float64])
def test_ridge_finds_the_same_minimum_as_logistic_regression(balanced, precision):
    reference = logistic(10, class_weight="balanced" if balanced else None, tol=1e-9)
    reference.fit(X, Y, sample_weight=WEIGHT)
    model = Ridge(penalty=10, balanced=balanced)(rows(X.astype(precision)))
    assert model.log_odds(X) == pytest.approx(reference.decision_function(X), abs=5e-3)


@pytest.mark.parametrize("offset", [-30, 2, 30])
def test_ridge_cancels_an_offset_however_wrong(offset):
    learner = Ridge(intercept_penalty=1e-6)
    expected = learner(rows()).log_odds(X)
    assert learner(rows(offset=offset)).log_odds(X) + offset == pytest.approx(expected, abs=0.01)


def test_a_collapsed_committee_gives_its_members_mean_log_odds():
    committee = train_committee(X[:100], Y[:100], X[100:], Ridge(), Hyperparameters())
    assert collapse(committee).log_odds(X) == pytest.approx(committee.log_odds(X).mean(axis=0))


def test_recentring_undoes_class_balancing():
    def mean_chance(model):
        return np.average(probability(model.log_odds(X)), weights=WEIGHT)

    balanced, share = Ridge()(rows()), np.average(Y, weights=WEIGHT)
    assert mean_chance(balanced) > 1.5 * share
    assert mean_chance(recentre(balanced, rows())) == pytest.approx(share, abs=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_adaboost_fits_the_same_model_as_scikit_learn(seed):
    features, y = clusters(seed, (150, 50), gap=0.7)
    reference = AdaBoostClassifier(n_estimators=10).fit(features, y, sample_weight=WEIGHT)
    expected = reference.decision_function(features) * reference.estimator_weights_.sum() / 2
    assert AdaBoost()(rows(features, y)).log_odds(features) == pytest.approx(expected)


def test_adaboost_stops_at_a_perfect_stump_and_at_a_useless_one():
    y = np.array([0, 0, 1, 1])
    assert len(AdaBoost()(rows(y[:, None] * 1.0, y)).stumps) == 1
    assert AdaBoost()(rows(np.ones((4, 1)), y, np.ones(4))).stumps == ()
