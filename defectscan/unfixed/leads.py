"""What each search hands on: a place that may lack an edit."""

from typing import NamedTuple

from defectscan.records.labels import PastFix
from defectscan.records.statements import Signature
from defectscan.records.suspicions import SuspicionKind
from defectscan.unfixed.matching import Match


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
