"""What each search hands on: a place that may lack an edit."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from defectscan.records.labels import PastFix
from defectscan.records.statements import Signature, SignedFix
from defectscan.records.suspicions import SuspicionKind
from defectscan.unfixed.forms import substance_of
from defectscan.unfixed.matching import Match
from defectscan.unfixed.patterns import Pattern

_MOST_LINES_JOINED = 16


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


def joined_leads(
    kind: SuspicionKind, fix: PastFix, matches: Iterable[tuple[Match, float]]
) -> list[Lead]:
    """Weighed matches of different edits, close together in one function, are one lead."""
    by_block: dict[range, list[Lead]] = defaultdict(list)
    for match, weight in sorted(matches, key=lambda pair: -pair[1]):
        new, leads = Lead.at(match, kind, fix, weight), by_block[match.block]
        for index, lead in enumerate(leads):
            start, end = min(lead.start_line, new.start_line), max(lead.end_line, new.end_line)
            if lead.signature is not new.signature and end - start < _MOST_LINES_JOINED:
                leads[index] = lead._replace(start_line=start, end_line=end)
                break
        else:
            leads.append(new)
    return [lead for leads in by_block.values() for lead in leads]


def newest_and_largest(fix: SignedFix, edit: Pattern) -> float:
    """The weight of a lead that is not in doubt. Of one fix's edits, the largest is shown."""
    size = substance_of([*edit.removed, *edit.added])
    return fix.time + size / (1 + size)
