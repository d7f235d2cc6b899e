"""Accuracy and fit time of CoTraining and TriTraining beside sslearn's.

    pip install sslearn
    python -m benchmarks.estimator_peers DATASET...

Both sides get the same base learner, folds, labelled rows, views, pool and number of rounds.
"""

import argparse
import time
import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.tree import DecisionTreeClassifier
from sslearn import wrapper
from threadpoolctl import threadpool_limits

from defectscan.models import CoTraining, TriTraining
from defectscan.models.learners.base import Estimator
from defectscan.study.datasets import Dataset, read_datasets
from defectscan.study.design import Columns
from defectscan.study.splits import fold

ROUNDS = 30  # sslearn's default
LEARNERS = {
    "tree": DecisionTreeClassifier(random_state=0),
    "3nn": KNeighborsClassifier(3),
    "bayes": GaussianNB(),
    "logistic": LogisticRegression(),
}

Fit = Callable[[Any, Any], Estimator]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="+", type=Path)
    parser.add_argument("--labelled", type=float, default=20, help="percent of the training rows")
    parser.add_argument("--folds", type=int, default=10)
    options = parser.parse_args()
    datasets = read_datasets(options.datasets, Columns())
    warnings.simplefilter("ignore")
    print("| Method | Learner | Accuracy | sslearn | Difference | Fit, ms | sslearn | Ratio |")
    print("|---|---|--:|--:|--:|--:|--:|--:|")
    for method in "CoTraining", "TriTraining":
        for name, learner in LEARNERS.items():
            with threadpool_limits(1):
                trials = [
                    list(_trials(method, learner, dataset, options.labelled, options.folds))
                    for dataset in datasets
                ]
            print(f"| {method} | {name} | {_summary(np.mean(trials, axis=1))} |", flush=True)


def _summary(results: Any) -> str:
    """`results` is data set by side by (accuracy, CPU seconds)."""
    (accuracy, seconds), (peer_accuracy, peer_seconds) = results.mean(axis=0)
    gaps = results[:, 0, 0] - results[:, 1, 0]
    noise = 2 * gaps.std(ddof=1) / np.sqrt(len(gaps))
    return (
        f"{accuracy:.3f} | {peer_accuracy:.3f} | {gaps.mean():+.3f} ± {noise:.3f} | "
        f"{1000 * seconds:.1f} | {1000 * peer_seconds:.1f} | {seconds / peer_seconds:.2f}"
    )


def _trials(
    method: str, learner: Estimator, dataset: Dataset, percent: float, folds: int
) -> Iterator[list[tuple[float, float]]]:
    for number in range(folds):
        split = fold(dataset.y, number, folds, np.random.default_rng(0))
        scaler = make_pipeline(SimpleImputer(keep_empty_features=True), StandardScaler())
        train = scaler.fit_transform(dataset.X[split.train])
        test, y = scaler.transform(dataset.X[split.test]), split.hidden_labels(dataset.y, percent)
        results = []
        for fit in _rivals(method, learner, train.shape[1], number):
            started = time.process_time()
            model = fit(train, y)
            seconds = time.process_time() - started
            results.append((float(np.mean(model.predict(test) == dataset.y[split.test])), seconds))
        yield results


def _rivals(method: str, learner: Estimator, features: int, seed: int) -> tuple[Fit, Fit]:
    if method == "TriTraining":
        return (
            TriTraining(learner, random_state=seed).fit,
            wrapper.TriTraining(learner, random_state=seed).fit,
        )
    order = np.random.default_rng(seed).permutation(features)
    views = [half.tolist() for half in np.array_split(order, 2)]
    peer = wrapper.CoTraining(learner, max_iterations=ROUNDS, random_state=seed)
    return (
        CoTraining(learner, views=views, max_rounds=ROUNDS, random_state=seed).fit,
        lambda X, y: peer.fit(X, y, features=views),
    )


if __name__ == "__main__":
    main()
