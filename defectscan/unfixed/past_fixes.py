"""What the fixes, taken together, say about one of them."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Hashable, Sequence

from defectscan.records.statements import SignedFix
from defectscan.unfixed.forms import heart_of
from defectscan.unfixed.matching import Match
from defectscan.unfixed.patterns import Pattern, portable_patterns

_LEAST_SUBSTANCE = 0.5  # below it, two fixes may make the same edit by chance
_MOST_COMPARED = 30  # edits that read the same, which keeps the time linear


class PastFixes:
    def __init__(self, fixes: Sequence[SignedFix]) -> None:
        in_order = sorted(fixes, key=lambda fix: fix.time)
        self._times = [fix.time for fix in in_order]
        self._patterns = {fix.fix: portable_patterns(fix.signatures) for fix in fixes}
        self._last_written = {
            (signature.path, statement.tokens): fix.time
            for fix in in_order
            for signature in fix.signatures
            for statement in signature.added
        }
        self._by_edit: dict[Hashable, list[tuple[SignedFix, Pattern]]] = defaultdict(list)
        for fix in fixes:
            for pattern in self.patterns(fix):
                self._by_edit[_edit_key(pattern)].append((fix, pattern))

    def patterns(self, fix: SignedFix) -> list[Pattern]:
        return self._patterns[fix.fix]

    def count_after(self, fix: SignedFix) -> int:
        return len(self._times) - bisect_right(self._times, fix.time)

    def wrote_since(self, fix: SignedFix, match: Match) -> bool:
        """Whether this fix or a later one wrote the place, which is then meant to read so."""
        if not match.here:
            return False
        return self._last_written.get((match.path, heart_of(match.here).tokens), -1) >= fix.time

    def recurs(self, fix: SignedFix, pattern: Pattern) -> bool:
        """Whether another fix made the same edit to other code. A cherry-pick is the same code."""
        if heart_of(pattern.added or pattern.removed).substance < _LEAST_SUBSTANCE:
            return False
        return any(
            other is not fix
            and (edit.signature.path, edit.above) != (pattern.signature.path, pattern.above)
            for other, edit in self._by_edit[_edit_key(pattern)][:_MOST_COMPARED]
        )


def _edit_key(pattern: Pattern) -> Hashable:
    return pattern.difference, heart_of(pattern.added or pattern.removed).shape
