"""Finds a function's name and parameters among the items of its head."""

import re

from msgspec import Struct, structs

from defectscan.languages import masks
from defectscan.languages.c.items import offset_of, split_items


class Declarator(Struct, frozen=True, gc=False):
    """Offsets count from the start of the head."""

    name: str
    qualifier: str  # such as `Class::`
    start: int
    parameters: int
    initialisers: int | None = None  # where a constructor's list starts
    # The arguments that tell apart functions which a macro defines, as in `TEST(Suite, Name)`.
    label: tuple[int, int] | None = None


TYPE_WORDS = frozenset(b"void bool char short int long float double signed unsigned auto".split())
# Words that a group can follow without being their parameter list.
_NOT_NAMES = TYPE_WORDS | frozenset(
    b"""__attribute__ __attribute __declspec __pragma _Pragma alignas _Alignas asm __asm __asm__
    typeof __typeof __typeof__ sizeof const volatile _Atomic static_assert""".split()
)
# The same in C++, though C may use them as names.
_NOT_CPP_NAMES = frozenset(b"decltype noexcept throw requires explicit".split())
_NAME = re.compile(masks.NAME)
_OPERATOR = re.compile(rb"operator\b")
_SPACE_BESIDE_MARK = re.compile(rb" (?=\W)|(?<=\W) ")
# What sets parameters apart from a macro's arguments: `()`, `T name`, `T *` or `...`.
_DECLARES = re.compile(rb"\(\s*+(?:void\s*+)?\)|[\w>]\s++[A-Za-z_]|[\w>]\s*+[*&]|\.\.\.")
# `(*`, `(&`, `(WINAPI *` or `(Class<T>::*`.
_POINTER_DECLARATOR = re.compile(rb"\(\s*+(?:\w++\s*+(?:<[^()<>]*+>\s*+)?(?:::\s*+)?){0,4}[*&]")
_BRACKETED_NAME = re.compile(rb"\(\s*+((?>\w++::)*+)(%s)\s*+\)" % masks.NAME)
# Up to two leading arguments, each a lone name or string.
_LABEL = re.compile(
    rb"\(\s*+(%(argument)s(?:\s*+,\s*+%(argument)s)?)"
    % {
        b"argument": rb"(?!(?:%s)\b)(?:[\w:]++|(?>%s\s*+)++)(?=\s*+[,)])"
        % (b"|".join(sorted(TYPE_WORDS)), masks.LITERAL)
    }
)
_BLANK_LINE = re.compile(rb"\n[ \t]*+\n")
_AFTER_NAME = (b"<", b"[[")  # template arguments and attributes
_MAX_RIVALS = 8  # of a long run of macro calls, only the last few can be the function
_MAX_POINTER_DEPTH = 8
_MAX_NAME_ITEMS = 12  # in a name such as `operator const std::string &`


def is_macro(word: bytes) -> bool:
    """Whether a word is spelled as macros and compiler extensions are."""
    return word.isupper() or word.startswith(b"__")


def read_signature(
    head: bytes, items: list[bytes], groups: list[int], colon: int | None
) -> Declarator | None:
    """`groups` index the items that may be the parameter list, and `colon` what ends them."""
    if len(groups) > 1:
        groups = sorted(groups[-_MAX_RIVALS:], key=lambda group: _merit(head, items, group))
    for group in reversed(groups):
        if signature := _named_in_brackets(head, items, group) or _named_before(head, items, group):
            if colon is None:
                return signature
            return structs.replace(signature, initialisers=offset_of(head, items, colon))
    return None


def _merit(head: bytes, items: list[bytes], group: int) -> tuple[bool, int]:
    """How much a group looks like the parameters, beside those of macros around the function.

    Functions tend to follow a type, have lower case in their names, and declare their parameters.
    """
    before, name = [b"", b"", *items[max(group - 2, 0) : group]][-2:]
    is_typed = before in (b"*", b"&", b"::", b"~") or (
        before[-1:] not in b")" and before not in (b"const", b"override", b"noexcept", b"final")
    )
    is_near_body = not _BLANK_LINE.search(head.rstrip(), offset_of(head, items, group))
    points = 2 * (not is_macro(name)) + 2 * bool(_DECLARES.search(items[group])) + is_typed
    return is_near_body and name not in _NOT_CPP_NAMES, points


def _named_before(head: bytes, items: list[bytes], group: int) -> Declarator | None:
    """The usual shape: `Class<T>::name(...)`, `~Class()` or `operator bool()`."""
    first = group - 1
    while first > 0 and items[first].startswith(_AFTER_NAME):
        first -= 1
    if first < 0:
        return None
    name = items[first]
    if b"operator" in head and (operator := _operator_before(items, group)) is not None:
        first, name = operator, _operator_name(items[operator:group])
    elif not _is_name(items, first):
        return None
    elif first > 0 and items[first - 1] == b"~":
        first, name = first - 1, b"~" + name
    qualifier = _qualifier(items, first)
    label = None
    if not qualifier and (first == 0 or name.isupper()) and (found := _LABEL.match(items[group])):
        offset = offset_of(head, items, group)
        label = (offset + found.start(1), offset + found.end(1))
    start = offset_of(head, items, first)
    return Declarator(_text(name), qualifier, start, _count_parameters(items[group]), None, label)


def _is_name(items: list[bytes], index: int) -> bool:
    if items[index] in _NOT_CPP_NAMES:
        return index > 0 and (items[index - 1] in TYPE_WORDS or items[index - 1] == b"*")
    return items[index] not in _NOT_NAMES and _NAME.fullmatch(items[index]) is not None


def _named_in_brackets(head: bytes, items: list[bytes], group: int) -> Declarator | None:
    """The shapes `int (name)(...)`, `int PREFIXED(name)(...)` and `int (*name(...))(int)`."""
    if group + 1 == len(items) or not items[group + 1].startswith((b"(", b"[")):
        if group == 0 or not items[group - 1].startswith(b"("):
            return None
        group -= 1  # the name is in the first of the two groups
    offset = offset_of(head, items, group)
    if _POINTER_DECLARATOR.match(items[group]):
        return _pointer_declarator(items[group], offset)
    found = _BRACKETED_NAME.fullmatch(items[group])
    if not (found and items[group + 1].startswith(b"(")):
        return None
    qualifier, name = found.groups()
    if group and _is_name(items, group - 1) and head.endswith(items[group - 1], 0, offset):
        name = b"%s(%s)" % (items[group - 1], name)
    parameters = _count_parameters(items[group + 1])
    return Declarator(_text(name), _text(qualifier), offset + found.start(2), parameters)


def _pointer_declarator(group: bytes, offset: int) -> Declarator | None:
    """A function that returns a pointer to a function or array is named inside the pointer."""
    for _ in range(_MAX_POINTER_DEPTH):
        inner, offset = group[1:-1], offset + 1
        items = split_items(inner)
        first = next((index for index, item in enumerate(items) if item.startswith(b"(")), None)
        if first is None:
            break
        if signature := _named_before(inner, items, first):
            return structs.replace(signature, start=offset + signature.start, label=None)
        group, offset = items[first], offset + offset_of(inner, items, first)
    return None


def _operator_before(items: list[bytes], group: int) -> int | None:
    for index in range(group - 1, max(group - _MAX_NAME_ITEMS, 0) - 1, -1):
        if _OPERATOR.match(items[index]):
            is_c_tag = index > 0 and items[index - 1] in (b"struct", b"enum", b"union")
            return None if is_c_tag else index
        if items[index].startswith(b"("):
            break
    return None


def _operator_name(items: list[bytes]) -> bytes:
    words = b" ".join(item for item in items if not item.startswith(_AFTER_NAME)).split()
    return _SPACE_BESIDE_MARK.sub(b"", b" ".join(words)).replace(masks.LITERAL_REST, b'"')


def _qualifier(items: list[bytes], index: int) -> str:
    """The `A::B::` before the item at `index`, without template arguments."""
    names = []
    while index > 1 and items[index - 1] == b"::":
        index -= 3 if index > 2 and items[index - 2].startswith(b"<") else 2
        if items[index] in TYPE_WORDS or not _NAME.fullmatch(items[index]):
            break
        names.append(items[index] + b"::")
    return _text(b"".join(reversed(names))) if names else ""


def _count_parameters(group: bytes) -> int:
    inner = group[1:-1].strip()
    if inner in (b"", b"void"):
        return 0
    if b"," in inner and (b"<" in inner or b"(" in inner or b"{" in inner):
        return split_items(inner).count(b",") + 1
    return inner.count(b",") + 1


def _text(name: bytes) -> str:
    return name.decode(errors="replace")
