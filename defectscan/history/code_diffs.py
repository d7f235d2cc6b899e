"""Reduces a commit's patches to the lines of code that it writes, deletes and moves."""

import re
from collections.abc import Callable, Iterator, Sequence, Set
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from msgspec import Struct
from msgspec.structs import replace

from defectscan.errors import UnreadableSourceError
from defectscan.history.hunks import replacements, summarise
from defectscan.history.revisions import Revision, undo
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.languages.kinds import BRANCHES
from defectscan.languages.lexer import INDENT
from defectscan.records.diffs import NO_CODE, CodeDiff, CodeHunk, is_distinctive
from defectscan.records.history import FileSides, Patch
from defectscan.records.source import MAX_SOURCE_BYTES, TOO_LARGE, Hunk

_SHORTEST_DISTINCTIVE = 14  # bytes, with a space between tokens
_OPENING_LINES = 60
_UNINDENTED = re.compile(rb"[A-Za-z_]")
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


class ReadPatch(NamedTuple):
    sides: FileSides
    old_blob: str
    new_blob: str
    hunks: list[_Hunk]


class PatchReader:
    """Reads each hunk in the context of its file. It is fastest given the newest patches first."""

    def __init__(
        self, read_blob: Callable[[str], bytes], opening_excludes: Callable[[str, bytes], bool]
    ) -> None:
        self._read_blob, self._opening_excludes = read_blob, opening_excludes
        self._oldest: dict[tuple[str | None, Language], tuple[str, Revision]] = {}

    def read(self, patch: Patch) -> ReadPatch | None:
        """None if its first lines leave the file out. Raises UnreadableSourceError."""
        sides, blobs = FileSides(patch.old_path, patch.new_path), (patch.old_blob, patch.new_blob)
        if not patch.text:
            return ReadPatch(sides, *blobs, [])
        if len(patch.text) > MAX_SOURCE_BYTES:
            raise UnreadableSourceError(TOO_LARGE)
        old, new, hunks = self._revisions(patch)
        opening = (new if patch.new_path else old).lines[:_OPENING_LINES]
        if self._opening_excludes(patch.path, b"".join(opening)):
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
        return ReadPatch(sides, *blobs, read)

    def _revisions(self, patch: Patch) -> tuple[Revision, Revision, list[Hunk]]:
        language, edit = known_language(patch.path), summarise(patch)
        blob, new = self._oldest.pop((patch.path, language), ("", None))
        if new is None or blob != patch.new_blob or not edit.is_modification:
            content = self._read_blob(patch.old_blob) if patch.old_path else b""
            new = Revision.of(language, content, replacements(patch))
            if not edit.is_modification:
                return Revision.of(language, content), new, edit.unread_hunks
        old, hunks = undo(new, edit.reversal)
        self._oldest[patch.old_path, language] = patch.old_blob, old
        return old, new, hunks


def code_diffs(patches: Sequence[ReadPatch]) -> list[CodeDiff]:
    """The patches of one commit go together, since a line may move between files."""
    hunks = [hunk for patch in patches for hunk in patch.hunks]
    removed = {line.hash for hunk in hunks for line in hunk.removed}
    added = {line.hash for hunk in hunks for line in hunk.added}
    moved = set(filter(is_distinctive, removed & added)) | {NO_CODE}
    return [
        CodeDiff(sides.old_path, sides.new_path, old, new, [_hunk(h, moved) for h in of_file])
        for sides, old, new, of_file in patches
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
    pairs = zip(revision.lines[part], revision.contexts[part], strict=True)
    return [_line(revision.language, text, context) for text, context in pairs]


@lru_cache(maxsize=2**17)  # most lines are met twice, as they come and as they go
def _line(language: Language, text: bytes, context: bytes) -> _Line:
    code = language.code_of(text.rstrip(b"\r\n"), [context])
    if not _WORD.search(code):
        return _Line(NO_CODE)
    bare = code.lstrip(INDENT + b" \t")
    tokens = _STRING.sub(b"", bare).split()
    kinds = language.vocabulary
    return _Line(
        hash=crc32(bare) << 1 | (len(bare) >= _SHORTEST_DISTINCTIVE),
        names=tuple([crc32(word) for word in tokens if word[:1].isalpha() or word[:1] == b"_"]),
        branches=sum([kinds.get(token) in BRANCHES for token in tokens]),
        calls=tokens.count(b"("),
    )


def _headings(old: Revision, hunks: Sequence[Hunk]) -> Iterator[int]:
    heading, searched = NO_CODE, 0
    for hunk in hunks:
        above = reversed(old.lines[searched : hunk.old_start - 1])
        if line := next(filter(_UNINDENTED.match, above), None):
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
