"""Masks the comments and strings of Python. The fields of an f-string stay as code."""

import re
from functools import cache

from defectscan.languages import masks
from defectscan.languages.python.lexer import STRING
from defectscan.languages.structure import Doubts

_COMMENT_OR_STRING = re.compile(rb"\#[^\n]*+ |" + STRING, re.VERBOSE | re.DOTALL)
_AFTER_FORMAT_PREFIX = re.compile(
    rb"(?i)(?<=\b[ft])|(?P<raw>(?<=\b[ft]r)|(?<=\br[ft]))"  # t-strings have fields too
)
_FIELD_MARK = re.compile(rb"""[][(){}:"'\#]|!(?!=)""")
_HASH = ord("#")
_MAX_NESTING = 150  # as in CPython


class _UnclosedError(Exception):
    """An f-string cannot be followed to its end."""


def mask(text: bytes, doubts: Doubts) -> bytes:
    masker = _Masker(text, doubts)
    position = 0
    while found := _COMMENT_OR_STRING.search(text, position):
        position = masker.hide(found)
    return bytes(masker.code).replace(b"\\\n", b"  ")


@cache
def _literal_part(quote: bytes, is_raw: bool, in_format: bool) -> re.Pattern[bytes]:
    """Matches an f-string's text up to a brace that matters, or to the closing quote."""
    choices = [rb"[^\\{}\n%s]++" % quote[:1]]
    if not is_raw:
        choices.append(rb"\\N\{[^{}\n]*+\}")
    choices.append(rb"\\[^{}]?")
    if not in_format:
        choices.append(rb"\{\{|\}\}?")
    if len(quote) == 3:
        choices.append(rb"\n|(?!%s)%s" % (quote, quote[:1]))
    return re.compile(rb"(?>%s)*+" % b"|".join(choices))


class _Masker:
    def __init__(self, text: bytes, doubts: Doubts) -> None:
        self.code = bytearray(text)
        self._text = text
        self._doubts = doubts
        self._reads_fields = True

    def hide(self, found: re.Match[bytes], nesting: int = 0) -> int:
        """Mask the comment or string that starts as `found` does, and return where it ends."""
        text, (start, end) = self._text, found.span()
        if text[start] == _HASH:
            self.code[start:end] = found[0].translate(masks.AS_COMMENT)
            return end
        may_have_fields = self._reads_fields and text[start - 1] in b"fFrRtT"
        if may_have_fields and (prefix := _AFTER_FORMAT_PREFIX.match(text, start)):
            try:
                return self._hide_formatted(start, prefix["raw"] is not None, nesting)
            except _UnclosedError:
                if nesting:
                    raise
                # Each further attempt could also run to the end of the file.
                self._reads_fields = False
                self._doubts.note(start, "f-string", "is never closed")
                self.code[start:] = text[start:]
        if end == len(text):  # a closed string leaves the last line feed
            self._doubts.note(start, "string", "is never closed")
        self._hide_literal(start, end)
        return end

    def _hide_literal(self, start: int, end: int) -> None:
        if start < end:
            self.code[start:end] = masks.literal(end - start)

    def _hide_formatted(self, start: int, is_raw: bool, nesting: int) -> int:
        text = self._text
        quote = text[start : start + 1]
        if text.startswith(quote * 3, start):
            quote *= 3
        position = start + len(quote)
        open_fields = 0  # those whose format, such as `:>{width}`, is being read
        while nesting < _MAX_NESTING:
            part = _literal_part(quote, is_raw, open_fields > 0).match(text, position)
            position = part.end() if part else position
            if text.startswith(quote, position) and not open_fields:
                self._hide_literal(start, position + len(quote))
                return position + len(quote)
            self._hide_literal(start, position)
            if text.startswith(b"{", position):
                position = self._skip_expression(position + 1, nesting + 1)
                position += not text.startswith(b"}", position)  # `:` and `!` stay as code
                open_fields += 1
            elif text.startswith(b"}", position):
                position += 1
                open_fields -= 1
            else:
                break
            start = position
        raise _UnclosedError

    def _skip_expression(self, position: int, nesting: int) -> int:
        """The offset of the `}`, `:` or `!` that ends a field's expression."""
        depth = 0
        while mark := _FIELD_MARK.search(self._text, position):
            position = mark.end()
            if mark[0] in b"([{":
                depth += 1
            elif depth and mark[0] in b")]}":
                depth -= 1
            elif found := _COMMENT_OR_STRING.match(self._text, mark.start()):
                position = self.hide(found, nesting)
            elif not depth:
                return mark.start()
        raise _UnclosedError
