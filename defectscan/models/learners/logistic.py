"""scikit-learn's logistic regression, whose penalty has another name from version 1.10."""

from typing import Any

from sklearn.linear_model import LogisticRegression


def logistic(penalty: float, **options: Any) -> LogisticRegression:
    """`penalty` is `alpha` from 1.10, and 1 / `C` in the versions that Python 3.11 can install."""
    has_alpha = "alpha" in LogisticRegression().get_params()
    return LogisticRegression(**{"alpha": penalty} if has_alpha else {"C": 1 / penalty}, **options)
