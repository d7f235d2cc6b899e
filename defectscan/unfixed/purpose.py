"""Signs that like code is meant to differ, read from the parts of its names."""

from defectscan.unfixed.forms import parts_of, terms_in
from defectscan.unfixed.matching import Match

_PLATFORMS = frozenset(
    b"win windows msvc unix posix linux darwin macos aix bsd freebsd netbsd openbsd sunos".split()
)


def is_particular(match: Match) -> bool:
    """Whether the edit speaks of something that its own surroundings do, and the place's do not."""
    ours, theirs = surroundings(match)
    pattern = match.translated
    brought = pattern.gained & terms_in(pattern.working or pattern.added)
    return not parts_of(brought).isdisjoint(ours - theirs)


def share_off_topic(match: Match, site: Match, subject: str) -> float:
    """Of the subject's words that are in the fixed function, the share that the place's lacks."""
    topic = _topic(subject) & parts_of(terms_in(site.vicinity))
    return len(topic - parts_of(terms_in(match.vicinity))) / max(len(topic), 1)


def names_only_site(match: Match, site: Match, subject: str) -> bool:
    """Whether a word of the subject is in the fixed function's name, and not in the place's."""
    own = parts_of([site.function_name]) - parts_of([match.function_name])
    return not own.isdisjoint(_topic(subject))


def is_for_other_platform(match: Match, site: Match) -> bool:
    ours, theirs = (parts_of([each.path.encode(errors="replace")]) for each in (site, match))
    return not _PLATFORMS.isdisjoint(ours ^ theirs)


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


def surroundings(match: Match) -> tuple[set[bytes], set[bytes]]:
    """The parts of the names around the edit, and of those in as many statements at the place."""
    pattern = match.translated
    ours = [*pattern.above, *pattern.removed, *pattern.below]
    theirs = [*match.above[: len(pattern.above)], *match.here, *match.below[: len(pattern.below)]]
    return parts_of(terms_in(ours)), parts_of(terms_in(theirs))


def _topic(subject: str) -> set[bytes]:
    return {part for part in parts_of([subject.encode()]) if len(part) > 2}
