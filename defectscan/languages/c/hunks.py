"""Tells whether a hunk of C or C++ may have moved the boundary of a function."""

import re

from defectscan.languages.interface import HunkLines
from defectscan.records.source import Hunk

_NOT_MARKS = bytes(set(range(256)) - set(b"({}#"))
_SCOPE = re.compile(rb"(?:class|namespace|struct)\s++(?:\w++\s++){0,3}?\w++(?=\s*+[:{]|\Z)")
# Braces, `#if`s, scopes, and the names that lead up to a parenthesis.
_SHAPE = re.compile(
    rb"[{}]|\b\w++(?=\s*+(?:\(|::|<[^<=]))|operator\b[^(]{0,40}+|\#\s*+(?:if|el|end)|"
    + _SCOPE.pattern
)
_DISABLED = re.compile(rb"\#\s*+if\s++0")
_BLOCK_OPENING = re.compile(rb"(?<![^;{}])[^;{}]*+\{")
_CONTROL = re.compile(rb"(?<!\#)(?<!\# )\b(?:if|for|while|switch|catch)\s*+(?:constexpr\s*+)?\(")


def classify(lines: HunkLines, old: bytes, new: bytes) -> Hunk:
    old, new = old.strip(), new.strip()
    if _DISABLED.search(old) or _DISABLED.search(new):
        return Hunk(*lines, defines=True)
    # Marks are compared first, since they settle most hunks far faster than the patterns.
    old_marks, new_marks = old.translate(None, _NOT_MARKS), new.translate(None, _NOT_MARKS)
    may_open_scope = b"class" in old or b"namespace" in old or b"struct" in old
    if old and new and old_marks == new_marks:
        plain = not (old_marks or may_open_scope)
        if plain or _SHAPE.findall(old) == _SHAPE.findall(new):
            return Hunk(*lines, reshapes=False)
    braces = _left_open(new_marks) - _left_open(old_marks)
    opens_block = b"{" in old_marks
    defines = bool(may_open_scope and _SCOPE.search(old)) or (
        opens_block and any(map(_looks_like_a_function, _BLOCK_OPENING.findall(old)))
    )
    begins_below = bool(old) and not old.endswith((b";", b"}"))
    return Hunk(
        *lines, defines=defines, opens_block=opens_block, braces=braces, begins_below=begins_below
    )


def _looks_like_a_function(opening: bytes) -> bool:
    return 0 < opening.count(b"(") == opening.count(b")") and not _CONTROL.search(opening)


def _left_open(marks: bytes) -> int:
    return marks.count(b"{") - marks.count(b"}")
