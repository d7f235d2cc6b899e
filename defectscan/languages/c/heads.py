"""Tells from its head, the code before an opening brace, what the brace opens.

Macros are not expanded and types are not known, so this goes by shape. Keywords of C++ count as
such only where C could not be using them as names.
"""

import re
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from defectscan.languages import masks
from defectscan.languages.c.items import split_items
from defectscan.languages.c.signatures import TYPE_WORDS, Declarator, is_macro, read_signature


class Container(Struct, frozen=True, gc=False):
    """A namespace, class or linkage block. Its name is empty if it adds none to its members'."""

    name: str


class Other(Enum):
    ENUM = auto()
    PART = auto()  # the head goes on after these braces
    UNKNOWN = auto()  # an initialiser, unless the reader has lost its place


Head = Declarator | Container | Other

_CLASS_KEYS = frozenset(b"class struct union enum __interface".split())
_KEYS = _CLASS_KEYS | {b"namespace"}
_ACCESS = frozenset(b"public protected private signals slots Q_SIGNALS Q_SLOTS".split())
_STATEMENTS = frozenset(b"if else for while do switch return".split())
_AFTER_CLASS_NAME = frozenset(b"final sealed abstract __final".split())
# A group that any of these follows was a macro's arguments, not the function's parameters.
_DECLARATION_STARTS = TYPE_WORDS | frozenset(
    b"static inline extern virtual explicit friend constexpr template typedef".split()
)
_SIGNIFICANT = _KEYS | _STATEMENTS | _DECLARATION_STARTS | {b"requires", b"->", b":", b"=", b"<"}
_NAME = re.compile(masks.NAME)
_LINKAGE = re.compile(rb"\b(?:extern\s*+%s|export)\s*+\Z" % masks.LITERAL)
# Macros that look like a function, but whose braces hold definitions.
_GROUPING_MACRO = re.compile(r"(?:[A-Z]+_)*(?:SUITE|TEST_CLASS|NAMESPACE(?:_BEGIN)?)")
_MAX_REMEMBERED_BYTES = 400
_OPEN_PAREN = ord("(")


def read_head(head: bytes) -> Head:
    # Successive revisions of a file have nearly all their heads in common.
    return _remembered(head) if len(head) <= _MAX_REMEMBERED_BYTES else _read(head)


def _read(head: bytes) -> Head:
    items = split_items(head)
    landmarks = _find_landmarks(items)
    if isinstance(landmarks, Other):
        return landmarks
    if _opens_requirements(items):
        return Other.PART
    groups, key, colon = landmarks
    may_be_function = key is None or not (items[key] == b"namespace" or _only_macros(items, groups))
    if may_be_function and (signature := read_signature(head, items, groups, colon)):
        return Container("") if _GROUPING_MACRO.fullmatch(signature.name) else signature
    if key is not None:
        return _scope(items[key:colon])
    # A macro on its own most often stands for `namespace name` or `extern "C"`.
    if _LINKAGE.search(head) or (len(items) == 1 and is_macro(items[0])):
        return Container("")
    return Other.UNKNOWN


_remembered = lru_cache(maxsize=2**16)(_read)


def _find_landmarks(items: list[bytes]) -> tuple[list[int], int | None, int | None] | Other:
    """The indexes of three landmarks, unless the head is neither a function nor a container.

    They are the groups that may be the parameter list, the key such as `class`, and the colon
    before bases or initialisers. Macro calls that precede the declaration are skipped.
    """
    groups: list[int] = []
    key = None
    in_trailer = False  # past `->` or `requires`, where no parameter list can be
    resume = 0
    for index, item in enumerate(items):
        if index < resume:
            continue
        if item[0] == _OPEN_PAREN:
            if not in_trailer and (key is None or index > key + 2):  # not `struct ALIGNED(8)`
                groups.append(index)
        elif item not in _SIGNIFICANT:
            continue
        elif item == b"=":
            return Other.PART if b"<" in items[resume:index] else Other.UNKNOWN
        elif item in _STATEMENTS:
            return Other.UNKNOWN
        elif item == b"<" and items[index - 1] == b"template":
            if not (resume := _end_of_template_parameters(items, index)):
                return Other.PART
        elif item == b":" and items[index - 1] in _ACCESS:
            groups, key, in_trailer = [], None, False
        elif item == b":" and (groups or key is not None):
            return groups, key, index
        elif item in (b"->", b"requires"):
            in_trailer = bool(groups)
        elif item in _DECLARATION_STARTS and not in_trailer:
            groups = []
        elif item in _KEYS and not in_trailer and _is_key(items, index):
            groups, key = [], index
    return groups, key, None


def _end_of_template_parameters(items: list[bytes], opening: int) -> int:
    """Where a list ends whose `>` was taken by a comparison, as in `<bool B = N < 8>`."""
    ends = (index for index in range(opening + 1, len(items)) if items[index].endswith(b">"))
    return next(ends, -1) + 1


def _is_key(items: list[bytes], index: int) -> bool:
    """Whether a word such as `class` starts a type or namespace, and is not a name in C."""
    following = items[index + 1] if index + 1 < len(items) else b"{"
    before = items[index - 1] if index else b""
    is_name = before in _CLASS_KEYS or (before == b"operator" and following != b"{")
    return not is_name and not following.startswith((b"(", b"*"))


def _opens_requirements(items: list[bytes]) -> bool:
    """Whether the head ends in the `requires` or `requires (T a)` of an expression."""
    if b"requires" not in items:
        return False
    before, keyword, last = [b"", b"", *items][-3:]
    has_parameters = keyword == b"requires" and last.startswith(b"(")
    return last == b"requires" or (has_parameters and before in (b"requires", b"&&", b"|"))


def _only_macros(items: list[bytes], groups: list[int]) -> bool:
    """Whether the groups are like that of `class API ALIGNED(8) Name`, or there are none."""
    return all(
        is_macro(items[group - 1])
        and group + 1 < len(items)
        and not is_macro(items[group + 1])
        and items[group + 1] not in (b"const", b"noexcept")
        for group in groups
    )


def _scope(items: list[bytes]) -> Container | Other:
    """`items` run from the key up to any bases."""
    if items[0] == b"enum":
        return Other.ENUM
    paths: list[list[bytes]] = []  # the name, and macros for export and the like
    for before, word, after in zip(items, items[1:], [*items[2:], b""], strict=False):
        if _NAME.fullmatch(word) and word not in _AFTER_CLASS_NAME and not after.startswith(b"("):
            if before != b"::" or not paths:
                paths.append([])
            paths[-1].append(word)
    names = [b"::".join(path) for path in paths]
    plain = [name for name in names if not is_macro(name)] or names
    return Container(plain[-1].decode(errors="replace") if plain else "")
