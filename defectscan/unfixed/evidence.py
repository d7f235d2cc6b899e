"""The signs for and against a place needing the edit that a fix made elsewhere."""

from collections.abc import Sequence
from math import log, log1p
from typing import NamedTuple

from defectscan.unfixed.forms import overlap, parts_of
from defectscan.unfixed.matching import ALIKE, Match
from defectscan.unfixed.patterns import Pattern
from defectscan.unfixed.purpose import (
    is_for_other_platform,
    is_particular,
    names_only_site,
    share_off_topic,
    surroundings,
)
from defectscan.unfixed.relevance import share_handled, share_same_uses

_MOST_TERMS = 8  # that count
_ADJOINING = 4  # statements


class MatchEvidence(NamedTuple):
    """Shares and flags run from 0 to 1. Counts are given as their logarithms."""

    # How alike the two places are. `Match` defines the first four.
    core: float
    nearest: float
    rarity: float
    verbatim: float
    name_parts: float  # the share that their surroundings have in common
    same_uses: float
    namesake: float  # how alike the names of the two functions and their files are
    one_sided: float  # an insertion has a like neighbour on one side only
    # Whether they are meant to differ.
    particular: float
    off_topic: float
    names_site: float
    other_platform: float
    seen: float  # the place is in the function that was fixed, so its author probably saw it
    adjoining: float  # it is next to the edit, so its author plainly did
    rivals: float  # places that match about as well
    # Whether the edit fits the place.
    handled: float
    covered: float  # how much of the whole fix fits the place's function
    # What kind of edit it is.
    insertion: float
    deletion: float
    edits_test: float
    terms_gained: float
    swaps_constant: float
    extends_list: float
    prepares: float
    edits_in_fix: float  # that differ. The more there are, the more of them are incidental.


class Circumstances(NamedTuple):
    """What is known of a match from the fix's other edits, and from its other matches."""

    site: Match  # where the edit that the fix made stands today
    rivals: int
    edits: Sequence[Pattern]  # all of the fix's
    fitting: Sequence[Pattern]  # those that match in the place's function


def evidence_for(match: Match, known: Circumstances, subject: str = "") -> MatchEvidence:
    """A change under review has no subject yet."""
    pattern, site, is_insertion = match.pattern, known.site, not match.here
    seen = site.block == match.block
    added = {form.tokens for edit in known.edits for form in edit.added}
    unedited = [form for form in site.vicinity if form.tokens not in added]
    return MatchEvidence(
        core=match.core,
        nearest=match.nearest,
        rarity=log1p(match.rarity),
        verbatim=match.is_verbatim,
        name_parts=overlap(*surroundings(match)),
        same_uses=0.5 if seen else share_same_uses(match, unedited),
        namesake=0 if seen else overlap(_name_parts(site), _name_parts(match)),
        one_sided=is_insertion and min(match.neighbours) < ALIKE,
        particular=is_particular(match),
        off_topic=0 if seen else share_off_topic(match, site, subject),
        names_site=names_only_site(match, site, subject),
        other_platform=is_for_other_platform(match, site),
        seen=seen,
        adjoining=seen and abs(site.start - match.start) <= _ADJOINING + len(pattern.added),
        rivals=log(known.rivals),
        handled=share_handled(match),
        covered=_share_covered(known),
        insertion=is_insertion,
        deletion=not pattern.added,
        edits_test=not is_insertion and pattern.removed[0].role == "test",
        terms_gained=log1p(min(len(pattern.gained), _MOST_TERMS)),
        swaps_constant=pattern.swaps_constant,
        extends_list=pattern.extends_list,
        prepares=pattern.prepares(known.edits),
        edits_in_fix=log(len({edit.difference for edit in known.edits})),
    )


def _name_parts(match: Match) -> set[bytes]:
    stem = match.path.rpartition("/")[2].rpartition(".")[0]
    return parts_of([stem.encode(errors="replace"), match.function_name])


def _share_covered(known: Circumstances) -> float:
    """By terms changed, so that a fix's incidental edits count for little."""
    fitting = {edit.difference for edit in known.fitting}
    sizes = [(edit.difference, len(edit.gained) + len(edit.lost) + 1) for edit in known.edits]
    return sum(size for made, size in sizes if made in fitting) / sum(size for _, size in sizes)
