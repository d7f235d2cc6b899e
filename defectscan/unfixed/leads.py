"""What each search hands on: a place that may lack an edit."""

from typing import NamedTuple

from defectscan.records.labels import PastFix
from defectscan.records.statements import Signature, SignedFix
from defectscan.records.suspicions import SuspicionKind
from defectscan.unfixed.forms import substance_of
from defectscan.unfixed.matching import Match
from defectscan.unfixed.patterns import Pattern


class Lead(NamedTuple):
    kind: SuspicionKind
    fix: PastFix | None
    signature: Signature
    path: str
    start_line: int
    end_line: int
    weight: float  # orders the leads of one kind, highest first

    @classmethod
    def at(cls, match: Match, kind: SuspicionKind, fix: PastFix | None, weight: float) -> "Lead":
        first, last = (match.code.statements[match.shown[end]] for end in (0, -1))
        signature = match.pattern.signature
        return cls(kind, fix, signature, match.path, first.line, last.end_line, weight)


def newest_and_largest(fix: SignedFix, edit: Pattern) -> float:
    """The weight of a lead that is not in doubt. Of one fix's edits, the largest is shown."""
    size = substance_of([*edit.removed, *edit.added])
    return fix.time + size / (1 + size)
