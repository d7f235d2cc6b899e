"""Whether a place that reads like a pattern is in need of its edit."""

from collections.abc import Sequence, Set
from math import fsum

from defectscan.unfixed.forms import (
    Form,
    assigned_in,
    heart_of,
    likeness,
    names_in,
    variables_in,
    words_in,
)
from defectscan.unfixed.matching import ALIKE, Match
from defectscan.unfixed.patterns import surplus

_NEARLY_SAME = 0.7  # likeness


def lacks_edit(match: Match) -> bool:
    """Whether the place is as it was before the edit, and has nothing nearby that does its job."""
    unedited = _is_unedited(match) if match.here else not _has_insertion(match)
    return unedited and share_handled(match) <= 0.5


def share_handled(match: Match) -> float:
    """How much of what the edit brought is nearby: of its words, or of the names that it tests."""
    pattern = match.translated
    before = [*pattern.above, *pattern.removed, *pattern.below]
    nearby = [*match.above, *match.here, *match.below]
    return max(
        _share(names(pattern.added) - names(before), names(nearby)) for names in (words_in, _tested)
    )


def share_same_uses(match: Match, unedited: Sequence[Form]) -> float:
    """Of the fixed function's other uses of the names in the edit, the share that the place's has.

    They are often why the edit was needed. Each name counts the same, however often it is used.
    """
    pattern = match.pattern
    shapes = {form.shape for form in match.vicinity}
    shares = [
        sum(form.shape in shapes for form in uses) / len(uses)
        for name in names_in(pattern.working or pattern.added or pattern.removed)
        if (uses := [form for form in unedited if name in form.terms and form.role != "head"])
    ]
    return fsum(shares) / len(shares) if shares else 0.5


def lacks_variable(match: Match, declared: Set[bytes] = frozenset()) -> bool:
    """Whether the edit brings a variable that is neither `declared` nor in the place's function."""
    pattern = match.translated
    brought = variables_in(pattern.added) - variables_in(pattern.removed)
    return not brought - assigned_in(pattern.added) - declared <= match.code.variables(match.block)


def is_linked(match: Match) -> bool:
    """Whether inserted statements would share a name with a like neighbour."""
    names = names_in(match.translated.added)
    return any(
        side and alike >= ALIKE and side[0].role != "head" and not names.isdisjoint(side[0].terms)
        for side, alike in zip((match.above, match.below), match.neighbours, strict=True)
    )


def _is_unedited(match: Match) -> bool:
    """Whether the statements have what the edit took away, and lack what it brought."""
    pattern, here = match.translated, match.here
    if not pattern.gained and not pattern.lost:  # it changed only the order, or the brackets
        return [form.tokens for form in here] == [form.tokens for form in pattern.removed]
    kept = pattern.lost - surplus(pattern.removed, here)
    brought = pattern.gained & surplus(here, pattern.removed)
    return len(kept) >= 0.7 * len(pattern.lost) and len(brought) <= 0.4 * len(pattern.gained)


def _has_insertion(match: Match) -> bool:
    """Whether the inserted statement, or a like one close by, is commoner here than it was."""
    pattern = match.translated
    heart, reach = heart_of(pattern.added), len(pattern.added) + 2
    before = pattern.above[::-1], pattern.below
    here = match.above[: len(pattern.above)], match.below[: len(pattern.below)]

    def alike(*sides: Sequence[Form]) -> int:
        return sum(likeness(heart, form) >= _NEARLY_SAME for side in sides for form in side[:reach])

    def same(*sides: Sequence[Form]) -> int:
        return sum(side.count(heart) for side in sides)

    return alike(match.above, match.below) > alike(*before) or same(*here) > same(*before)


def _tested(forms: Sequence[Form]) -> frozenset[bytes]:
    return names_in([form for form in forms if form.role == "test"])


def _share(wanted: Set[bytes], held: Set[bytes]) -> float:
    return len(wanted & held) / max(len(wanted), 1)
