"""Tells code from comments and docstrings in Python.

A context is a `(` for each open bracket, or `=` where a statement goes on without one, and then
any open quotes. So the context within a docstring is its quotes alone.
"""

import re
from collections.abc import Sequence

from defectscan.languages.lexer import INDENT, WORD_OR_MARK, Lexer

# Quantifiers are possessive and closing quotes optional, so no text is scanned twice.
STRING = b"|".join(
    rb"""
      QQQ [^Q\\]*+ (?> (?: \\. | Q(?!QQ) ) [^Q\\]*+ )*+ (?>QQQ)?+
    | Q [^Q\\\n]*+ (?> \\. [^Q\\\n]*+ )*+ Q?+
    """.replace(b"Q", quote)
    for quote in (b'"', b"'")
)
_BEFORE_DOCSTRING = re.compile(rb"[ \t]*+[bBrRuU]{0,2}+")
_MAX_DEPTH = 200  # as in CPython
# Each choice starts with a fixed byte, which makes the search several times faster.
_LANDMARK = re.compile(
    rb"""
      \# [^\n]*+ | %(string)s | \\\n
    | \( (?: %(plain)s \) )? | \[ (?: %(plain)s \] )? | \{ | \) | \] | \}
    | def (?<!\w...) (?=[ \t]) | class (?<!\w.....) (?=[ \t])
    """
    % {b"string": STRING, b"plain": rb"""[^][(){}"'\#\n]*+"""},
    re.VERBOSE | re.DOTALL,
)
_DEPTH_STEP = {b"(": 1, b"[": 1, b"{": 1, b")": -1, b"]": -1, b"}": -1}
# A definition ends a statement whose bracket was left open.
_DEPTH_STEP |= dict.fromkeys((b"def", b"class"), -_MAX_DEPTH)


class PythonLexer(Lexer):
    token_pattern = re.compile(
        rb"""
        (?> \s++ | \\\n )*+
        (?: \# [^\n]*+
          | \0 (?> %(prefix)s (?:%(string)s) )*+ \s*? (?= [\#\n] | \Z )   # no code, or a docstring
          | ( \0[ \t]*+ | %(string)s | %(other)s )
          | \Z )
        """
        % {b"prefix": _BEFORE_DOCSTRING.pattern, b"string": STRING, b"other": WORD_OR_MARK},
        re.VERBOSE | re.DOTALL,
    )

    def _following_contexts(self, text: bytes) -> list[bytes]:
        contexts = [b""]
        depth = counted = 0
        for found in _LANDMARK.finditer(text):
            mark = found[0]
            if mark not in _DEPTH_STEP and b"\n" not in mark:
                continue
            start = found.start()
            contexts += [b"(" * depth] * text.count(b"\n", counted, start)
            counted = found.end()
            if mark in _DEPTH_STEP:
                depth = min(max(depth + _DEPTH_STEP[mark], 0), _MAX_DEPTH)
            else:
                margin = text.rfind(b"\n", 0, start) + 1
                is_first = not contexts[-1] and _BEFORE_DOCSTRING.fullmatch(text, margin, start)
                quotes = _quotes(mark)
                statement = b"" if is_first and quotes else b"(" * depth or b"="
                contexts += [statement + quotes] * mark.count(b"\n")
        return contexts[1:] + [b"(" * depth] * text.count(b"\n", counted)

    def _prepared(self, text: bytes, contexts: Sequence[bytes]) -> bytes:
        first, *others = text.split(b"\n")
        quotes = contexts[0].lstrip(b"(=")
        lines = [(INDENT if quotes == contexts[0] else b"") + quotes + first]
        lines += [
            line if context else INDENT + line
            for line, context in zip(others, contexts[1:], strict=True)
        ]
        return b"\n".join(lines)


def _quotes(mark: bytes) -> bytes:
    """A string's opening quotes, and a space to part them from any that start the next line."""
    if mark.startswith(b"\\"):
        return b""
    return (mark[:3] if mark.startswith((b'"""', b"'''")) else mark[:1]) + b" "
