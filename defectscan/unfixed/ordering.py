"""Weighs the evidence that a place needs the edit that a fix made elsewhere."""

import re
from math import log, log1p
from operator import mul
from typing import NamedTuple

from defectscan.records.dates import DAY, YEAR
from defectscan.records.statements import SignedFix
from defectscan.unfixed.forms import parts_of
from defectscan.unfixed.matching import ALIKE, Match
from defectscan.unfixed.relevance import is_linked, lacks_variable, share_foreign, share_handled

THRESHOLD = 3.2  # the least weight that is listed
_LEAST_RUN = 0.55
_LEAST_FOR_AGE = 0.2

# Faults of these kinds are faults wherever the code stands, unlike a wrong value or message.
_GENERAL_FAULT = re.compile(
    r"""leak | null | crash | (?:over|under)flow | \bfree | \brace | uninit | segv | segfault
    | bounds | deref | deadlock | \block | \bcheck | \boob | \buaf | undefined | infinite | \bhang
    | \wError\b | exception | missing | error\ (?:path|handling)""",
    re.VERBOSE | re.IGNORECASE,
)


class MatchEvidence(NamedTuple):
    """Shares and flags run from 0 to 1. Counts are given as their logarithms."""

    # How alike the two places are. `Match` defines the first four.
    core: float
    context: float
    run: float
    vocabulary: float
    substance: float  # of the matching statements
    verbatim: float  # they are equal, names and all
    copy: float  # nothing differs around them but the names of variables
    one_sided: float  # an insertion has a like neighbour on one side only
    unlinked: float  # it shares no name with its like neighbours
    # Whether the edit fits the place.
    handled: float
    lacks_variable: float
    foreign: float  # the words and strings that the edit brings, which the place's file lacks
    seen: float  # the place is in the function that was fixed, so its author probably saw it
    rivals: float  # places that match about as well
    # What kind of edit it is.
    guard: float
    insertion: float
    gains_nothing: float
    swaps_literal: float
    terms_lost: float
    repeated: float  # the fix made it more than once
    named: float  # the fix's subject names something that it changed
    # What kind of fix it is.
    inferred: float
    general_fault: float
    statements: float
    other_edits: float  # its edits for each one that fits the place's function
    days_old: float  # up to a year. The longer a place stands, the likelier that it is right.


WEIGHTS = MatchEvidence(
    core=3,
    context=1.5,
    run=0.35,
    vocabulary=1.5,
    substance=1,
    verbatim=0.5,
    copy=1.2,
    one_sided=-1.2,
    unlinked=-0.9,
    handled=-3,
    lacks_variable=-3,
    foreign=-1,
    seen=-0.5,
    rivals=-0.6,
    guard=0.7,
    insertion=-0.3,
    gains_nothing=-1.5,
    swaps_literal=-1.2,
    terms_lost=-0.4,
    repeated=0.5,
    named=0.4,
    inferred=-0.5,
    general_fault=0.8,
    statements=-0.25,
    other_edits=-0.5,
    days_old=-0.6,
)


class Circumstances(NamedTuple):
    """What is known of a match from the fix's other edits, and from its other matches."""

    site: Match  # where the edit that the fix made stands today
    rivals: int
    repeated: bool
    other_edits: float


def weigh(evidence: MatchEvidence) -> float:
    return float(sum(map(mul, evidence, WEIGHTS)))


def is_close_copy(evidence: MatchEvidence) -> bool:
    """Whether a small fix and another function share most of their surroundings, in a long run."""
    return (
        evidence.context >= 0.65
        and evidence.run >= 4.7
        and evidence.statements <= log(10)
        and not (evidence.seen or evidence.rivals)
    )


def is_worth_weighing(match: Match, age: int) -> bool:
    """A quick first test. The older the fix, the more context a match of it must have."""
    least = _LEAST_FOR_AGE * _days_old(age)
    return (
        match.run >= _LEAST_RUN
        and WEIGHTS.context * match.context + WEIGHTS.run * match.run >= least
    )


def evidence_for(match: Match, fix: SignedFix, known: Circumstances, age: int) -> MatchEvidence:
    pattern, is_insertion = match.pattern, not match.here
    changed = pattern.gained | pattern.lost
    named = parts_of([fix.fix.subject.encode()]) & parts_of(changed)
    return MatchEvidence(
        core=match.core,
        context=match.context,
        run=min(match.run, 6),
        vocabulary=match.vocabulary,
        substance=max(match.code.forms[position].substance for position in match.shown),
        verbatim=match.is_verbatim,
        copy=match.core == match.context == match.vocabulary == 1,
        one_sided=is_insertion and min(match.neighbours) < ALIKE,
        unlinked=is_insertion and not is_linked(match),
        handled=share_handled(match),
        lacks_variable=lacks_variable(match),
        foreign=share_foreign(match),
        seen=known.site.block == match.block,
        rivals=log(known.rivals),
        guard=pattern.adds_guard,
        insertion=is_insertion,
        gains_nothing=bool(pattern.lost) and not pattern.gained,
        swaps_literal=bool(changed) and all(term[0] in b"\"'0123456789" for term in changed),
        terms_lost=log1p(len(pattern.lost)),
        repeated=known.repeated,
        named=any(len(part) > 3 for part in named),
        inferred=fix.inferred,
        general_fault=bool(_GENERAL_FAULT.search(fix.fix.subject)),
        statements=log(sum(len(each.removed) + len(each.added) for each in fix.signatures)),
        other_edits=log(known.other_edits),
        days_old=_days_old(age),
    )


def _days_old(seconds: int) -> float:
    return log1p(min(max(seconds, 0), YEAR) / DAY)
