"""Splits the tokens of C and C++ into statements. Braces end statements and are left out."""

import re
from collections.abc import Iterator

from defectscan.records.source import Token
from defectscan.records.statements import Role, Statement

_TESTS = frozenset((b"if", b"while", b"for", b"switch"))
_COMMENT_MARK = re.compile(rb'/\*|\*/(?![*"])')
_NOTABLE = frozenset(b"( ) [ ] { } ; , : # \\ else do".split())


def split(tokens: list[Token]) -> Iterator[Statement]:
    """A comma outside brackets ends a statement too, so that each row of a table is one."""
    held: list[Token] = []
    depth = directive_line = 0
    for index, token in enumerate(tokens):
        text = token.text
        if directive_line and token.line > directive_line:
            yield Statement.of(held, "import")
            held, directive_line = [], 0
        if text not in _NOTABLE or directive_line:
            held.append(token)
            continue
        first = held[0].text if held else text
        if text in b"([":
            depth += 1
            held.append(token)
            continue
        if text in b")]":
            depth = max(depth - 1, 0)
            held.append(token)
            ends = not depth and first in _TESTS
        elif text in (b"else", b"do") or (len(held) == 1 and _is_lone_colon(tokens, index)):
            held.append(token)
            ends = True
        elif _separates(text, first, depth):
            ends = text != b"\\"
        else:
            held.append(token)
            continue
        if ends and held:
            yield Statement.of(held, _role(held, opens_block=text == b"{"))
            held, depth = [], 0
        if text == b"#":
            held, directive_line = [token], token.line
    if held:
        yield Statement.of(held, "import" if directive_line else "plain")


def code_start(fragment: bytes) -> int:
    """Just after a `*/` that closes nothing."""
    mark = _COMMENT_MARK.search(fragment)
    return mark.end() if mark and mark[0] == b"*/" else 0


def _is_lone_colon(tokens: list[Token], index: int) -> bool:
    """After one word it ends a label, unlike the first half of `::`."""
    colon, *following = (token.text for token in tokens[index : index + 2])
    return colon == b":" and following != [b":"]


def _separates(mark: bytes, first: bytes, depth: int) -> bool:
    """`first` is the first token of the statement so far."""
    if mark == b";":
        return not (depth and first == b"for")
    if mark == b",":
        return not depth
    if mark == b":":
        return first == b"case" and not depth
    return True


def _role(tokens: list[Token], *, opens_block: bool) -> Role:
    first = tokens[0].text
    if first in _TESTS or b"assert" in first.lower():
        return "test"
    if first == b"using":
        return "import"
    if opens_block:
        texts = [token.text for token in tokens]
        # A loop macro has only its name before the parenthesis, and a lambda has brackets.
        lead = texts[: texts.index(b"(")] if b"(" in texts else []
        if len(lead) > 1 and b"[" not in lead and b"=" not in lead and b")" in texts:
            return "head"
    return "plain"
