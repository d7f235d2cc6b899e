"""Reduces a commit's patches to the lines of code that it writes, deletes and moves."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import lru_cache
from itertools import repeat
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from defectscan.history.hunks import FileEdit, replacements, summarise
from defectscan.history.revisions import Revision, undo
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.languages.kinds import BRANCHES
from defectscan.languages.lexer import INDENT
from defectscan.records.diffs import NO_CODE, CodeDiff, CodeHunk, is_distinctive
from defectscan.records.history import Patch
from defectscan.records.source import Hunk

_SHORTEST_DISTINCTIVE = 14  # bytes, with a space between tokens
_OPENING_LINES = 60
_NAME_START = re.compile(rb"[A-Za-z_]")
_WORD = re.compile(rb"\w")
_STRING = re.compile(rb"""(["']).*?(?:(?<!\\)\1|$)""")


class _Line(Struct, frozen=True, gc=False):
    hash: int
    names: tuple[int, ...] = ()
    branches: int = 0
    calls: int = 0


class _Hunk(NamedTuple):
    place: Hunk
    removed: list[_Line]
    added: list[_Line]
    heading: int


class ReadEdit(NamedTuple):
    edit: FileEdit
    hunks: list[_Hunk]


class EditReader:
    """Reads each hunk in the context of its file. It is fastest given the newest edits first."""

    def __init__(
        self, read_blob: Callable[[str], bytes], opening_excludes: Callable[[str, bytes], bool]
    ) -> None:
        self._read_blob, self._opening_excludes = read_blob, opening_excludes
        self._oldest: dict[tuple[str | None, Language], tuple[str, Revision]] = {}

    def read_patch(self, patch: Patch) -> ReadEdit | None:
        """For a change whose new blob may not be in git."""
        old = self._read_blob(patch.old_blob) if patch.old_path and patch.text else b""
        language = known_language(patch.path)
        new = Revision.of(language, old, replacements(patch))
        self._oldest[patch.path, language] = patch.new_blob, new
        return self.read(summarise(patch))

    def read(self, edit: FileEdit) -> ReadEdit | None:
        """None if the file's first lines leave it out. Raises UnreadableSourceError."""
        language, reversal = known_language(edit.path), edit.reversal
        if not reversal:
            return ReadEdit(edit, [])
        new = self._revision(edit.new_path, edit.new_blob, language)
        if edit.is_modification:
            old, hunks = undo(new, reversal, classify=False)
            self._oldest[edit.old_path, language] = edit.old_blob, old
        else:
            old, hunks = self._revision(edit.old_path, edit.old_blob, language), edit.unread_hunks
        opening = (new if edit.new_path else old).lines[:_OPENING_LINES]
        if self._opening_excludes(edit.path, b"".join(opening)):
            return None
        read = [
            _Hunk(
                place=hunk,
                removed=_lines(old, hunk.old_start, hunk.old_end),
                added=_lines(new, hunk.new_start, hunk.new_end),
                heading=heading,
            )
            for hunk, heading in zip(hunks, _headings(old, hunks), strict=True)
        ]
        return ReadEdit(edit, read)

    def _revision(self, path: str | None, blob: str, language: Language) -> Revision:
        known_blob, known = self._oldest.pop((path, language), (None, None))
        if known and known_blob == blob:
            return known
        return Revision.of(language, self._read_blob(blob) if path else b"")


def code_diffs(edits: Sequence[ReadEdit]) -> list[CodeDiff]:
    """The edits of one commit go together, since a line may move between files."""
    hunks = [hunk for edit in edits for hunk in edit.hunks]
    removed = {line.hash for hunk in hunks for line in hunk.removed}
    added = {line.hash for hunk in hunks for line in hunk.added}
    moved = set(filter(is_distinctive, removed & added)) | {NO_CODE}
    return [
        CodeDiff(
            edit.old_path,
            edit.new_path,
            edit.old_blob,
            edit.new_blob,
            [_hunk(hunk, moved) for hunk in of_file],
        )
        for edit, of_file in edits
    ]


def _hunk(hunk: _Hunk, moved: set[int]) -> CodeHunk:
    removed, added = [line.hash for line in hunk.removed], [line.hash for line in hunk.added]
    if not hunk.place.changes_code:
        return CodeHunk(hunk.place.old_start, hunk.place.new_start, removed, added)
    kept = set(removed).intersection(added)
    written = {
        number: line
        for number, line in enumerate(hunk.added, hunk.place.new_start)
        if line.hash not in moved and line.hash not in kept
    }
    deleted = [line for line in hunk.removed if line.hash not in moved and line.hash not in kept]
    return CodeHunk(
        old_start=hunk.place.old_start,
        new_start=hunk.place.new_start,
        removed=removed,
        added=added,
        changes_code=True,
        written=list(written),
        deleted=len(deleted),
        branches=[number for number, line in written.items() for _ in range(line.branches)],
        branches_deleted=sum([line.branches for line in deleted]),
        calls=sum([line.calls for line in written.values()]),
        names=list({name for line in written.values() for name in line.names}),
        names_deleted=list({name for line in deleted for name in line.names}),
        heading=hunk.heading,
    )


def _lines(revision: Revision, start: int, end: int) -> list[_Line]:
    part = slice(start - 1, end - 1)
    return list(
        map(_line, repeat(revision.language), revision.lines[part], revision.contexts[part])
    )


@lru_cache(maxsize=2**17)  # most lines are met twice, as they come and as they go
def _line(language: Language, text: bytes, context: bytes) -> _Line:
    code = language.code_of(text.rstrip(b"\r\n"), [context])
    if not _WORD.search(code):
        return _Line(NO_CODE)
    return _code_line(language, code.lstrip(INDENT + b" \t"))


@lru_cache(maxsize=2**16)  # and many stand at several depths
def _code_line(language: Language, code: bytes) -> _Line:
    tokens = (_STRING.sub(b"", code) if b'"' in code or b"'" in code else code).split()
    return _Line(
        hash=crc32(code) << 1 | (len(code) >= _SHORTEST_DISTINCTIVE),
        names=tuple(map(crc32, filter(_NAME_START.match, tokens))),
        branches=sum(map(BRANCHES.__contains__, map(language.vocabulary.get, tokens))),
        calls=tokens.count(b"("),
    )


def _headings(old: Revision, hunks: Sequence[Hunk]) -> Iterator[int]:
    heading, searched = NO_CODE, 0
    for hunk in hunks:
        above = reversed(old.lines[searched : hunk.old_start - 1])
        if line := next(filter(_NAME_START.match, above), None):
            heading = crc32(line.partition(b"(")[0].rstrip())
        searched = hunk.old_start - 1
        yield heading


def within(diff: CodeDiff, lines: Set[int]) -> CodeDiff:
    """The part of a diff at those new lines. A deletion is at the line that follows it."""
    hunks = [
        replace(
            hunk,
            written=[line for line in hunk.written if line in lines],
            branches=[line for line in hunk.branches if line in lines],
        )
        for hunk in diff.hunks
        if not lines.isdisjoint(range(hunk.new_start, hunk.new_start + max(len(hunk.added), 1)))
    ]
    return replace(diff, hunks=hunks)
