"""Weighs the evidence that a place needs the edit that a fix made elsewhere."""

import re
from collections.abc import Sequence
from math import log, log1p
from operator import mul
from typing import NamedTuple

from defectscan.records.dates import DAY
from defectscan.unfixed.counterparts import is_counterpart, is_particular, share_off_topic
from defectscan.unfixed.forms import overlap, parts_of, variables_in
from defectscan.unfixed.matching import ALIKE, Match
from defectscan.unfixed.patterns import Pattern
from defectscan.unfixed.relevance import (
    is_linked,
    lacks_variable,
    share_foreign,
    share_handled,
    share_handled_further,
    share_same_uses,
)

_LEAST_WHEN_NEW, _LEAST_WHEN_OLD = 2.9, 5.5
_MANY_FIXES = 30
_LEAST_RUN = 0.55
_LIKENESS_FOR_WEIGHT = 0.35
_LONGEST_RUN, _MOST_TERMS = 6, 8  # that count
_RELEASES = frozenset(b"free close release delete del destroy unlock cleanup".split())
# Faults of these kinds are faults wherever the code stands, unlike a wrong value or message.
_GENERAL_FAULT = re.compile(
    r"leak|null|crash|(?:over|under)flow|\bfree|uninit|segv|segfault|bounds|deref", re.IGNORECASE
)
# What such a fix did is seldom wanted in other code.
_FEATURE_OR_PORT = re.compile(
    r"""\b(?: add(?:s|ed)? | support | implement | allow | new | option
    | build | compil\w+ | warning | msvc | gcc | clang | windows | win | macos | apple | darwin
    | aix | \w*bsd | tests? | typo | typing | lint\w* | style | unused | rename )\b""",
    re.VERBOSE | re.IGNORECASE,
)


class MatchEvidence(NamedTuple):
    """Shares and flags run from 0 to 1. Counts are given as their logarithms."""

    # How alike the two places are. `Match` defines the first five.
    core: float
    run: float
    vocabulary: float
    rarity: float
    verbatim: float
    same_uses: float
    namesake: float  # how alike the names of the two functions and their files are
    one_sided: float  # an insertion has a like neighbour on one side only
    unlinked: float  # it shares no name with its like neighbours
    # Whether they are meant to differ.
    counterpart: float
    particular: float
    off_topic: float
    seen: float  # the place is in the function that was fixed, so its author probably saw it
    rivals: float  # places that match about as well
    # Whether the edit fits the place.
    handled: float
    handled_further: float
    lacks_variable: float
    foreign: float
    covered: float  # how much of the whole fix fits the place's function
    # What kind of edit it is.
    releases: float
    insertion: float
    terms_gained: float
    replaces: float  # rather than only adds. What was wrong in one place is often right in another.
    swaps_literal: float
    extends_list: float
    prepares: float
    repeated: float  # the fix made it more than once
    recurs: float  # another fix made it too, somewhere else
    # What kind of fix it is.
    general_fault: float
    feature_or_port: float
    statements: float


WEIGHTS = MatchEvidence(
    core=1.6,
    run=0.1,
    vocabulary=0.3,
    rarity=0.7,
    verbatim=0.5,
    same_uses=1,
    namesake=0.2,
    one_sided=-0.75,
    unlinked=-0.2,
    counterpart=-1,
    particular=-0.7,
    off_topic=-1,
    seen=-0.5,
    rivals=-0.35,
    handled=-0.8,
    handled_further=-0.3,
    lacks_variable=-2.5,
    foreign=-0.4,
    covered=0.95,
    releases=0.5,
    insertion=-0.4,
    terms_gained=0.45,
    replaces=-0.35,
    swaps_literal=-0.35,
    extends_list=-0.7,
    prepares=-1.2,
    repeated=0.3,
    recurs=1,
    general_fault=0.15,
    feature_or_port=-0.5,
    statements=-0.1,
)


class Circumstances(NamedTuple):
    """What is known of a match from the fix's other edits, and from its other matches."""

    site: Match  # where the edit that the fix made stands today
    rivals: int
    edits: Sequence[Pattern]  # all of the fix's
    fitting: Sequence[Pattern]  # those that match in the place's function
    recurs: bool = False


def least_weight(age: int, later_fixes: int, all_fixes: int) -> float:
    """What a match must weigh to be listed. The age of its fix is in seconds.

    A project mends most real copies soon after the first, so a place that has outlasted many days
    and many fixes is more often right as it stands. Few fixes make few matches by chance.
    """
    allowance = (
        1.3 / (1 + max(age, 0) / DAY)
        + 1.3 / (1 + later_fixes / _MANY_FIXES)
        + 0.7 / (1 + all_fixes / _MANY_FIXES)
    )
    return max(_LEAST_WHEN_OLD - allowance, _LEAST_WHEN_NEW)


def is_worth_weighing(match: Match, least: float) -> bool:
    """A quick first test. The more a match must weigh, the more context it must have."""
    wanted = _LIKENESS_FOR_WEIGHT * (least - _LEAST_WHEN_NEW)
    return match.run >= _LEAST_RUN and match.context + match.run / 4 >= wanted


def weigh(evidence: MatchEvidence) -> float:
    return float(sum(map(mul, evidence, WEIGHTS)))


def evidence_for(match: Match, known: Circumstances, subject: str = "") -> MatchEvidence:
    """A change under review has no subject yet."""
    pattern, site, is_insertion = match.pattern, known.site, not match.here
    changed, seen = pattern.gained | pattern.lost, site.block == match.block
    added = {form.tokens for edit in known.edits for form in edit.added}
    fixed_code = [form for form in site.vicinity if form.tokens in added]
    unedited = [form for form in site.vicinity if form.tokens not in added]
    companions = [form for edit in known.fitting if edit is not pattern for form in edit.added]
    return MatchEvidence(
        core=match.core,
        run=min(match.run, _LONGEST_RUN),
        vocabulary=match.vocabulary,
        rarity=log1p(match.rarity),
        verbatim=match.is_verbatim,
        same_uses=0.5 if seen else share_same_uses(match, unedited),
        namesake=0 if seen else overlap(_name_parts(site), _name_parts(match)),
        one_sided=is_insertion and min(match.neighbours) < ALIKE,
        unlinked=is_insertion and not is_linked(match),
        counterpart=is_counterpart(match, site.function_name),
        particular=is_particular(match),
        off_topic=0 if seen else share_off_topic(match, site, subject),
        seen=seen,
        rivals=log(known.rivals),
        handled=share_handled(match),
        handled_further=0 if seen else share_handled_further(match, fixed_code, unedited),
        lacks_variable=lacks_variable(match, variables_in(companions)),
        foreign=share_foreign(match),
        covered=_share_covered(known),
        releases=not _RELEASES.isdisjoint(parts_of(pattern.gained)),
        insertion=is_insertion,
        terms_gained=log1p(min(len(pattern.gained), _MOST_TERMS)),
        replaces=bool(pattern.lost) or not pattern.gained,
        swaps_literal=bool(changed) and all(term[0] in b"\"'0123456789" for term in changed),
        extends_list=pattern.extends_list,
        prepares=pattern.prepares(known.edits),
        repeated=sum(edit.difference == pattern.difference for edit in known.edits) > 1,
        recurs=known.recurs,
        general_fault=bool(_GENERAL_FAULT.search(subject)),
        feature_or_port=bool(_FEATURE_OR_PORT.search(subject)),
        statements=log(sum(len(edit.removed) + len(edit.added) for edit in known.edits)),
    )


def _name_parts(match: Match) -> set[bytes]:
    stem = match.path.rpartition("/")[2].rpartition(".")[0]
    return parts_of([stem.encode(errors="replace"), match.function_name])


def _share_covered(known: Circumstances) -> float:
    """By terms changed, so that a fix's incidental edits count for little."""
    fitting = {edit.difference for edit in known.fitting}
    sizes = [(edit.difference, len(edit.gained) + len(edit.lost) + 1) for edit in known.edits]
    return sum(size for made, size in sizes if made in fitting) / sum(size for _, size in sizes)
