"""The CST-Voting paper's experiment: stratified cross-validation with several base learners."""

import numpy as np
from sklearn.neighbors import KNeighborsClassifier
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

from defectscan.models import C45, CSTVoting, Encoded, Ripper
from defectscan.models.estimators.semi_supervised import SEED_LIMIT, UNLABELLED, seeded_clone
from defectscan.models.learners.base import Estimator
from defectscan.study.datasets import Dataset
from defectscan.study.design import LearnerName
from defectscan.study.protocol import Protocol, Task, TaskResult
from defectscan.study.splits import fold

METHODS = {
    "supervised": "the base learner on the labelled rows; it takes no part in wins and ranks",
    "self": "Self-training",
    "co": "Co-training, on a random halving of the features",
    "tri": "Tri-training",
    "cst-voting": "the majority of those three",
}


def run(dataset: Dataset, task: Task) -> TaskResult:
    split = fold(dataset.y, task.split, task.splits, np.random.default_rng(task.seed))
    random = np.random.default_rng([task.seed, 1, task.split])
    train, y = dataset.X[split.train], split.hidden_labels(dataset.y, task.percent)
    test, known = dataset.X[split.test], y != UNLABELLED
    learner = base_learner(task.learner, dataset.nominal, int(known.sum()))
    seed = int(random.integers(SEED_LIMIT))
    voting = CSTVoting(learner, refit_after=0, random_state=seed).fit(train, y)
    predictions = {
        "supervised": seeded_clone(learner, random).fit(train[known], y[known]).predict(test),
        # The three methods are scored as they stand inside the ensemble, which halves the work.
        "self": voting.classes_[voting.self_training_.predict(test)],
        "co": voting.classes_[voting.co_training_.predict(test)],
        "tri": voting.classes_[voting.tri_training_.predict(test)],
        "cst-voting": voting.predict(test),
    }
    truth = dataset.y[split.test]
    return {"accuracy": {name: float(np.mean(y == truth)) for name, y in predictions.items()}}


def base_learner(name: LearnerName | None, nominal: tuple[int, ...], labelled: int) -> Estimator:
    learners = {
        "ripper": Ripper(),
        "c45": C45(),
        "3nn": Encoded(KNeighborsClassifier(min(3, labelled), algorithm="brute")),
        "svm": Encoded(SVC()),
        "mlp": Encoded(MLPClassifier((16,), solver="lbfgs", alpha=0.1, max_iter=100)),
    }
    return learners[str(name)].set_params(categorical_features=nominal)


PROTOCOL = Protocol(
    run=run,
    description="CST-Voting protocol: stratified {splits}-fold cross-validation.",
    methods=METHODS,
    control="cst-voting",
    unranked=("supervised",),
    percents=(10, 20, 30),
    learners=("ripper", "c45", "3nn"),
    splits=10,
)
