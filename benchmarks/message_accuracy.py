"""How well fixes are told without a tracker. docs/labels.md describes the three sets of commits.

python -m benchmarks.message_accuracy --clones FOLDER --messages labelled_messages.csv

Only the commits whose id is even may guide a change. Keep the odd ones unseen.
"""

import argparse
import csv
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from benchmarks.labelled_commits import Example, read_haproxy, read_labelled
from defectscan.labels.classifier import Weights
from defectscan.labels.messages import read_message

_SENTENCE_START = re.compile(r"(?<=\.\s)|(?<=\n\n)")


class Accuracy(NamedTuple):
    precision: float
    recall: float
    f1: float


def read_examples(file: Path) -> list[Example]:
    """From a table with the columns commit, message and fix."""
    with file.open(encoding="utf-8", newline="") as lines:
        return [
            Example("", row["commit"], row["message"], (), row["fix"] == "1")
            for row in csv.DictReader(lines)
        ]


def measure(examples: Sequence[Example], weights: Weights | None = None) -> Accuracy:
    claimed = [
        each
        for each in examples
        if each.eligible and read_message(each.message, each.shapes, weights).fix
    ]
    right = sum(each.fix for each in claimed)
    fixes = sum(each.fix for each in examples)
    return Accuracy(right / len(claimed), right / fixes, 2 * right / (len(claimed) + fixes))


def _row(name: str, examples: Sequence[Example], weights: Weights | None = None) -> str:
    precision, recall, f1 = measure(examples, weights)
    fixes = sum(each.fix for each in examples)
    return f"{name:44}{len(examples):8}{fixes:7}{precision:10.3f}{recall:8.3f}{f1:7.3f}"


def _halves(name: str, examples: Sequence[Example]) -> Iterator[str]:
    for parity, half in enumerate(("tuning half", "held-out half")):
        part = [each for each in examples if int(each.commit[-1], 16) % 2 == parity]
        yield _row(f"{name}, {half}", part)
    yield _row(f"{name}, all", examples)


def _from_clones(clones: Path) -> Iterator[str]:
    from benchmarks.fit_classifier import fit

    yield from _halves("Unmarked projects", read_labelled("test.csv", clones))
    haproxy = read_haproxy(clones)
    yield from _halves("HAProxy", haproxy)
    yield _row("HAProxy, backports hidden too", [_without_backports(each) for each in haproxy])
    others = [each for each in read_labelled("training.csv", clones) if each.project != "haproxy"]
    yield _row("HAProxy, weights fitted without it", haproxy, fit(others))


def _without_backports(example: Example) -> Example:
    subject, _, body = example.message.partition("\n")
    kept = (part for part in _SENTENCE_START.split(body) if "backport" not in part.lower())
    return example._replace(message=f"{subject}\n{''.join(kept)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--clones", type=Path, help="a folder with a clone of each project")
    parser.add_argument("--messages", type=Path, help="a table of labelled messages")
    arguments = parser.parse_args()
    print(f"{'':44}{'commits':>8}{'fixes':>7}{'precision':>10}{'recall':>8}{'F1':>7}")
    if arguments.clones:
        print(*_from_clones(arguments.clones), sep="\n")
    if arguments.messages:
        print(*_halves("Messages alone", read_examples(arguments.messages)), sep="\n")


if __name__ == "__main__":
    main()
