"""Signs that like code is meant to differ, read from the parts of its names."""

from collections.abc import Set

from defectscan.unfixed.forms import parts_of, terms_in
from defectscan.unfixed.matching import Match

_OPPOSITES = [
    pair.split(b"/")
    for pair in b"""
    read/write rd/wr send/recv send/receive snd/rcv tx/rx in/out input/output upload/download
    req/res req/resp req/rsp request/response client/server cli/srv src/dst
    get/set load/save load/store encode/decode enc/dec encrypt/decrypt
    add/del add/remove insert/erase push/pop inc/dec incr/decr alloc/free
    open/close lock/unlock enable/disable start/stop start/end begin/end
    min/max left/right first/last front/back up/down next/prev
    """.split()
]


def is_counterpart(match: Match, edited_function: bytes) -> bool:
    """Whether the two functions' names or surroundings are opposites, as `send` and `recv` are."""
    names = parts_of([edited_function]), parts_of([match.function_name])
    return _are_opposed(*names) or _are_opposed(*_surroundings(match))


def is_particular(match: Match) -> bool:
    """Whether the edit speaks of something that its own surroundings do, and the place's do not."""
    ours, theirs = _surroundings(match)
    pattern = match.pattern
    brought = pattern.gained & terms_in(pattern.working or pattern.added)
    return not parts_of(brought).isdisjoint(ours - theirs)


def share_off_topic(match: Match, site: Match, subject: str) -> float:
    """Of the subject's words that are in the fixed function, the share that the place's lacks."""
    topic = {part for part in parts_of([subject.encode()]) if len(part) > 2}
    topic &= parts_of(terms_in(site.vicinity))
    return len(topic - parts_of(terms_in(match.vicinity))) / max(len(topic), 1)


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


def _surroundings(match: Match) -> tuple[set[bytes], set[bytes]]:
    """The parts of the names around the edit, and of those in as many statements at the place."""
    pattern = match.pattern
    ours = [*pattern.above, *pattern.removed, *pattern.below]
    theirs = [*match.above[: len(pattern.above)], *match.here, *match.below[: len(pattern.below)]]
    return parts_of(terms_in(ours)), parts_of(terms_in(theirs))


def _are_opposed(ours: Set[bytes], theirs: Set[bytes]) -> bool:
    one, other = ours - theirs, theirs - ours
    return any((a in one and b in other) or (b in one and a in other) for a, b in _OPPOSITES)
