"""The shape of a commit's edit: its size, and which sorts of token it gains and loses."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import cache

from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.history import EditShape, Patch

DIRECTIVES = "directives"  # the trait of an edit that is mostly to preprocessor lines

# Of a larger edit only the size is taken, since it gains and loses tokens of every sort.
_MOST_BYTES_READ = 1500  # of one file's patch
_MOST_FILES_READ = 3
_MOST_DOUBLINGS = 9
_ADDED, _REMOVED = re.compile(rb"\n\+(.*)"), re.compile(rb"\n-(.*)")
_SHARED_SORTS = {
    "comparison": "== != < > <= >=",
    "arithmetic": "+ - / % += -=",
    "assignment": "=",
    "exit": "return break continue",
    "directive": "#",
}


def shape_of(patch: Patch) -> EditShape:
    text = patch.text
    short = patch if len(text) <= _MOST_BYTES_READ else None
    return EditShape(text.count(b"\n+"), text.count(b"\n-"), short)


def edit_traits(shapes: Sequence[EditShape]) -> set[str]:
    """Those of a whole commit, such as "more if" and "8+ added", from each file's shape."""
    added, removed = sum(shape.added for shape in shapes), sum(shape.removed for shape in shapes)
    traits = {f"{_trend(removed, added)} lines"}
    for name, size in {"files": len(shapes), "added": added, "removed": removed}.items():
        doublings = min(size.bit_length(), _MOST_DOUBLINGS)
        traits.update(f"{2**power}+ {name}" for power in range(doublings))
    if len(shapes) <= _MOST_FILES_READ:
        patches = [shape.patch for shape in shapes if shape.patch]
        old, new = _count_sorts(patches, _REMOVED), _count_sorts(patches, _ADDED)
        traits.update(f"{_trend(old[sort], new[sort])} {sort}" for sort in new | old)
        if 2 * (new["directive"] + old["directive"]) >= added + removed > 0:
            traits.add(DIRECTIVES)
    return traits


def _trend(before: int, after: int) -> str:
    return "more" if after > before else "fewer" if after < before else "same"


def _count_sorts(patches: list[Patch], side: re.Pattern[bytes]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for patch in patches:
        language = known_language(patch.path)
        code = language.code_of(b"\n".join(side.findall(patch.text)))
        # The `if` of `#if` checks nothing when the program runs.
        tokens = code.replace(b"# if ", b"# ").split()
        counts.update(filter(None, map(_sorts(language).get, tokens)))
    return counts


@cache
def _sorts(language: Language) -> dict[bytes, str]:
    sorts = {token: kind.name.lower() for token, kind in language.vocabulary.items()}
    for sort, tokens in _SHARED_SORTS.items():
        sorts.update(dict.fromkeys(tokens.encode().split(), sort))
    return sorts
