"""Words the reasons for a change's risk: what it does, and where most of the risk lies."""

from collections import defaultdict
from collections.abc import Sequence

from defectscan.records.diffs import ChangedPlace
from defectscan.reports.wording import counted, percent, times

_SHARE_WORTH_NAMING = 0.15
_SHARE_OF_A_MAIN_FILE = 0.4
_PLACES_OF_A_WIDE_CHANGE = 5
_ODDS_WORTH_NAMING = 1.5


def change_reasons(places: Sequence[ChangedPlace], history_odds: float) -> tuple[str, ...]:
    """`places` come riskiest first. `history_odds` is the effect of past bugs in similar code."""
    first, *others = places
    named = [first, *(place for place in others[:1] if place.share >= _SHARE_WORTH_NAMING)]
    reasons = [_of_place(place, with_share=bool(others)) for place in named]
    if len(places) >= _PLACES_OF_A_WIDE_CHANGE:
        # Where no one place holds much of the risk, the breadth is the main reason.
        reasons.insert(len(reasons) if first.share >= _SHARE_WORTH_NAMING else 0, _breadth(places))
    if history_odds >= _ODDS_WORTH_NAMING:
        reasons.append("changes to code like this have often needed a fix here")
    return tuple(reasons)


def _of_place(place: ChangedPlace, *, with_share: bool) -> str:
    reason = _deed(place)
    if place.recent_fixes and not place.is_new:
        reason += f", fixed {times(place.recent_fixes)} in the last year"
    return f"{reason} ({percent(place.share)} of the risk)" if with_share else reason


def _deed(place: ChangedPlace) -> str:
    name, lines = place.function or place.path, counted(place.written, "line")
    branches = counted(place.branches, "branch", "branches")
    if place.written and place.is_new:
        return f"adds {name}, with {lines}" + (f" and {branches}" if place.branches > 0 else "")
    if place.branches > 0:
        return f"adds {branches} to {name}"
    if place.written:
        return f"changes {lines} in {name}" if place.deleted else f"adds {lines} to {name}"
    if place.deleted:
        return f"removes {counted(place.deleted, 'line')} from {name}"
    return f"moves code in {name}"


def _breadth(places: Sequence[ChangedPlace]) -> str:
    shares: dict[str, float] = defaultdict(float)
    for place in places:
        shares[place.path] += place.share
    functions, files = sum(bool(place.function) for place in places), counted(len(shares), "file")
    spread = f"{counted(functions, 'function')} in {files}" if functions > 1 else files
    branches = sum(place.branches for place in places)
    reason = f"is spread over {spread}"
    if branches >= len(places):
        reason = f"adds {counted(branches, 'branch', 'branches')} across {spread}"
    riskiest = max(shares, key=shares.__getitem__)
    if len(shares) == 1 or shares[riskiest] < _SHARE_OF_A_MAIN_FILE:
        return reason
    return f"{reason} ({percent(shares[riskiest])} of the risk is in {riskiest})"
