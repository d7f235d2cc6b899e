"""Whether a place that reads like a pattern is in need of its edit."""

from collections.abc import Sequence

from defectscan.unfixed.forms import (
    Form,
    heart_of,
    is_string,
    likeness,
    parts_of,
    terms_in,
    variables_in,
    words_in,
)
from defectscan.unfixed.matching import ALIKE, Match
from defectscan.unfixed.patterns import leaves, surplus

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
    shares = []
    for names_in in (words_in, _tested):
        brought = names_in(pattern.added) - names_in(before)
        shares.append(len(brought & names_in(nearby)) / max(len(brought), 1))
    return max(shares)


def lacks_variable(match: Match) -> bool:
    """Whether the edit reads a variable that the place's function does not have."""
    added = match.translated.added
    return not variables_in(added) - _assigned(added) <= match.code.variables(match.block)


def share_foreign(match: Match) -> float:
    """Of the words and strings that the edit brought, the share that the place's file lacks.

    The statement that a guard leads to is left aside, since any place would word its own.
    """
    pattern = match.pattern
    needed = [form for form in pattern.added if not leaves(form) or pattern.removed]
    strings = {term for term in terms_in(needed) if is_string(term)}
    brought = (words_in(needed) | strings) & pattern.gained
    return len(brought - match.code.terms(match.path)) / len(brought) if brought else 0


def is_linked(match: Match) -> bool:
    """Whether inserted statements would share a name with a like neighbour."""
    added = match.translated.added
    names = variables_in(added) | words_in(added)
    return any(
        side and alike >= ALIKE and side[0].role != "head" and not names.isdisjoint(side[0].terms)
        for side, alike in zip((match.above, match.below), match.neighbours, strict=True)
    )


def is_original(match: Match) -> bool:
    """Whether the edit mended a slip in copying, such as `cert` for `key`, and this is what was
    copied: the edit's surroundings speak of the new name, or the place's of the old."""
    pattern = match.translated
    if not 0 < len(pattern.lost) == len(pattern.gained) <= 2:
        return False
    if not all(parts_of([term]) for term in pattern.lost | pattern.gained):  # an operator
        return False
    old, new = parts_of(pattern.lost), parts_of(pattern.gained)
    ours = parts_of(terms_in([*pattern.above, *pattern.below]))
    theirs = parts_of(terms_in([*match.above, *match.below]))
    return bool((new - old) & (ours - theirs) or (old - new) & (theirs - ours))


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
    tests = [form for form in forms if form.role == "test"]
    return words_in(tests) | variables_in(tests)


def _assigned(forms: Sequence[Form]) -> set[bytes]:
    tokens = [b"", *(token for form in forms for token in form.tokens), b""]
    return {
        token
        for before, token, after in zip(tokens, tokens[1:], tokens[2:], strict=False)
        if after in (b"=", b"in", b":") or before == b"as"
    }
