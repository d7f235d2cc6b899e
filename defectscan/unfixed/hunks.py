"""A patch as runs of numbered lines with context, and the statements on each side of a run."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from defectscan.languages.interface import Language
from defectscan.records.statements import Statement
from defectscan.unfixed.passages import statements_in

CONTEXT_LINES = 12
_HEADER = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")


class DiffLine(NamedTuple):
    mark: bytes  # a space, `-` or `+`
    text: bytes
    old: int  # its number on each side, or that of the next line there
    new: int


class ParsedHunk(NamedTuple):
    lines: list[DiffLine]
    old: list[Statement]
    new: list[Statement]

    @classmethod
    def of(cls, language: Language, lines: list[DiffLine]) -> "ParsedHunk":
        old = [line.text for line in lines if line.mark != b"+"]
        new = [line.text for line in lines if line.mark != b"-"]
        return cls(
            lines,
            statements_in(language, b"\n".join(old), lines[0].old),
            statements_in(language, b"\n".join(new), lines[0].new),
        )


def split_hunks(patch_text: bytes) -> Iterator[list[DiffLine]]:
    parts = iter(_HEADER.split(patch_text.replace(b"\r\n", b"\n"))[1:])
    for old_start, old_size, new_start, new_size, body in zip(*[parts] * 5, strict=True):
        # Git numbers an empty side by the line before it.
        old, new = int(old_start) + (old_size == b"0"), int(new_start) + (new_size == b"0")
        lines = []
        for line in body.removesuffix(b"\n").split(b"\n")[1:]:
            mark = line[:1] or b" "
            if mark != b"\\":  # "\ No newline at end of file"
                lines.append(DiffLine(mark, line[1:], old, new))
                old += mark != b"+"
                new += mark != b"-"
        yield lines


def with_context(patch_text: bytes, new_lines: list[bytes]) -> Iterator[list[DiffLine]]:
    """The hunks of a patch without context, as they would be with it."""
    hunk: list[DiffLine] = []
    following, shift = 1, 0  # the next new line, and how far on it was in the old file

    def unchanged(stop: int) -> list[DiffLine]:
        texts = enumerate(new_lines[following - 1 : stop - 1], following)
        return [DiffLine(b" ", text, number + shift, number) for number, text in texts]

    for edit in split_hunks(patch_text):
        first, last = edit[0], edit[-1]
        if hunk and first.new - following > 2 * CONTEXT_LINES:
            yield hunk + unchanged(following + CONTEXT_LINES)
            hunk = []
        if not hunk:
            following = max(first.new - CONTEXT_LINES, 1)
        hunk += unchanged(first.new) + edit
        following = last.new + (last.mark == b"+")
        shift = last.old + (last.mark == b"-") - following
    if hunk:
        yield hunk + unchanged(following + CONTEXT_LINES)
