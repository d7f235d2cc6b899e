from typing import get_args

import pytest
from sklearn.metrics import roc_auc_score

from defectscan.models.estimators.catalogue import build
from defectscan.records.settings import ModelName
from tests.models.samples import clusters, keeping

VIEWS = [0, 1, 2], [3, 4, 5]


@pytest.mark.parametrize("name", [name for name in get_args(ModelName) if name != "rocus"])
def test_every_model_ranks_unlabelled_rows_well_and_with_few_ties(name):
    X, truth = clusters(0, (1800, 200), features=6, gap=0.8)
    y = keeping(truth, (900, 100))
    scores = build(name, VIEWS, 0).fit(X, y).predict_proba(X[y == -1])[:, 1]
    assert roc_auc_score(truth[y == -1], scores) > 0.85
    assert len(set(scores)) > 0.8 * len(scores)


@pytest.mark.parametrize("name", ["co-training", "cst-voting"])
def test_the_views_reach_co_training(name):
    assert build(name, VIEWS, 0).views == VIEWS
