"""Finds the places that past fixes missed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from defectscan.records.statements import SignedFix
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.effects import acts
from defectscan.unfixed.evidence import Circumstances, MatchEvidence, evidence_for
from defectscan.unfixed.forms import variables_in
from defectscan.unfixed.leads import Lead, joined_leads
from defectscan.unfixed.matching import ALIKE, Match, find_matches
from defectscan.unfixed.ordering import is_worth_weighing, least_weight, weigh
from defectscan.unfixed.past_fixes import PastFixes
from defectscan.unfixed.patterns import Pattern
from defectscan.unfixed.purpose import is_original
from defectscan.unfixed.relevance import is_linked, lacks_edit, lacks_variable, share_handled

# Code that stands in more places than this is an idiom, unless all around it was copied too.
_MOST_RIVALS, _CONTEXT_OF_A_COPY = 12, 0.8


def find_missed(fixes: Sequence[SignedFix], code: Codebase, now: int) -> Iterator[Lead]:
    past = PastFixes(fixes)
    for fix in fixes:
        least = least_weight(now - fix.time, len(fixes))
        yield from joined_leads("missed", fix.fix, weighed_matches(fix, past, code, least))


def weighed_matches(
    fix: SignedFix, past: PastFixes, code: Codebase, least: float
) -> Iterator[tuple[Match, float]]:
    """The places that lack one of the fix's edits, and weigh at least so much."""
    weighed = ((match, weigh(evidence)) for match, evidence in candidates(fix, past, code, least))
    return ((match, weight) for match, weight in weighed if weight >= least)


def candidates(
    fix: SignedFix, past: PastFixes, code: Codebase, least: float
) -> Iterator[tuple[Match, MatchEvidence]]:
    """The places that lack one of the fix's edits, less those that could hardly weigh so much."""
    found = [each for pattern in past.patterns(fix) if (each := _search(pattern, code, least))]
    fitting = defaultdict(list)
    for _, matches in found:
        for match in matches:
            fitting[match.block].append(match.pattern)
    edits = [Pattern.of(signature) for signature in fix.signatures] if fitting else []
    for site, matches in found:
        for match in matches:
            rivals = sum(other.run >= match.run - 0.5 for other in matches)
            known = Circumstances(site, rivals, edits, fitting[match.block])
            is_idiom = rivals > _MOST_RIVALS and match.context < _CONTEXT_OF_A_COPY
            fits = not lacks_variable(match, _declared(match, known))
            if fits and not is_idiom and not past.wrote_since(fix, match):
                yield match, evidence_for(match, known, fix.fix.subject)


def could_need(match: Match, least: float) -> bool:
    """The tests that need nothing but the place itself."""
    return (
        is_worth_weighing(match, least)
        and (bool(match.here) or match.context > 0.15 or is_linked(match))
        and lacks_edit(match)
        and not is_original(match)
    )


def _declared(match: Match, known: Circumstances) -> frozenset[bytes]:
    """The variables that would come with the rest of the fix."""
    companions = (
        form for edit in known.fitting if edit is not match.pattern for form in edit.added
    )
    declarations = (form for edit in known.edits for form in edit.added if not acts(form))
    return variables_in([*companions, *declarations])


def _search(pattern: Pattern, code: Codebase, least: float) -> tuple[Match, list[Match]] | None:
    """Where the edit stands today, and the other places that lack it."""
    alike = find_matches(pattern, code)
    matches = [match for match in alike if could_need(match, least)]
    if not matches:
        return None
    home = pattern.signature.path
    edited = list(filter(_has_edit, find_matches(pattern.reversed(), code)))
    reworded = [match for match in alike if match.path == home and _has_edit_reworded(match)]
    sites = [match for match in edited if match.path == home or match.context >= 0.5] or reworded
    if not sites:  # the fix has since been withdrawn, or its code replaced
        return None
    site = max(sites, key=lambda match: (match.path == home, match.context))
    return site, [
        match
        for match in matches
        if not any(_adjoins(match, other) for other in edited)
        # A place that fits better than the site is the fixed code itself, since reworked.
        and not (match.path == home and match.context > site.context + 0.15)
    ]


def _has_edit(reverse: Match) -> bool:
    if reverse.here:
        return reverse.core >= 0.75 and lacks_edit(reverse)
    return reverse.core >= 0.75 and min(reverse.neighbours) >= ALIKE


def _has_edit_reworded(match: Match) -> bool:
    return match.context >= 0.5 and share_handled(match) == 1


def _adjoins(match: Match, edited: Match) -> bool:
    """Whether the match is part of a place that has the edit."""
    reach = range(edited.start - 2, edited.start + len(edited.here) + 2)
    return match.block == edited.block and match.start in reach and edited.context >= match.context
