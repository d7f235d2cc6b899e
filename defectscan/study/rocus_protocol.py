"""The Rocus paper's experiment: repeated 75/25 splits of defect data."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.metrics import f1_score, roc_auc_score, roc_curve
from sklearn.naive_bayes import GaussianNB

from defectscan.errors import TableError
from defectscan.models.estimators.rocus import LogScale, Rocus
from defectscan.models.estimators.semi_supervised import SEED_LIMIT, UNLABELLED
from defectscan.models.learners.logistic import logistic
from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.study.datasets import Dataset
from defectscan.study.protocol import Protocol, Task, TaskResult
from defectscan.study.splits import holdout
from defectscan.tables import find_columns

TEST_SHARE = 0.25
DEFECTIVE = ("y", "yes", "true", "t", "defective", "buggy", "faulty", "1 or more")

METHODS = {
    "size": "lines of code alone, cut where recall most exceeds false alarms on the labelled rows",
    "logistic": "class-balanced logistic regression on the labelled rows",
    "bayes": "naive Bayes on the labelled rows",
    "forest": "a class-balanced random forest on the labelled rows",
    "rocus": "Rocus with its tuned defaults",
    "rocus-all": "rocus without under-sampling",
    "rocus-sup": "rocus without unlabelled rows",
    "paper": "Rocus in the paper's setting",
    "paper-all": "paper without under-sampling",
    "paper-sup": "paper without unlabelled rows",
}


def prepared(dataset: Dataset, defective: str | None) -> Dataset:
    """The data set with the defective class second. Raises TableError if it does not suit."""
    if len(dataset.classes) != 2:
        raise TableError(
            f"{dataset.name} has {len(dataset.classes)} classes, but Rocus tells two apart. "
            "Use --protocol cst-voting."
        )
    if _defective_class(dataset, defective) == 1:
        return dataset
    return replace(dataset, classes=dataset.classes[::-1], y=1 - dataset.y)


def run(dataset: Dataset, task: Task) -> TaskResult:
    random = np.random.default_rng([task.seed, task.split])
    split = holdout(dataset.y, TEST_SHARE, random)
    y, truth = split.hidden_labels(dataset.y, task.percent), dataset.y[split.test] == 1
    train, test = _numeric(dataset, split.train, split.test)
    verdicts = {
        name: (chance, chance > 0.5)
        for name, chance in _chances(train, y, test, int(random.integers(SEED_LIMIT)))
    }
    if dataset.size is not None:
        verdicts["size"] = _by_size(train[:, dataset.size], y, test[:, dataset.size])
    return {
        "AUC": {name: float(roc_auc_score(truth, score)) for name, (score, _) in verdicts.items()},
        "F-measure": {name: float(f1_score(truth, flags)) for name, (_, flags) in verdicts.items()},
        "recall": {name: float(flags[truth].mean()) for name, (_, flags) in verdicts.items()},
    }


def _defective_class(dataset: Dataset, given: str | None) -> int:
    """The class that was named, or that is named like a defect, or else the rarer one."""
    if given is None:
        return (*find_columns(dataset.classes, *DEFECTIVE), int(np.bincount(dataset.y).argmin()))[0]
    for spell in str, str.casefold:
        if spell(given) in (names := list(map(spell, dataset.classes))):
            return names.index(spell(given))
    first, second = dataset.classes
    raise TableError(
        f"{dataset.name} has no class {given!r}. --defective takes {first!r} or {second!r}."
    )


def _numeric(dataset: Dataset, train: Ints, test: Ints) -> tuple[Floats, Floats]:
    """Numbers keep their places. The training rows alone decide the categories and the medians."""
    numbers, nominal = dataset.X.copy(), list(dataset.nominal)
    indicators = []
    for column in nominal:
        values = dataset.X[:, column]
        seen = np.unique(values[train][~np.isnan(values[train])])
        numbers[:, column] = values == (seen[0] if len(seen) else 0)
        indicators.append(values[:, None] == seen[1:])
    X = np.hstack([numbers, *indicators])
    imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(X[train])
    return imputer.transform(X[train]), imputer.transform(X[test])


def _chances(train: Floats, y: Ints, test: Floats, seed: int) -> Iterator[tuple[str, Floats]]:
    known, scale = y != UNLABELLED, LogScale.of(train)
    supervised = {
        "logistic": logistic(10, class_weight="balanced", max_iter=1000),
        "bayes": GaussianNB(),
        "forest": RandomForestClassifier(
            50, min_samples_leaf=3, class_weight="balanced", random_state=seed
        ),
    }
    labelled, scaled_test = scale(train[known]), scale(test)
    for name, learner in supervised.items():
        # Naive Bayes has no answer where no feature varies, which is an even chance.
        chance = learner.fit(labelled, y[known]).predict_proba(scaled_test)[:, 1]
        yield name, np.nan_to_num(chance, nan=0.5)
    for name, make in ("rocus", Rocus), ("paper", Rocus.paper):
        for suffix, change in ("", {}), ("-all", {"ratio": 0}), ("-sup", {"max_rounds": 0}):
            model = make(random_state=seed).set_params(**change)
            yield name + suffix, model.fit(train, y).predict_proba(test)[:, 1]


def _by_size(train: Floats, y: Ints, test: Floats) -> tuple[Floats, Flags]:
    known = y != UNLABELLED
    false_alarms, recall, cuts = roc_curve(y[known], train[known])
    return test, test >= cuts[np.argmax(recall - false_alarms)]


PROTOCOL = Protocol(
    run=run,
    description="Rocus protocol: the mean of {splits} stratified 75/25 splits.",
    methods=METHODS,
    control="rocus",
    unranked=(),
    percents=(10, 20, 30, 40),
    learners=(None,),
    splits=20,
)
