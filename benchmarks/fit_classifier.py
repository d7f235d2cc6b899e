"""Fits the weights of the classifier of fixes, on the commits in commit_labels/training.csv.

python -m benchmarks.fit_classifier FOLDER_OF_CLONES
"""

import json
import sys
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer

from benchmarks.labelled_commits import Example, read_labelled
from defectscan.labels.classifier import BODY_FIXES, INTERCEPT, UNKNOWN_EDIT, WEIGHTS_FILE, signs
from defectscan.labels.phrasing import parse_message

Floats = NDArray[np.float64]

LEAST_COMMITS = 4
# Each weight has a normal prior. A few thousand commits from twenty projects teach the plainest
# signs too weakly for other projects, so those start from what the words mean, and the rest from 0.
PRIOR_MEANS = {
    "subject: fix 1": 3,
    "subject: bug 1": 3,
    "subject: failure 1": 2.5,
    "subject: wrong 1": 2.5,
    "subject: remedy 1": 1,
    "subject: guard 1": 0.5,
    "subject: edge case 1": 0.5,
    "subject: condition 1": 0.5,
    "subject: speedup 1": -0.5,
    "subject: text 1": -0.5,
    "subject: testing 1": -1,
    "subject: tidying 1": -1,
    "subject: opens like other work": -1,
    "subject: toolchain 1": -1.5,
    BODY_FIXES: 3,
    "body: backport 1": 2.5,
    "body: bug 1": 1.5,
    "body: failure 1": 1.25,
    "body: credit 1": 1,
    "body: fix statement 1": 1.5,
    "body: fixes a ticket": 0.5,
    "body: wrong 1": 0.5,
    "body: trouble 1": 0.5,
    "body: origin 1": 0.5,
    "body: toolchain 1": -0.5,
    "body: toolchain 2": -0.5,
    "body: new feature 1": -0.5,
    "body: new feature 2": -0.5,
    "body: speedup 1": -0.5,
    "body: tidying 1": -0.5,
    "body: tidying 2": -0.5,
    "body: plan 1": -1,
    "body: 8+ lines": -0.4,
    "edit: directives": -1.5,
}
PRIOR_DEVIATIONS = {
    INTERCEPT: 10,
    "subject": 0.11,
    "body": 0.11,
    "stem": 0.22,
    "edit": 0.15,
    "term": 0.12,
}


def fit(examples: Sequence[Example]) -> dict[str, float]:
    rows = [{INTERCEPT, *signs(parse_message(each.message), each.shapes)} for each in examples]
    counts = Counter(feature for row in rows for feature in row)
    kept = {feature for feature in counts if counts[feature] >= LEAST_COMMITS} | set(PRIOR_MEANS)
    vectorizer = DictVectorizer().fit([dict.fromkeys(kept, 1)])
    features = vectorizer.feature_names_
    X = vectorizer.transform(dict.fromkeys(row, 1) for row in rows)
    y = np.array([each.fix for each in examples])
    means = np.array([PRIOR_MEANS.get(feature, 0.0) for feature in features])
    deviations = np.array([PRIOR_DEVIATIONS[feature.partition(":")[0]] for feature in features])

    def loss_and_gradient(shifts: Floats) -> tuple[float, Floats]:
        log_odds = X @ (means + deviations * shifts)
        loss = np.sum(np.logaddexp(0, log_odds) - y * log_odds) + shifts @ shifts / 2
        return loss, deviations * (X.T @ (expit(log_odds) - y)) + shifts

    start = np.zeros(len(features))
    best = minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", tol=1e-12)
    weights = dict(zip(features, means + deviations * best.x, strict=True))
    # A message that is read without its edit is taken to have an average one.
    of_edits = (weights[name] * counts[name] for name in features if name.startswith("edit:"))
    weights[UNKNOWN_EDIT] = sum(of_edits) / len(rows)
    return {feature: round(float(weights[feature]), 2) + 0.0 for feature in sorted(weights)}


def main(clones: Path) -> None:
    weights = fit(read_labelled("training.csv", clones))
    WEIGHTS_FILE.write_text(json.dumps(weights, indent=0) + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
