"""Rebuilds a file's earlier revision from a later one, and tells what the edit did to its code.

Each line's context is carried along, so that a hunk is read just as it would be within the whole
file, at the cost of reading the hunk alone.
"""

from collections.abc import Sequence
from io import BytesIO
from operator import ne

from defectscan.history.hunks import Replacement
from defectscan.languages.interface import HunkLines, Language
from defectscan.records.source import Hunk

_BLANKS = b" \t\n\r\v\f"

_Side = tuple[bytes, list[bytes]]  # of a hunk: its text, and the contexts of its lines


class Revision:
    """A file's lines, as git splits them."""

    __slots__ = ("_contexts", "language", "lines")

    def __init__(
        self, language: Language, lines: list[bytes], contexts: list[bytes] | None = None
    ) -> None:
        self.language, self.lines, self._contexts = language, lines, contexts

    @classmethod
    def of(
        cls, language: Language, content: bytes, edits: Sequence[Replacement] = ()
    ) -> "Revision":
        lines = BytesIO(content).readlines()
        for edit in reversed(edits):
            lines[edit.start - 1 : edit.end - 1] = BytesIO(edit.text).readlines()
        return cls(language, lines)

    @property
    def content(self) -> bytes:
        return b"".join(self.lines)

    @property
    def contexts(self) -> list[bytes]:
        """The context of the first line, and then that after each line feed."""
        if self._contexts is None:
            self._contexts = self.language.contexts(self.content)
        return self._contexts


def undo(
    new: Revision, reversal: Sequence[Replacement], *, classify: bool = True
) -> tuple[Revision, list[Hunk]]:
    """The old revision, and the hunks that lead from it to the new.

    Lines that an edit leaves alone, but moves into or out of a comment or string, are a hunk too.
    Unless asked to `classify`, it tells only whether each hunk changes code.
    """
    language, new_contexts = new.language, new.contexts
    lines, contexts = new.lines.copy(), new_contexts.copy()
    hunks: list[Hunk] = []

    def replace(start: int, end: int, text: bytes, text_contexts: list[bytes]) -> None:
        """Put old text in the place of the new revision's lines `start` to `end - 1`."""
        old_lines = BytesIO(text).readlines()
        first = start + len(lines) - len(new.lines)
        lines[first - 1 : first - 1 + end - start] = old_lines
        contexts[first - 1 : first + end - start] = text_contexts
        ranges = first, first + len(old_lines), start, end
        new_side = b"".join(new.lines[start - 1 : end - 1]), new_contexts[start - 1 : end]
        hunks.append(_hunk(language, ranges, (text, text_contexts), new_side, classify))

    starts = [*(edit.start for edit in reversal), len(new.lines) + 1]
    for edit, next_start in zip(reversal, starts[1:], strict=True):
        context = contexts[edit.start - 1 + len(lines) - len(new.lines)]
        within = language.contexts(edit.text, context) if edit.text else [context]
        replace(edit.start, edit.end, edit.text, within)
        if edit.end < next_start and within[-1] != new_contexts[edit.end - 1]:
            kept = new.lines[edit.end - 1 : next_start - 1]
            within = language.contexts(b"".join(kept), within[-1])
            differing = sum(map(ne, within, new_contexts[edit.end - 1 : next_start - 1]))
            text = b"".join(kept[:differing])
            replace(edit.end, edit.end + differing, text, within[: differing + 1])
    return Revision(language, lines, contexts), hunks


def _hunk(language: Language, lines: HunkLines, old: _Side, new: _Side, classify: bool) -> Hunk:
    old_outline, new_outline = language.outline(*old), language.outline(*new)
    look_alike = old_outline.translate(None, _BLANKS) == new_outline.translate(None, _BLANKS)
    if look_alike and language.code_of(*old) == language.code_of(*new):
        return Hunk(*lines, changes_code=False, reshapes=False)
    return language.classify_hunk(lines, old_outline, new_outline) if classify else Hunk(*lines)
