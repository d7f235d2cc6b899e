import doctest

import numpy as np
import pytest
from sklearn.metrics import brier_score_loss, recall_score

from defectscan.models import Rocus
from defectscan.models.estimators import rocus
from tests.models.samples import Diarist, clusters, keeping

LOGS, TRUTH = clusters(0, (900, 100), features=6, gap=0.8)
METRICS = np.exp(2 + LOGS)
Y = keeping(TRUTH, (180, 20))


def test_the_papers_setting_is_six_boosted_members_after_projection():
    committee = Rocus.paper(random_state=0).fit(METRICS, Y).committee_
    assert [len(member.stumps) for member in committee.members] == [10] * 6
    assert {projection.shape for projection in committee.projections} == {(6, 4)}


def test_hard_voting_follows_the_majority_of_the_members():
    model = Rocus.paper(n_estimators=7, random_state=0).fit(METRICS, Y)
    ayes = (model.committee_.log_odds(METRICS) > 0).sum(axis=0)
    assert {3, 4} <= set(ayes)
    assert (model.predict(METRICS) == (ayes >= 4)).all()


def test_the_history_tells_what_a_scikit_learn_member_was_last_fitted_on():
    model = Rocus.paper(estimator=Diarist(), random_state=0).fit(LOGS, Y)
    last = {turn.member: turn for turn in model.history_ if turn.refitted}
    assert len(last) == 6
    for index, turn in last.items():
        [(_, y)] = model.committee_.members[index].classifier.fits_
        assert np.bincount(y).tolist() == [180 + turn.majority, 20 + turn.minority]


def test_under_sampled_pseudo_labels_raise_recall_of_the_rare_class():
    def recall(**change):
        models = [Rocus.paper(random_state=seed, **change).fit(LOGS, Y) for seed in range(5)]
        return np.mean([recall_score(TRUTH[Y < 0], model.predict(LOGS[Y < 0])) for model in models])

    assert recall() > max(recall(max_rounds=0), recall(ratio=0)) + 0.02


def test_predict_finds_the_rare_class_and_calibrated_proba_gives_its_real_chance():
    model = Rocus(random_state=0).fit(METRICS, Y)
    score, chance = model.predict_proba(METRICS)[:, 1], model.calibrated_proba(METRICS)[:, 1]
    assert recall_score(TRUTH, model.predict(METRICS)) > 0.65
    assert chance.mean() == pytest.approx(0.1, abs=0.02)
    assert brier_score_loss(TRUTH, chance) < 0.7 * brier_score_loss(TRUTH, score)
    assert (chance.argsort() == score.argsort()).all()


def test_a_third_class_is_refused_with_the_alternatives():
    with pytest.raises(ValueError, match="3 classes; CSTVoting"):
        Rocus().fit(*clusters(0, (5, 5, 5)))


def test_the_example_in_the_docstring_runs():
    assert tuple(doctest.testmod(rocus)) == (0, 2)
