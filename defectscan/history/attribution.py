"""Works out which functions each edit touched, parsing as few revisions as it can."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.hunks import FileEdit, replacements, summarise
from defectscan.history.revisions import Revision, undo
from defectscan.history.spans import FunctionSpans, Successors, carry_back, match
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.history import FileChange, FileSides, Patch, Touch
from defectscan.records.source import Hunk, Source, Span
from defectscan.records.tree import Snapshot
from defectscan.repository.checkout import Repository

FindSpans = Callable[[Language, bytes], Sequence[Span]]
ReadBlob = Callable[[str], bytes]  # raises UnreadableSourceError

NO_FUNCTIONS = FunctionSpans([], [], [])


class Chain(NamedTuple):
    """The edits to one path, newest first, and the spans by blob that are known beforehand."""

    edits: list[FileEdit]
    known: dict[str, FunctionSpans]

    @classmethod
    def of(cls, edits: list[FileEdit], measured: Snapshot) -> "Chain":
        path, blob = edits[0].path, edits[0].new_blob
        if measured.blobs.get(path) != blob:
            return cls(edits, {})
        return cls(edits, {blob: FunctionSpans.of(measured.sources[path].functions)})


class Attributed(Struct, frozen=True, gc=False, array_like=True):
    """The changes made by one path's edits, newest first."""

    changes: list[FileChange]
    whole: bool  # no revision that was needed was unreadable


def attribute_chains(
    repository: Repository, find_spans: FindSpans, chains: Sequence[Chain]
) -> list[Attributed]:
    with repository.blob_reader() as read_blob:
        return [attribute_chain(chain, read_blob, find_spans) for chain in chains]


def attribute_chain(chain: Chain, read_blob: ReadBlob, find_spans: FindSpans) -> Attributed:
    """An edit's result depends on the newer edits alone, so older ones may be cut off."""
    file = _FileHistory(known_language(chain.edits[0].path), read_blob, find_spans, chain.known)
    last_use = {blob: edit for edit in chain.edits for blob in (edit.old_blob, edit.new_blob)}
    changes = []
    for edit in chain.edits:
        changes.append(file.attribute(edit))
        for blob in (edit.old_blob, edit.new_blob):
            if last_use[blob] is edit:
                file.forget(blob)
    return Attributed(changes, file.whole)


def attribute_patches(
    patches: Sequence[Patch],
    read_blob: ReadBlob,
    before: Mapping[str, Source],
    after: Mapping[str, Source],
) -> list[FileChange]:
    """What a change did, given both of its sides measured. Only old blobs need to be in git."""
    changes = []
    for patch in patches:
        old, new = _spans_in(before, patch.old_path), _spans_in(after, patch.new_path)
        hunks = _hunks_of(patch, read_blob)
        changes.append(describe(patch, hunks, old, new, match(old, new, hunks)))
    return changes


def _spans_in(sources: Mapping[str, Source], path: str | None) -> FunctionSpans:
    return FunctionSpans.of(sources[path].functions) if path and path in sources else NO_FUNCTIONS


def _hunks_of(patch: Patch, read_blob: ReadBlob) -> list[Hunk]:
    edit = summarise(patch)
    if edit.is_modification:
        with suppress(UnreadableSourceError):
            old = read_blob(patch.old_blob)
            new = Revision.of(known_language(patch.path), old, replacements(patch))
            return undo(new, edit.reversal)[1]
    return edit.unread_hunks


class _FileHistory:
    """The revisions of one file that are still needed. None stands for an unreadable one."""

    def __init__(
        self,
        language: Language,
        read_blob: ReadBlob,
        find_spans: FindSpans,
        known: Mapping[str, FunctionSpans],
    ) -> None:
        self._language, self._read_blob, self._find_spans = language, read_blob, find_spans
        self._revisions: dict[str, Revision | None] = {}
        self._spans: dict[str, FunctionSpans | None] = dict(known)
        self.whole = True

    def attribute(self, edit: FileEdit) -> FileChange:
        carried = None
        if edit.is_modification and (revision := self._revision(edit.new_blob)):
            self._revisions[edit.old_blob], hunks = undo(revision, edit.reversal)
        else:
            hunks = edit.unread_hunks
        new = self._spans_of(edit.new_path, edit.new_blob) if hunks else None
        if new and edit.is_modification and edit.old_blob not in self._spans:
            carried = carry_back(new, hunks)
        if new and carried:
            old, successors = carried
            self._spans[edit.old_blob] = old
            return describe(edit, hunks, old, new, successors)
        if new and (parsed := self._spans_of(edit.old_path, edit.old_blob)):
            return describe(edit, hunks, parsed, new, match(parsed, new, hunks))
        return describe(edit, hunks, NO_FUNCTIONS, NO_FUNCTIONS, ())

    def forget(self, blob: str) -> None:
        self._revisions.pop(blob, None)
        self._spans.pop(blob, None)

    def _revision(self, blob: str) -> Revision | None:
        if blob not in self._revisions:
            try:
                self._revisions[blob] = Revision.of(self._language, self._read_blob(blob))
            except UnreadableSourceError:
                self._revisions[blob], self.whole = None, False
        return self._revisions[blob]

    def _spans_of(self, path: str | None, blob: str) -> FunctionSpans | None:
        if path is None:
            return NO_FUNCTIONS
        if blob not in self._spans:
            self._spans[blob] = None
            if revision := self._revision(blob):
                with suppress(UnreadableSourceError):
                    spans = self._find_spans(self._language, revision.content)
                    self._spans[blob] = FunctionSpans.of(spans)
        return self._spans[blob]


def describe(
    edit: FileSides,
    hunks: list[Hunk],
    old: FunctionSpans,
    new: FunctionSpans,
    successors: Successors,
) -> FileChange:
    lines = 0
    living: dict[int, list[int]] = {}  # added, removed, first and last line, by place in `new`
    died = []
    for hunk in hunks:
        if not hunk.changes_code:
            continue
        lines += hunk.old_end - hunk.old_start + hunk.new_end - hunk.new_start
        for after, count in new.overlaps(hunk.new_start, hunk.new_end):
            tally = living.setdefault(after, [0, 0, 0, 0])
            if not tally[0]:
                tally[2] = max(hunk.new_start, new.starts[after])
            tally[0] += count
            tally[3] = min(hunk.new_end - 1, new.ends[after])
        for before, count in old.overlaps(hunk.old_start, hunk.old_end):
            if (successor := successors[before]) is not None:
                nearest = min(max(hunk.new_start, new.starts[successor]), new.ends[successor])
                tally = living.setdefault(successor, [0, 0, nearest, nearest])
                tally[1] += count
                tally[3] = max(tally[3], nearest)

    born, renamed = [], []
    if old.keys is not new.keys:
        for after in sorted(set(range(len(new.keys))).difference(successors)):
            added, _, line, *_ = living.pop(after, (new.size(after), 0, new.starts[after]))
            born.append(Touch(new.keys[after], added, 0, line, new.ends[after]))
        for before, successor in enumerate(successors):
            if successor is None:
                died.append(Touch(old.keys[before], 0, old.size(before), 0))
            elif old.keys[before] != new.keys[successor]:
                renamed.append((old.keys[before], new.keys[successor]))
    touches = tuple(Touch(new.keys[after], *tally) for after, tally in living.items())
    line = next((hunk.new_start for hunk in hunks if hunk.changes_code), 1)
    paths = edit.old_path, edit.new_path
    return FileChange(*paths, lines, touches, tuple(born), tuple(died), tuple(renamed), line)
