"""What the fixes, taken together, say about one of them."""

from collections.abc import Sequence

from defectscan.records.statements import SignedFix
from defectscan.unfixed.forms import heart_of
from defectscan.unfixed.matching import Match
from defectscan.unfixed.patterns import Pattern, portable_patterns


class PastFixes:
    def __init__(self, fixes: Sequence[SignedFix]) -> None:
        in_order = sorted(fixes, key=lambda fix: fix.time)
        self._patterns = {fix.fix: portable_patterns(fix.signatures) for fix in fixes}
        self._last_written = {
            (signature.path, statement.tokens): fix.time
            for fix in in_order
            for signature in fix.signatures
            for statement in signature.added
        }

    def patterns(self, fix: SignedFix) -> list[Pattern]:
        return self._patterns[fix.fix]

    def wrote_since(self, fix: SignedFix, match: Match) -> bool:
        """Whether this fix or a later one wrote the place, which is then meant to read so."""
        if not match.here:
            return False
        return self._last_written.get((match.path, heart_of(match.here).tokens), -1) >= fix.time
