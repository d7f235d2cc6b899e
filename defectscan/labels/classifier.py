"""A logistic regression that weighs the signs of a fix in a commit's message and edit.

Its weights come from benchmarks/fit_classifier.py.
"""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from defectscan.labels import wording
from defectscan.labels.chores import chore_object
from defectscan.labels.edits import DIRECTIVES, edit_traits
from defectscan.labels.phrasing import Message
from defectscan.labels.wording import Terms, Words
from defectscan.records.history import EditShape

WEIGHTS_FILE = Path(__file__).with_name("classifier.json")
INTERCEPT = "intercept"
UNKNOWN_EDIT = "edit: unknown"
BODY_FIXES = "body: fixes more than a chore"

_GROUPS = {
    "fix": wording.FIX_WORDS,
    "bug": wording.BUG_WORDS,
    "failure": wording.FAILURES,
    "wrong": wording.WRONGS,
    "remedy": wording.REMEDIES,
    "guard": wording.GUARDS,
    "condition": wording.CONDITIONS,
    "edge case": wording.EDGE_CASES,
    "trouble": wording.TROUBLES,
    "past behaviour": wording.PAST_BEHAVIOUR,
    "origin": wording.ORIGINS,
    "credit": wording.CREDITS,
    "bug finder": wording.BUG_FINDERS,
    "fix statement": wording.FIX_STATEMENTS,
    "backport": wording.BACKPORTS,
    "toolchain": wording.TOOLCHAIN,
    "testing": wording.TESTING,
    "text": wording.TEXTS,
    "speedup": wording.SPEEDUPS,
    "tidying": wording.TIDYING,
    "new feature": wording.NEW_FEATURES,
    "plan": wording.PLANS,
    "chore": wording.CHORES,
}
_FAULTS_IN_BODY = {BODY_FIXES, "body: bug 1", "body: failure 1", "body: wrong 1", "body: credit 1"}
_NO_TERM = ""
_TERMS_COUNTED = 3  # of one group
_STEM_LETTERS = 5
_WORDS_IN_A_LINE = 8
_CITED_FIX = re.compile(r" (fix|fixes|fixed) (?:\. )?(?:issue |bug )?(?:#\d|gh \d|http|\d)")

Weights = Mapping[str, float]


class Assessment(NamedTuple):
    probability: float
    by_term: dict[str, float]  # what each adds to the log-odds
    features: set[str]

    @property
    def body_names_a_fault(self) -> bool:
        return not _FAULTS_IN_BODY.isdisjoint(self.features)

    @property
    def adds_a_check(self) -> bool:
        return "edit: more if" in self.features

    @property
    def changes_only_directives(self) -> bool:
        return f"edit: {DIRECTIVES}" in self.features


@cache
def shipped_weights() -> Weights:
    return msgspec.json.decode(WEIGHTS_FILE.read_bytes(), type=dict[str, float])


def assess(message: Message, shapes: Sequence[EditShape], weights: Weights) -> Assessment:
    found = signs(message, shapes)
    by_term: dict[str, float] = defaultdict(float)
    for feature, term in found.items():
        by_term[term] += weights.get(feature, 0)
    log_odds = weights[INTERCEPT] + math.fsum(by_term.values())
    by_term.pop(_NO_TERM)
    return Assessment(1 / (1 + math.exp(-log_odds)), by_term, set(found))


def signs(message: Message, shapes: Sequence[EditShape]) -> dict[str, str]:
    """Each feature that the commit has, and the term that shows it, if a reason may quote one."""
    subject, body = message.subject, message.body
    unquoted = [stem_feature(word) for word in subject.ordered]
    # A long text holds a few signs by chance.
    doublings = (len(body.ordered) // _WORDS_IN_A_LINE).bit_length()
    unquoted += [f"body: {2**power}+ lines" for power in range(doublings)]
    unquoted += (
        [f"edit: {each}" for each in sorted(edit_traits(shapes))] if shapes else [UNKNOWN_EDIT]
    )

    found = dict.fromkeys(unquoted, _NO_TERM)
    found.update(_grouped("subject", subject, message.verbs))
    found.update(_grouped("body", body, body))
    if message.work_verb:
        found["subject: opens like other work"] = message.work_verb
    if verb := _fix_verb(body):
        found[BODY_FIXES] = verb
    if cited := _CITED_FIX.search(body.line):
        found["body: fixes a ticket"] = cited[1]
    return found


def stem_feature(word: str) -> str:
    return f"stem: {word[:_STEM_LETTERS]}"


def _grouped(place: str, words: Words, verbs: Words) -> Iterator[tuple[str, str]]:
    every_term, groups_of = _index()
    counts = dict.fromkeys(_GROUPS, 0)
    for term in every_term.found_in(words):
        for group in groups_of[term]:
            # "Limit" or "check" is a sign only as a verb.
            if counts[group] < _TERMS_COUNTED and (group != "guard" or term in verbs.distinct):
                counts[group] += 1
                yield f"{place}: {group} {counts[group]}", term
                yield f"term: {term}", term


@cache
def _index() -> tuple[Terms, dict[str, list[str]]]:
    """One search for every group's terms is several times faster than one for each group."""
    groups_of = defaultdict(list)
    for group, terms in _GROUPS.items():
        for term in terms:
            groups_of[term].append(group)
    return Terms(",".join(groups_of)), groups_of


def _fix_verb(body: Words) -> str | None:
    if wording.FIX_WORDS.found_in(body):
        for at, word in enumerate(body.ordered):
            if word in wording.FIX_WORDS and not chore_object(body.ordered, at):
                return word
    return None
