"""Pairs braces, and mends code in which they do not pair."""

import re

from defectscan.languages.structure import Doubts

_INDENT_OR_BRACE = re.compile(rb"^(?P<indent>[ \t]*+)(?=\S)|[{}]", re.MULTILINE)
# A word at the margin that is not a label.
_UNINDENTED_DECLARATION = re.compile(rb"\n(?=[A-Za-z_]\w*+(?!:\s))")


def closing_brace(code: bytes, opening: int) -> int:
    """The offset of the brace that closes the one at `opening`, or else of the last byte."""
    find = code.find
    closing = opening
    # Each further opening brace before the candidate moves the answer on by one closing brace.
    while opening >= 0:
        closing = find(b"}", closing + 1)
        if closing < 0:
            return len(code) - 1
        opening = find(b"{", opening + 1, closing)
    return closing


def balance(code: bytes, doubts: Doubts) -> bytes:
    """The code with its unpaired braces found by indentation, so that one costs one function."""
    surplus = code.count(b"{") - code.count(b"}")
    if not surplus:
        return code
    stray, unclosed = _unpaired(code, surplus)
    fault = "is never closed" if surplus > 0 else "closes nothing"
    doubts.note(min(stray + unclosed), "brace", fault)
    mended = bytearray(code)
    for brace in stray:
        mended[brace] = ord(" ")
    end = 0
    # A block that stays open is closed, in the white space, before the next declaration.
    for brace in unclosed:
        if brace > end:
            declaration = _UNINDENTED_DECLARATION.search(code, brace)
            end = brace + len(code[brace : declaration.start() if declaration else -1].rstrip())
            mended[end] = ord("}")
    return bytes(mended)


def _unpaired(code: bytes, surplus: int) -> tuple[list[int], list[int]]:
    """Braces that the indentation contradicts, and those still open at the end."""
    stray: list[int] = []
    opened: list[tuple[int, int]] = []  # each with its line's indentation
    indent = first_on_line = 0
    for found in _INDENT_OR_BRACE.finditer(code):
        offset = found.start()
        if found["indent"] is not None:
            indent, first_on_line = len(found["indent"].expandtabs()), found.end()
        elif found[0] == b"{":
            opened.append((offset, indent))
        elif not opened or (
            offset == first_on_line and surplus < 0 and opened[-1][1] == 0 < indent
        ):
            stray.append(offset)
            surplus += 1
        else:
            while offset == first_on_line and surplus > 0 and _is_overrun(opened, indent):
                stray.append(opened.pop()[0])
                surplus -= 1
            opened.pop()
    return stray, [offset for offset, _ in opened]


def _is_overrun(opened: list[tuple[int, int]], indent: int) -> bool:
    """Whether a closing brace at this indentation is meant for a block around the innermost."""
    return len(opened) > 1 and opened[-1][1] > indent <= opened[-2][1]
