"""Commits of known kind, read from clones as a scan reads them."""

import csv
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from defectscan.history.hunks import replacements, summarise
from defectscan.labels.edits import shape_of
from defectscan.labels.verdicts import MOST_FILES
from defectscan.languages import known_language
from defectscan.records.dates import YEAR
from defectscan.records.history import EditShape, Patch
from defectscan.records.settings import Settings
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository
from defectscan.repository.process import Git
from defectscan.snapshot.scope import Scope

LABELS = Path(__file__).with_name("commit_labels")

# HAProxy's "BUG/MINOR: " and the like, in the subject and where a body quotes another subject.
_HAPROXY_PREFIX = re.compile(
    r"\A\s*[A-Z]+(?:[/ ][A-Za-z]+)?\s*:\s*"
    r"|\b(?:BUG|MINOR|MEDIUM|MAJOR|CLEANUP|BUILD|OPTIM|REORG|DEBUG|DOC)(?:/[A-Z]+)*: ?"
)


class Example(NamedTuple):
    project: str
    commit: str
    message: str
    shapes: Sequence[EditShape]
    fix: bool
    eligible: bool = True  # it changes code and is no sweep, or else a scan calls it no fix


def read_labelled(table: str, clones: Path) -> list[Example]:
    """The commits of a table in commit_labels/. Each project's clone is a folder in `clones`."""
    labels: dict[str, dict[str, bool]] = defaultdict(dict)
    with (LABELS / table).open(encoding="utf-8", newline="") as lines:
        for row in csv.DictReader(lines):
            labels[row["project"]][row["commit"]] = row["fix"] == "1"
    return [each for project in labels for each in _read(clones / project, labels[project])]


def read_haproxy(clones: Path) -> list[Example]:
    """The commits in its history window that have a prefix, which is the label and is hidden."""
    git = _git(clones / "haproxy")
    start = next(log.walk(git, "-1", "HEAD")).time - Settings().history_years * YEAR
    commits = [node.id for node in log.walk(git, "--no-merges", f"--since={start:.0f}", "HEAD")]
    labels = {
        commit: message.startswith("BUG")
        for commit, (_, message) in zip(
            commits, log.authors_and_messages(git, commits), strict=True
        )
        if _HAPROXY_PREFIX.match(message)
    }
    return [each for each in _read(clones / "haproxy", labels) if each.shapes]


def _read(clone: Path, labels: Mapping[str, bool]) -> list[Example]:
    git, commits, scope = _git(clone), list(labels), Scope()

    def summary(patch: Patch) -> tuple[EditShape, bool]:
        return shape_of(patch), _changes_code(patch)

    messages = [message for _, message in log.authors_and_messages(git, commits)]
    if clone.name == "haproxy":
        messages = [_HAPROXY_PREFIX.sub("", message) for message in messages]
    examples = []
    edits = patches.summarise_commits(git, commits, scope, summary)
    for commit, message, files in zip(commits, messages, edits, strict=True):
        if files is None:
            raise SystemExit(f"{clone} lacks the objects of {commit}. Use a full clone.")
        eligible = any(changes_code for _, changes_code in files) and len(files) <= MOST_FILES
        shapes = [shape for shape, _ in files]
        examples.append(Example(clone.name, commit, message, shapes, labels[commit], eligible))
    return examples


def _changes_code(patch: Patch) -> bool:
    """Unlike a scan, this sees each hunk without its file, and takes it to start in code."""
    code_of = known_language(patch.path).code_of
    hunks = zip(summarise(patch).reversal, replacements(patch), strict=True)
    return any(code_of(old.text) != code_of(new.text) for old, new in hunks)


def _git(clone: Path) -> Git:
    if not clone.is_dir() or not (repository := Repository.around(clone)):
        raise SystemExit(f"{clone} is not a clone. See docs/labels.md for the projects.")
    return repository.git
