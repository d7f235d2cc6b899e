"""Tells code from comments in C and C++."""

import re
from collections.abc import Sequence

from defectscan.languages.lexer import WORD_OR_MARK, Lexer

# Quantifiers are possessive and closing delimiters optional, so no text is scanned twice.
PARTS = {
    b"line_comment": rb"// [^\n]*+ (?> (?<=\\)\n [^\n]*+ )*+",
    b"block_comment": rb"/\* [^*]*+ (?> \*(?!/) [^*]*+ )*+ (?>\*/)?+",
    b"raw_string": rb"""
        " (?<=R") (?: (?<!\w..) | (?<=\b[LuU]R") | (?<=\bu8R") )
        (?P<fence> [^\s()\\]{0,16}+ ) \( .*? (?: \)(?P=fence)" | \Z )""",
    b"string": rb'" [^"\\\n]*+ (?> \\. [^"\\\n]*+ )*+ "?+',
    b"character": rb"""
        ' (?: (?<![0-9A-Fa-f]') | (?<=\bu8') | (?<=\bcase') )   # not the separator in 1'000
        (?> [^'\\\n] | \\[^\n] ){1,32}+ '
        """,
}
_COMMENT = rb"%(line_comment)s | %(block_comment)s" % PARTS
_LITERAL = rb"%(raw_string)s | %(string)s | %(character)s" % PARTS
_COMMENT_OR_LITERAL = re.compile(rb"%s | %s" % (_COMMENT, _LITERAL), re.VERBOSE | re.DOTALL)


class CLexer(Lexer):
    token_pattern = re.compile(
        rb"\s*+ (?: %s | (%s | %s) | \Z )" % (_COMMENT, _LITERAL, WORD_OR_MARK),
        re.VERBOSE | re.DOTALL,
    )

    def outline(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        """Several times faster than splitting it into tokens."""
        fragment = self._fragment(text, contexts) if text else text
        return _COMMENT_OR_LITERAL.sub(_unless_comment, fragment) if b"/" in fragment else fragment

    def _following_contexts(self, text: bytes) -> list[bytes]:
        contexts: list[bytes] = []
        counted = 0
        for found in _COMMENT_OR_LITERAL.finditer(text):
            if inside := found[0].count(b"\n"):
                contexts += [b""] * text.count(b"\n", counted, found.start())
                contexts += [_opening(found)] * inside
                counted = found.end()
        return contexts + [b""] * text.count(b"\n", counted)

    def _prepared(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        return contexts[0] + text


def _unless_comment(found: re.Match[bytes]) -> bytes:
    return b" " if found[0].startswith(b"/") else found[0]


def _opening(found: re.Match[bytes]) -> bytes:
    if found["fence"] is not None:
        return b'R"%s(' % found["fence"]
    return b'"' if found[0].startswith(b'"') else found[0][:2]
