"""Whether a place that reads like a pattern is in need of its edit."""

from collections.abc import Sequence, Set
from math import fsum

from defectscan.unfixed.effects import leaves
from defectscan.unfixed.forms import (
    Form,
    assigned_in,
    heart_of,
    is_string,
    likeness,
    names_in,
    terms_in,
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


def share_handled_further(match: Match, added: Sequence[Form], unedited: Sequence[Form]) -> float:
    """Of the words that a fix brought to its function, the share that the place's already has."""
    before = words_in([*unedited, *match.pattern.removed])
    return _share(words_in(added) - before, words_in(match.vicinity))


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
    """Whether the edit reads a variable that is neither `declared` nor in the place's function."""
    added = match.translated.added
    needed = variables_in(added) - assigned_in(added) - declared
    return not needed <= match.code.variables(match.block)


def share_foreign(match: Match) -> float:
    """Of the words and strings that the edit brought, the share that the place's file lacks.

    The statement that a guard leads to is left aside, since any place would word its own.
    """
    pattern = match.pattern
    needed = [form for form in pattern.added if not leaves(form) or pattern.removed]
    strings = {term for term in terms_in(needed) if is_string(term)}
    brought = (words_in(needed) | strings) & pattern.gained
    return _share(brought, brought - match.code.terms(match.path))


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
    """Whether more statements nearby are like the inserted one than were in the pattern."""
    pattern = match.translated
    heart, reach = heart_of(pattern.added), len(pattern.added) + 2

    def count(*sides: Sequence[Form]) -> int:
        return sum(likeness(heart, form) >= _NEARLY_SAME for side in sides for form in side[:reach])

    return count(match.above, match.below) > count(pattern.above[::-1], pattern.below)


def _tested(forms: Sequence[Form]) -> frozenset[bytes]:
    return names_in([form for form in forms if form.role == "test"])


def _share(wanted: Set[bytes], held: Set[bytes]) -> float:
    return len(wanted & held) / max(len(wanted), 1)
