"""Path patterns that are matched part by part, so that no pattern can take exponential time."""

import re
from collections.abc import Callable, Sequence
from fnmatch import translate

ANY_FOLDERS = "**"
_WILDCARD = re.compile(r"[*?\[]")


class Glob:
    """Each part is `**`, for any number of folders, or a pattern for one name as in `fnmatch`."""

    def __init__(self, parts: Sequence[str]) -> None:
        self._parts = [None if part == ANY_FOLDERS else _matcher(part) for part in parts]
        # A name that every matching path has, which lets most paths be passed over.
        self.needs = next((part for part in reversed(parts) if not _WILDCARD.search(part)), None)

    def matches(self, names: Sequence[str]) -> bool:
        reached = [0]  # how many names the parts so far can stand for
        for part in self._parts:
            if part is None:
                reached = list(range(reached[0], len(names) + 1))
            else:
                reached = [at + 1 for at in reached if at < len(names) and part(names[at])]
            if not reached:
                return False
        return reached[-1] == len(names)


def _matcher(pattern: str) -> Callable[[str], object]:
    return re.compile(translate(pattern)).match if _WILDCARD.search(pattern) else pattern.__eq__
