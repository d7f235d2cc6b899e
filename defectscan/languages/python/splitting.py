"""Splits the tokens of Python into statements."""

import re
from collections.abc import Iterator

from defectscan.records.source import Token
from defectscan.records.statements import Role, Statement

_ROLES: dict[bytes, Role] = {
    **dict.fromkeys((b"def", b"class"), "head"),
    **dict.fromkeys((b"import", b"from"), "import"),
    **dict.fromkeys((b"if", b"elif", b"while", b"for", b"assert"), "test"),
}
_COMPOUND = frozenset(b"if elif else while for try except finally with def class async".split())
_NOTABLE = frozenset(b"( ) [ ] { } ; :".split())
# The first long quotes close a string that began above, unless something leads up to them.
_FIRST_QUOTES = re.compile(rb"\"{3}|'{3}")
_LEADS_TO_STRING = re.compile(
    rb"(?:[(\[,=\\+%]|:[ \t]*+(?:#[^\n]*+)?\n|\breturn)\s*+[a-zA-Z]{0,2}\Z"
)
_OPENS_DOCSTRING = re.compile(rb"^[ \t]*+[rRuU]?(?:\"{3}|'{3})[^\s),.]", re.MULTILINE)


def split(tokens: list[Token], contexts: list[bytes]) -> Iterator[Statement]:
    """A line without a context starts a statement."""
    held: list[Token] = []
    depth = line = 0
    for token in tokens:
        text = token.text
        if token.line > line and not contexts[token.line - 1] and held:
            yield _statement(held)
            held, depth = [], 0
        line = token.line
        if text not in _NOTABLE:
            held.append(token)
        elif text in b"([{":
            depth += 1
            held.append(token)
        elif text in b")]}":
            depth = max(depth - 1, 0)
            if held and held[-1].text == b",":  # formatters add and remove it
                held.pop()
            held.append(token)
        elif held and not depth and (text == b";" or held[0].text in _COMPOUND):
            yield _statement(held)
            held = []
        else:
            held.append(token)
    if held:
        yield _statement(held)


def code_start(fragment: bytes) -> int:
    """Where the long string that the fragment starts in ends, or 0."""
    quotes = _FIRST_QUOTES.search(fragment)
    if not quotes:
        return 0
    line_start = fragment.rfind(b"\n", 0, quotes.start()) + 1
    opens = _OPENS_DOCSTRING.match(fragment, line_start) or _LEADS_TO_STRING.search(
        fragment, max(line_start - 80, 0), quotes.start()
    )
    return 0 if opens else quotes.end()


def _statement(tokens: list[Token]) -> Statement:
    keyword = tokens[tokens[0].text == b"async" and len(tokens) > 1].text
    return Statement.of(tokens, _ROLES.get(keyword, "plain"))
