"""Tells code from comments, in a whole file or in any run of its lines.

A line's *context* is what it starts inside, spelled as text that would open the same: `/*` for a
block comment, say. It is empty in ordinary code. Given the context of its first line, a fragment
reads just as it does within its file.
"""

import re
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Sequence

from defectscan.languages.masks import WORD_BYTE
from defectscan.records.source import Token

# Any token but a string. Two marks stay together where `a + +b` would otherwise equal `a++b`.
WORD_OR_MARK = rb"%s++ | \+\+ | -- | && | \|\| | -> | [-+*/%%&|^<>=!]= | \S" % WORD_BYTE
# Where indentation matters, each statement starts with a token of this byte and its indentation.
INDENT = b"\0"


class Lexer(ABC):
    token_pattern: re.Pattern[bytes]  # matches comments too, but its first group holds only tokens

    def contexts(self, text: bytes, context: bytes = b"") -> list[bytes]:
        """The context of the first line, which is given, and then that after each line feed."""
        return [context, *self._following_contexts(context + _plain(text))]

    def code_of(self, text: bytes, contexts: Sequence[bytes] = ()) -> bytes:
        """Tokens joined by spaces: equal for texts that differ only in comments and layout."""
        if not text:
            return b""
        prepared = self._fragment(text, contexts)
        tokens = self.token_pattern.split(prepared)[1 :: self.token_pattern.groups + 1]
        return b" ".join(filter(None, tokens))

    def outline(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        """The text without its comments. But for blanks, it is equal wherever `code_of` is."""
        return self.code_of(text, contexts)

    def tokens(self, text: bytes, context: bytes = b"") -> list[Token]:
        """The text without its comments, docstrings and layout."""
        text = self._prepared(_plain(text), self.contexts(text, context))
        tokens, line, counted = [], 1, 0
        for found in self.token_pattern.finditer(text):
            if found[1] and not found[1].startswith(INDENT):
                line += text.count(b"\n", counted, found.start(1))
                counted = found.start(1)
                tokens.append(Token(found[1], line))
        return tokens

    def _fragment(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        if b"\n" not in text and b"\r" in text:  # git takes a classic Mac file for one line
            text, contexts = text.replace(b"\r", b"\n"), ()
        return self._prepared(_plain(text), contexts or self.contexts(text))

    @abstractmethod
    def _following_contexts(self, text: bytes) -> list[bytes]:
        """The context after each line feed, in text that starts in ordinary code."""

    @abstractmethod
    def _prepared(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        """The same lines, with whatever `token_pattern` needs to know of their contexts."""


def _plain(text: bytes) -> bytes:
    """Without its zero bytes, UTF-16 has the same marks as UTF-8."""
    return text.replace(b"\0", b"").replace(b"\r\n", b"\n").removeprefix(BOM_UTF8)
