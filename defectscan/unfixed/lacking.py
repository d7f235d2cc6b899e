"""Finds the fixes of another branch that this one lacks."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cache

from defectscan.records.statements import SignedFix, Statement
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.leads import Lead, newest_and_largest
from defectscan.unfixed.matching import Match, find_matches
from defectscan.unfixed.patterns import Pattern, essential

_LEAST_CONTEXT = 0.5


def find_lacking(
    fixes: Sequence[SignedFix], files: Mapping[str, Sequence[Statement]]
) -> Iterator[Lead]:
    """A fix is lacking if some of its code still reads as before, and none reads as after."""

    @cache
    def code_of(path: str | None) -> Codebase:
        return Codebase([(path, files[path])] if path else files.items())

    for fix in fixes:
        unfixed = []
        for pattern in essential([Pattern.of(signature) for signature in fix.signatures]):
            path = pattern.signature.old_path  # one that is not here may have been renamed
            code = code_of(path if path in files else None)
            before, after = _site(pattern, code), _site(pattern.reversed(), code)
            if after and not (before and _fit(before) > _fit(after)):
                break
            if before:
                unfixed.append(before)
        else:
            for match in unfixed:
                yield Lead.at(match, "lacking", fix.fix, newest_and_largest(fix, match.pattern))


def _site(pattern: Pattern, code: Codebase) -> Match | None:
    """The place that the pattern came from, if it still lacks the edit."""
    matches = [match for match in find_matches(pattern, code) if _is_intact(match)]
    return max(matches, key=_fit, default=None)


def _is_intact(match: Match) -> bool:
    if match.context < _LEAST_CONTEXT:
        return False
    if match.here:
        removed = match.translated.removed
        return [form.tokens for form in match.here] == [form.tokens for form in removed]
    return min(match.neighbours) == 1


def _fit(match: Match) -> tuple[float, bool, float, float]:
    """Statements that are there tell more than a gap where some might be inserted."""
    is_untouched = bool(match.here) and match.here == list(match.pattern.removed)
    return match.context, is_untouched, match.vocabulary, match.run
