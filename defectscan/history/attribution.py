"""Works out which functions each edit touched, parsing as few revisions as it can."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.extraction import follow_bodies
from defectscan.history.hunks import FileEdit, replacements, summarise
from defectscan.history.reparsing import reparse
from defectscan.history.revisions import Revision, undo
from defectscan.history.spans import FunctionSpans, Successors, carry_back, match
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.history import FileChange, FileSides, Patch, Touch
from defectscan.records.source import Hunk, Source, Span
from defectscan.records.tree import Snapshot
from defectscan.repository.checkout import MISSING, Repository

FindSpans = Callable[[Language, bytes], Sequence[Span]]
ReadBlob = Callable[[str], bytes]  # raises UnreadableSourceError

NO_FUNCTIONS = FunctionSpans.of(())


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
    whole: bool  # the clone has every revision that was needed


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
        hunks, revisions = _read_patch(patch, read_blob)
        successors = match(old, new, hunks)
        if revisions:
            successors = follow_bodies(old, new, successors, *revisions)
        changes.append(describe(patch, hunks, old, new, successors))
    return changes


def _spans_in(sources: Mapping[str, Source], path: str | None) -> FunctionSpans:
    return FunctionSpans.of(sources[path].functions) if path and path in sources else NO_FUNCTIONS


def _read_patch(
    patch: Patch, read_blob: ReadBlob
) -> tuple[list[Hunk], tuple[Revision, Revision] | None]:
    """Its hunks, and the old and new revisions if there are both."""
    edit = summarise(patch)
    if edit.is_modification:
        with suppress(UnreadableSourceError):
            content = read_blob(patch.old_blob)
            new = Revision.of(known_language(patch.path), content, replacements(patch))
            old, hunks = undo(new, edit.reversal)
            return hunks, (old, new)
    return edit.unread_hunks, None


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
        after = self._revision(edit.new_blob) if edit.is_modification else None
        before, hunks = undo(after, edit.reversal) if after else (None, edit.unread_hunks)
        if before:
            self._revisions[edit.old_blob] = before
        new = self._spans_of(edit.new_path, edit.new_blob) if hunks else None
        paired = new and self._old_spans(edit, before, new, hunks)
        if not (new and paired):
            return describe(edit, hunks, NO_FUNCTIONS, NO_FUNCTIONS, ())
        old, successors = paired
        if before and after and old.keys is not new.keys:
            successors = follow_bodies(old, new, successors, before, after)
        return describe(edit, hunks, old, new, successors)

    def forget(self, blob: str) -> None:
        self._revisions.pop(blob, None)
        self._spans.pop(blob, None)

    def _old_spans(
        self, edit: FileEdit, before: Revision | None, new: FunctionSpans, hunks: list[Hunk]
    ) -> tuple[FunctionSpans, Successors] | None:
        if before and edit.old_blob not in self._spans:
            carried = carry_back(new, hunks)
            if not carried.doubtful:
                self._spans[edit.old_blob] = carried.spans
                return carried.spans, carried.successors
            with suppress(UnreadableSourceError):
                if spans := reparse(carried, before.lines, self._parse):
                    self._spans[edit.old_blob] = spans
        old = self._spans_of(edit.old_path, edit.old_blob)
        return (old, match(old, new, hunks)) if old else None

    def _revision(self, blob: str) -> Revision | None:
        if blob not in self._revisions:
            try:
                self._revisions[blob] = Revision.of(self._language, self._read_blob(blob))
            except UnreadableSourceError as error:
                self._revisions[blob] = None
                self.whole &= str(error) != MISSING
        return self._revisions[blob]

    def _spans_of(self, path: str | None, blob: str) -> FunctionSpans | None:
        if path is None:
            return NO_FUNCTIONS
        if blob not in self._spans:
            self._spans[blob] = None
            if revision := self._revision(blob):
                with suppress(UnreadableSourceError):
                    self._spans[blob] = self._parse(revision.content)
        return self._spans[blob]

    def _parse(self, content: bytes) -> FunctionSpans:
        return FunctionSpans.of(self._find_spans(self._language, content))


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
