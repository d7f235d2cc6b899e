"""CST-Voting and its three members, round by round."""

from collections import Counter
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid
from sklearn.tree import DecisionTreeClassifier

from defectscan.models import C45, CoTraining, CSTVoting, SelfTraining, TriTraining
from defectscan.models.estimators.semi_supervised import majority_vote
from tests.models.samples import Diarist, clusters, keeping

X, TRUTH = clusters(0, (300, 100), gap=1.2)
Y = keeping(TRUTH, (30, 10))


def test_self_training_spreads_along_a_chain_one_link_a_round():
    chain = np.array([0, 1, 2, 3, 4, 5, 6, 7.5, 20, 20.5])[:, None]
    y = np.array([0, -1, -1, -1, -1, -1, -1, -1, 1, 1])

    def within_one_step(distances):
        return np.where(distances <= 1, 1, 1e-6)

    learner = KNeighborsClassifier(3, weights=within_one_step)
    model = SelfTraining(learner, max_rounds=2).fit(chain, y)
    assert model.labelled_in_round_.tolist() == [0, 1, 2, -1, -1, -1, -1, -1, 0, 0]


def test_each_view_labels_the_rows_it_is_surest_of_for_both_learners():
    views = [[0, 1], [2, 3]]
    model = CoTraining(
        Diarist(), views=views, pool_size=1000, growth=4, refit_after=0, max_rounds=3
    ).fit(X, Y)
    y = Y.copy()
    for number in 1, 2, 3:
        known = y != -1
        for view, columns in enumerate(views):
            rows, labels = model.estimators_[view].fits_[number - 1]
            assert (rows == X[known][:, columns]).all()
            assert (labels == y[known]).all()
            chances = GaussianNB().fit(rows, labels).predict_proba(X[:, columns])
            for label, quota in (0, 3), (1, 1):
                y[np.argsort(-chances[:, label] * (y == -1))[:quota]] = label
    assert {each.row: each.label for each in model.history_} == {
        row: y[row] for row in np.flatnonzero(y != Y)
    }


def test_co_training_keeps_a_rare_class_in_proportion():
    model = CoTraining(GaussianNB(), growth=1, max_rounds=20, random_state=0).fit(X, Y)
    assert Counter(each.label for each in model.history_) == {0: 30, 1: 10}


def test_co_training_stops_when_the_unlabelled_rows_run_out():
    y = np.where(np.arange(len(X)) < 5, -1, TRUTH)
    model = CoTraining(GaussianNB(), random_state=0).fit(X, y)
    assert sorted(each.row for each in model.history_) == [0, 1, 2, 3, 4]


def test_co_training_refits_after_a_tenth_more_rows_and_at_the_end():
    model = CoTraining(Diarist(), random_state=0).fit(X, Y)
    sizes = [len(y) for _, y in model.estimators_[0].fits_]
    assert all(1.1 * old < new <= 1.1 * old + 6 for old, new in pairwise(sizes[:-1]))
    assert sizes[-1] == 40 + len(model.history_) == 200


def test_random_views_halve_the_columns():
    first, second = CoTraining(max_rounds=0).fit(*clusters(0, features=7)).views_
    assert (len(first), sorted([*first, *second])) == (4, list(range(7)))


def test_views_can_be_named_and_categorical_columns_follow_into_them():
    model = CSTVoting(C45(categorical_features=[3]), views=[["a", "b"], ["d", "c"]], max_rounds=1)
    voter = model.fit(pd.DataFrame(X.round(), columns=list("abcd")), Y).co_training_
    assert [view.tolist() for view in voter.views_] == [[0, 1], [3, 2]]
    assert [list(tree.categories_) for tree in voter.estimators_] == [[], [0]]


def test_tri_training_teaches_each_member_what_the_other_two_agree_on():
    model = TriTraining(Diarist(), random_state=0).fit(X, Y)
    first = [GaussianNB().fit(*member.fits_[0]).predict(X) for member in model.estimators_]
    assert all(step.taken for step in model.history_[:3])
    for step, member in zip(model.history_, model.estimators_, strict=False):
        one, other = first[step.member - 1], first[step.member - 2]
        agreed = one == other
        assert step.error == pytest.approx(np.mean((one != Y)[agreed & (Y != -1)]))
        assert step.offered == np.sum(agreed & (Y == -1))
        rows, labels = member.fits_[1]
        taught = np.abs(rows[40:, :1] - X[:, 0]).argmin(axis=1)
        assert len(set(taught)) == step.taken
        assert (agreed & (Y == -1))[taught].all()
        assert (labels[40:] == one[taught]).all()


def test_tri_training_sub_samples_so_that_the_expected_errors_fall():
    steps = []
    for seed in range(10):
        blurred, truth = clusters(seed, gap=0.3)
        model = TriTraining(DecisionTreeClassifier(min_samples_leaf=2), random_state=seed)
        history = model.fit(blurred, keeping(truth, 40)).history_
        assert not any(step.taken for step in history[-3:])
        for member in range(3):
            steps += pairwise(step for step in history[member::3] if step.taken)
    assert any(new.taken < new.offered for _, new in steps)
    for old, new in steps:
        assert new.taken > old.taken
        assert new.error * new.taken < old.error * old.taken + 1e-9


def test_cst_voting_follows_the_majority_of_its_three_methods():
    model = CSTVoting(DecisionTreeClassifier(), max_rounds=5, random_state=0).fit(X, Y)
    voters = model.co_training_, model.self_training_, model.tri_training_
    ayes = sum(voter.predict(X) for voter in voters)
    assert set(ayes) == {0, 1, 2, 3}
    assert (model.predict(X) == (ayes >= 2)).all()


def test_two_doubtful_voters_beat_a_certain_one_and_a_three_way_split_goes_to_the_surest():
    doubtful, certain, third = [[0.34, 0.33, 0.33]], [[0, 1, 0]], [[0.2, 0.2, 0.6]]
    assert majority_vote([doubtful, doubtful, certain]).argmax() == 0
    assert majority_vote([doubtful, certain, third]).argmax() == 1


def test_fitting_the_voters_in_parallel_changes_nothing():
    model = CSTVoting(DecisionTreeClassifier(), max_rounds=3, random_state=0)
    expected = model.fit(X, Y).predict_proba(X)
    assert (model.set_params(n_jobs=2).fit(X, Y).predict_proba(X) == expected).all()


@pytest.mark.filterwarnings("ignore:::sklearn.neighbors")  # A bootstrap may repeat one row.
@pytest.mark.parametrize("make", [SelfTraining, CoTraining, TriTraining, CSTVoting])
def test_unlabelled_rows_help_where_clusters_are_classes_and_views_are_independent(make):
    gains = []
    for seed in range(8):
        features, truth = clusters(seed, (200, 200), features=40, gap=0.7)
        y, model = keeping(truth, 3), make(NearestCentroid(), max_rounds=20, random_state=seed)
        fresh = clusters(100 + seed, (200, 200), features=40, gap=0.7)
        alone = NearestCentroid().fit(features[y != -1], y[y != -1]).score(*fresh)
        gains.append(model.fit(features, y).score(*fresh) - alone)
    assert np.mean(gains) > 0.02
