from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest

from defectscan.models.committee import Hyperparameters, affordable_size, train_committee
from defectscan.models.ridge import Ridge, collapse
from tests.models.samples import clusters

X, Y = clusters(0, (510, 90), features=6, gap=0.8)
LABELLED = 200
PLAN = Hyperparameters(pseudo_weight=0.25)


def traced(plan=PLAN, y=Y, **extras):
    """The committee, and the rows of each fit with the member that it gave."""
    fits = []

    def learner(rows, start):
        fits.append((rows, Ridge()(rows, start)))
        return fits[-1][1]

    return train_committee(X[:LABELLED], y[:LABELLED], X[LABELLED:], learner, plan, **extras), fits


def test_members_start_on_different_stratified_bootstraps():
    _, fits = traced()
    for rows, _ in fits[:6]:
        assert rows.weight.sum() == LABELLED
        assert rows.weight[rows.positive].sum() == Y[:LABELLED].sum()
        assert 0.5 < len(rows.X) / LABELLED < 0.75
    assert len({tuple(rows.weight) for rows, _ in fits[:6]}) == 6


def test_each_member_sees_its_own_projection_onto_two_thirds_as_many_unit_vectors():
    committee, fits = traced()
    assert {rows.X.shape[1] for rows, _ in fits} == {4}
    assert np.linalg.norm(committee.projections, axis=1) == pytest.approx(1)
    assert len({projection.tobytes() for projection in committee.projections}) == 6


def test_a_member_is_refitted_on_what_the_rest_of_the_committee_agrees_on():
    committee, fits = traced()
    first = [member for _, member in fits[:6]]
    assert all(turn.refitted for turn in committee.steps[:6])
    for turn, (rows, _) in zip(committee.steps[:6], fits[6:12], strict=True):
        others = [index for index in range(6) if index != turn.member]
        ayes = sum(first[i].log_odds(X @ committee.projections[i]) > 0 for i in others)
        sure, label = (ayes >= 4) | (ayes <= 1), ayes >= 4
        assert turn.error == pytest.approx(np.mean((label != Y)[:LABELLED][sure[:LABELLED]]))
        assert turn.confident == sure[LABELLED:].sum() < len(X) - LABELLED

        seen = X @ committee.projections[turn.member]
        sources = np.abs(rows.X[:, :1] - seen[:, 0]).argmin(axis=1)
        taught = sources[LABELLED:]
        assert sources[:LABELLED].tolist() == list(range(LABELLED))
        assert len(set(taught)) == turn.minority + turn.majority
        assert taught.min() >= LABELLED
        assert sure[taught].all()
        assert (rows.positive[LABELLED:] == label[taught]).all()
        assert set(rows.weight[LABELLED:]) == {0.25}


@pytest.mark.parametrize("ratio", [0.5, 1, 3])
@pytest.mark.parametrize("rare", [0, 1])
def test_pseudo_labels_keep_the_class_ratio_whichever_class_is_rare(ratio, rare):
    _, fits = traced(replace(PLAN, ratio=ratio), Y if rare else 1 - Y)
    assert len(fits) > 6
    for rows, _ in fits[6:]:
        minority = np.sum(rows.positive[LABELLED:] == rare)
        majority = len(rows.X) - LABELLED - minority
        assert ratio * majority <= minority <= ratio * (majority + 3)


def test_without_under_sampling_every_confident_row_is_taken():
    for turn in traced(replace(PLAN, ratio=0))[0].steps[:6]:
        assert turn.minority + turn.majority == turn.confident
        assert turn.majority > 2 * turn.minority


def test_later_refits_need_more_rows_and_fewer_errors_and_that_ends_the_rounds():
    steps = []
    for seed in range(10):
        committee, fits = traced(replace(PLAN, seed=seed))
        assert len(fits) == 6 + sum(turn.refitted for turn in committee.steps)
        assert not any(turn.refitted for turn in committee.steps[-6:])
        assert committee.steps[-1].round < PLAN.max_rounds
        for member in range(6):
            steps += pairwise(turn for turn in committee.steps[member::6] if turn.refitted)
    assert steps
    for old, new in steps:
        assert (
            new.error / old.error
            < (old.minority + old.majority) / (new.minority + new.majority)
            < 1
        )


@pytest.mark.parametrize(
    ("lesson", "last", "size"),
    [
        ((0.3, 80), (0.5, 0), 80),
        ((0.5, 80), (0.5, 0), 0),
        ((0.125, 150), (0.25, 100), 150),
        ((0.125, 900), (0.25, 100), 199),
        ((0.125, 100), (0.25, 100), 0),
        ((0.249, 900), (0.25, 100), 0),
        ((0, 900), (0.25, 100), 900),
        ((0, 900), (0, 100), 0),
    ],
)
def test_the_refit_condition_sub_samples_only_where_that_makes_it_hold(lesson, last, size):
    assert affordable_size(*lesson, *last) == size


@pytest.mark.parametrize("rounds", [0, 1])
def test_rounds_are_capped(rounds):
    assert len(traced(replace(PLAN, max_rounds=rounds))[0].steps) == 6 * rounds


def test_members_have_little_to_add_to_an_offset_that_is_right():
    true_log_odds = 0.8 * X.sum(axis=1) - 6 * 0.8**2 / 2
    offsets = {"offset": true_log_odds[:LABELLED], "unlabelled_offset": true_log_odds[LABELLED:]}
    corrected, alone = collapse(traced(**offsets)[0]), collapse(traced()[0])
    assert abs(corrected.weights.sum()) < alone.weights.sum() / 3


def test_without_labelled_rows_the_offset_stands():
    model = collapse(train_committee(X[:0], Y[:0], X, Ridge(), Hyperparameters()))
    assert not model.log_odds(X).any()
