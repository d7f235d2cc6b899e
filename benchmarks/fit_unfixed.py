"""Fits the weights in unfixed/ordering.py, on the model-labelled matches in unfixed_labels.csv.

python -m benchmarks.fit_unfixed FOLDER_OF_CLONES

It prints them, and the share of matches above each weight that are worth a look, with each
project weighed by a fit to the others.
"""

import csv
import sys
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import roc_auc_score

from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate
from defectscan.pipeline.unfixed import start_reading
from defectscan.records.arrays import Floats
from defectscan.records.dates import DAY
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.evidence import MatchEvidence
from defectscan.unfixed.missed import candidates
from defectscan.unfixed.ordering import WEIGHTS
from defectscan.unfixed.past_fixes import PastFixes

LABELS = Path(__file__).with_name("unfixed_labels.csv")
PENALTY = 300
LEAST_SPREAD = 0.25  # so that a rare flag is not given a large weight
UNPENALISED = 100  # a column that is scaled up so much escapes the penalty
THRESHOLDS = 2.2, 3, 4, 4.5, 4.9
NEW = 4 * DAY


class Example(NamedTuple):
    project: str
    evidence: MatchEvidence
    is_new: bool  # its fix
    worth_a_look: bool


def read_examples(clone: Path, revision: str, rows: Sequence[dict[str, str]]) -> Iterator[Example]:
    """A labelled match that the search now leaves out is no example."""
    target = locate(Request(clone, revision))
    with open_runtime(target) as runtime:
        material = start_reading(target, runtime)
        code, fixes = Codebase(material.statements.result().items()), material.fixes.result()
    past = PastFixes(fixes)
    for row in rows:
        wanted = int(row["edit_line"]), row["path"], int(row["line"])
        for fix in (each for each in fixes if each.fix.commit.startswith(row["fix"])):
            found = {
                (match.pattern.signature.line, match.path, code.statements[match.shown[0]].line): e
                for match, e in candidates(fix, past, code, least=0)
            }
            if wanted in found:
                is_new = material.now - fix.time <= NEW
                yield Example(clone.name, found[wanted], is_new, row["worth_a_look"] == "1")


def fit(examples: Sequence[Example]) -> Floats:
    """Each sign is weak, so the weights are drawn toward being equal, rather than toward 0.

    Only the directions of today's weights are used.
    """
    X = np.array([each.evidence for each in examples], dtype=float)
    spreads, directions = np.maximum(X.std(axis=0), LEAST_SPREAD), np.sign(WEIGHTS)
    scaled = X / spreads
    model = LogisticRegression(C=1 / PENALTY, solver="newton-cholesky")
    model.fit(
        np.column_stack([UNPENALISED * scaled @ directions, scaled]),
        [each.worth_a_look for each in examples],
    )
    common, departures = model.coef_[0, 0], model.coef_[0, 1:]
    return np.asarray((UNPENALISED * common * directions + departures) / spreads)


def show_precision(examples: Sequence[Example]) -> None:
    without = {
        project: fit([each for each in examples if each.project != project])
        for project in {each.project for each in examples}
    }
    weights = np.array([without[each.project] @ each.evidence for each in examples])
    y = np.array([each.worth_a_look for each in examples])
    is_new = np.array([each.is_new for each in examples])
    print(f"{y.sum()} of {len(y)} matches are worth a look. AUC {roc_auc_score(y, weights):.3f}")
    for least in THRESHOLDS:
        new, old = (y[kind & (weights >= least)] for kind in (is_new, ~is_new))
        print(f"{least:<4} new fixes {new.sum()} of {len(new)}, older {old.sum()} of {len(old)}")


def main(clones: Path) -> None:
    tables = defaultdict(list)
    with LABELS.open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            tables[clones / row["project"], row["revision"]].append(row)
    examples = list(chain(*(read_examples(*snapshot, rows) for snapshot, rows in tables.items())))
    for name, weight in zip(MatchEvidence._fields, fit(examples), strict=True):
        print(f"{name}={weight:.2f},")
    show_precision(examples)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
