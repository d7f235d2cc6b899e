"""Finds the places that past fixes missed."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from defectscan.records.statements import SignedFix
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.forms import heart_of
from defectscan.unfixed.leads import Lead
from defectscan.unfixed.matching import ALIKE, Match, find_matches
from defectscan.unfixed.ordering import (
    THRESHOLD,
    Circumstances,
    MatchEvidence,
    evidence_for,
    is_close_copy,
    is_worth_weighing,
    weigh,
)
from defectscan.unfixed.patterns import Pattern, portable_patterns
from defectscan.unfixed.relevance import is_linked, is_original, lacks_edit, share_handled

_NEWEST_FIXES = 10


def find_missed(fixes: Sequence[SignedFix], code: Codebase, now: int) -> Iterator[Lead]:
    """Mere likeness counts for the newest fixes. For the rest it has mostly proved misleading."""
    newest = {fix.fix for fix in sorted(fixes, key=lambda fix: fix.time)[-_NEWEST_FIXES:]}
    for fix, match, evidence in gather_evidence(fixes, code, now):
        weight = weigh(evidence)
        if weight >= THRESHOLD and (fix.fix in newest or is_close_copy(evidence)):
            yield Lead.at(match, "missed", fix.fix, weight)


def gather_evidence(
    fixes: Sequence[SignedFix], code: Codebase, now: int
) -> Iterator[tuple[SignedFix, Match, MatchEvidence]]:
    # What this fix or a later one wrote is meant to read as it does.
    written = {
        (signature.path, statement.tokens): fix.time
        for fix in sorted(fixes, key=lambda fix: fix.time)
        for signature in fix.signatures
        for statement in signature.added
    }
    for fix in fixes:
        age, patterns = now - fix.time, portable_patterns(fix.signatures)
        found = [each for pattern in patterns if (each := _search(pattern, code, age))]
        times_made = Counter(pattern.difference for pattern in patterns)
        fitting = defaultdict(set)
        for _, matches in found:
            for match in matches:
                fitting[match.block].add(match.pattern.difference)
        for site, matches in found:
            for match in matches:
                if (
                    match.here
                    and written.get((match.path, heart_of(match.here).tokens), 0) >= fix.time
                ):
                    continue
                known = Circumstances(
                    site,
                    rivals=sum(other.run >= match.run - 0.5 for other in matches),
                    repeated=times_made[match.pattern.difference] > 1,
                    other_edits=len(times_made) / len(fitting[match.block]),
                )
                yield fix, match, evidence_for(match, fix, known, age)


def could_need(match: Match, age: int) -> bool:
    """The tests that need nothing but the place itself."""
    return (
        is_worth_weighing(match, age)
        and (bool(match.here) or match.context > 0.15 or is_linked(match))
        and lacks_edit(match)
        and not is_original(match)
    )


def _search(pattern: Pattern, code: Codebase, age: int) -> tuple[Match, list[Match]] | None:
    """Where the edit stands today, and the other places that lack it."""
    alike = find_matches(pattern, code)
    matches = [match for match in alike if could_need(match, age)]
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
