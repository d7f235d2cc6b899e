"""C4.5, RIPPER and the encoding for distance-based learners."""

from itertools import product
from math import log2

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.datasets import load_iris
from sklearn.neighbors import KNeighborsClassifier

from defectscan.models import C45, Encoded, Ripper
from defectscan.models.learners.c45 import extra_errors
from defectscan.models.learners.ripper import Condition
from defectscan.models.learners.ripper_rules import exception_bits, rule_bits

SUNNY, OVERCAST, RAINY = 0, 1, 2
# Quinlan's weather data: outlook, temperature, humidity, windy, and whether to play.
WEATHER = np.array(
    [
        [SUNNY, 85, 85, 0, 0],
        [SUNNY, 80, 90, 1, 0],
        [OVERCAST, 83, 86, 0, 1],
        [RAINY, 70, 96, 0, 1],
        [RAINY, 68, 80, 0, 1],
        [RAINY, 65, 70, 1, 0],
        [OVERCAST, 64, 65, 1, 1],
        [SUNNY, 72, 95, 0, 0],
        [SUNNY, 69, 70, 0, 1],
        [RAINY, 75, 80, 0, 1],
        [SUNNY, 75, 70, 1, 1],
        [OVERCAST, 72, 90, 1, 1],
        [OVERCAST, 81, 75, 0, 1],
        [RAINY, 71, 91, 1, 0],
    ]
)


def weather_tree():
    return C45(categorical_features=[0, 3]).fit(WEATHER[:, :4], WEATHER[:, 4])


def test_c45_grows_quinlans_weather_tree():
    root = weather_tree().tree_
    sunny, overcast, rainy = root.children
    assert root.split == (0, 3, None)
    assert (sunny.split, overcast.split, rainy.split) == ((2, 2, 77.5), None, (3, 2, None))
    assert root.leaves == 5


@pytest.mark.parametrize("outlook", [np.nan, 7], ids=["missing", "never seen"])
def test_c45_sends_an_unknown_value_down_every_branch_in_part(outlook):
    # Humid and calm: no if sunny (5 of 14 days), and yes otherwise.
    assert weather_tree().predict_proba([[outlook, 70, 90, 0]])[0] == pytest.approx(
        [5 / 14, 9 / 14]
    )


def test_c45_divides_a_training_row_with_a_missing_value():
    X = [[0]] * 6 + [[1]] * 3 + [[np.nan]]
    low, high = C45().fit(X, [0] * 6 + [1] * 4).tree_.children
    assert [*low.counts, *high.counts] == pytest.approx([6, 2 / 3, 0, 3 + 1 / 3])


def test_c45_builds_the_same_iris_tree_as_j48():
    X, y = load_iris(return_X_y=True)
    model = C45().fit(X, y)
    assert (model.tree_.leaves, model.score(X, y)) == (5, 0.98)


@pytest.mark.parametrize(
    ("rows", "errors", "limit"), [(6, 0, 0.206), (9, 0, 0.143), (1, 0, 0.75), (16, 1, 0.155)]
)
def test_c45_estimates_error_rates_pessimistically(rows, errors, limit):
    assert (errors + extra_errors(rows, errors, 0.25)) / rows == pytest.approx(limit, abs=1e-3)


def test_c45_prunes_more_as_its_confidence_falls():
    random = np.random.default_rng(0)
    X = random.integers(3, size=(300, 6))
    y = (X[:, 0] == 0) ^ (random.random(300) < 0.25)
    lax, strict = (C45(confidence=c, categorical_features=range(6)).fit(X, y) for c in (0.5, 0.05))
    assert strict.tree_.leaves == 3 < lax.tree_.leaves


def test_ripper_recovers_rules_for_each_class_from_the_rarest_up():
    X = np.array(list(product(range(4), range(10), range(3))) * 3)
    y = np.select([(X[:, 0] == 2) & (X[:, 1] >= 7), X[:, 1] <= 2], ["rare", "middling"], "common")
    model = Ripper(categorical_features=[0], random_state=0).fit(X, y)
    assert [set(rule.conditions) for rule in model.rules_] == [
        {Condition(0, "==", 2), Condition(1, ">=", 7)},
        {Condition(1, "<=", 2)},
        set(),
    ]
    assert model.predict([[2, 9, 0], [0, 0, 0], [2, np.nan, 0]]).tolist() == [
        "rare",
        "middling",
        "common",
    ]


def test_ripper_finds_no_rule_in_noise():
    random = np.random.default_rng(0)
    model = Ripper(random_state=0).fit(random.random((400, 5)), random.random(400) < 0.3)
    assert len(model.rules_) == 1


def test_ripper_gains_from_optimising_on_noisy_labels():
    def accuracy(seed, optimisations):
        random = np.random.default_rng(seed)
        X = random.random((1400, 6))
        truth = ((X[:, 0] > 0.6) & (X[:, 1] > 0.5)) | ((X[:, 2] < 0.4) & (X[:, 3] < 0.5))
        noisy = truth[:400] ^ (random.random(400) < 0.15)
        model = Ripper(optimisations=optimisations, random_state=seed).fit(X[:400], noisy)
        return model.score(X[400:], truth[400:])

    once, optimised = (np.mean([accuracy(seed, n) for seed in range(10)]) for n in (0, 2))
    assert optimised > max(once, 0.93)


def test_description_lengths_match_worked_values():
    # Two of eight tests: 1 bit for the number, 2 bits for each chosen, log2(4/3) for each not.
    assert rule_bits(2, 8) == pytest.approx((1 + 2 * 2 + 6 * log2(4 / 3)) / 2)
    # One of 4 covered rows is wrong, and one of 11 others, where 2 * (1 - 1/4) are expected.
    inside, outside = 2 + 3 * log2(4 / 3), log2(11 / 1.5) + 10 * log2(11 / 9.5)
    assert exception_bits(4, 11, 1, 1, 0.25) == pytest.approx(4 + inside + outside)


def test_encoding_puts_any_two_categories_as_far_apart_as_the_ends_of_a_range():
    X = np.array([[0, 100], [1, 100], [9, 100], [0, 900]])
    model = Encoded(KNeighborsClassifier(4), categorical_features=[0]).fit(X, [0, 0, 1, 1])
    distances, _ = model.estimator_.kneighbors(n_neighbors=3)
    assert distances[0] == pytest.approx([1, 1, 1])


@pytest.mark.filterwarnings("error::RuntimeWarning")
@pytest.mark.parametrize(
    "learner", [C45(), Ripper(random_state=0), Encoded(KNeighborsClassifier(1))]
)
@settings(derandomize=True, deadline=None, max_examples=60)
@given(data=st.data(), rows=st.integers(1, 40), categorical=st.sets(st.integers(0, 2)))
def test_any_patchy_table_gives_probabilities(learner, data, rows, categorical):
    cells = st.sampled_from([0, 1, 2, -1e9, 0.5, np.nan])
    X, fresh = (data.draw(arrays(float, (rows, 3), elements=cells)) for _ in range(2))
    y = data.draw(arrays(int, rows, elements=st.integers(0, 2), fill=st.nothing()))
    scores = (
        learner.set_params(categorical_features=sorted(categorical)).fit(X, y).predict_proba(fresh)
    )
    assert scores.min() >= 0
    assert scores.sum(axis=1) == pytest.approx(1)
