"""Splits a declaration into items: words, marks, and whole bracketed groups."""

import re

from defectscan.languages import masks

_ITEM = re.compile(
    rb"""
    \s*+ (
      operator \s*+ (?: \(\s*+\)(?=\s*+[(<[]) | \[\s*+\] | %(literal)s\s*+\w*+    # whole, so that
                      | <=> | ->\*? | <<?=? | [-+*/%%^&|~!=>,]{1,3}+ )           # it pairs nothing
    | %(word)s++
    | \( [^()]*+ \)                                       # innermost groups need no folding
    | < (?![<=]) [^<>(){}]*+ (?<!-)>(?!=)
    | :: | -> | && | << | [<>=!]= | %(literal)s
    | \S
    )"""
    % {b"word": masks.WORD_BYTE, b"literal": masks.LITERAL},
    re.VERBOSE,
)
_OPENER_OF = {b")": b"(", b"]": b"[", b"}": b"{"}
_OPENERS = frozenset((*_OPENER_OF.values(), b"<"))


def split_items(code: bytes) -> list[bytes]:
    """The outermost items, each an exact slice of the code."""
    code = code.rstrip()  # or each blank at the end would start a search to the end
    items = _ITEM.findall(code)
    return items if _OPENERS.isdisjoint(items) else _fold(code)


def offset_of(code: bytes, items: list[bytes], index: int) -> int:
    """Where an item starts in the code that it was split from."""
    end = 0
    for item in items[:index]:
        end = code.find(item, end) + len(item)
    return code.find(items[index], end)


def _fold(code: bytes) -> list[bytes]:
    """Join nested groups. A `<` that its enclosing group leaves open was a comparison."""
    spans: list[tuple[int, int]] = []
    opened: list[tuple[bytes, int]] = []  # each opener with its index in `spans`
    for found in _ITEM.finditer(code):
        item, (start, end) = found[1], found.span(1)
        if item in _OPENERS:
            opened.append((item, len(spans)))
        elif item in _OPENER_OF or item == b">":
            while item != b">" and opened and opened[-1][0] == b"<":
                opened.pop()
            if opened and opened[-1][0] == _OPENER_OF.get(item, b"<"):
                first = opened.pop()[1]
                start = spans[first][0]
                del spans[first:]
        spans.append((start, end))
    return [code[start:end] for start, end in spans]
