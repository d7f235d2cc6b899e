"""Works out which functions each edit touched, parsing as few revisions as it can."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.extraction import follow_bodies
from defectscan.history.hunks import FileEdit, replacements, summarise
from defectscan.history.line_diff import replacements_between
from defectscan.history.reparsing import reparse
from defectscan.history.revisions import Revision, undo
from defectscan.history.spans import FunctionSpans, Successors, carry_back, match
from defectscan.history.touches import describe
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.history import FileChange, Patch
from defectscan.records.source import Hunk, Source, Span
from defectscan.records.tree import Snapshot
from defectscan.repository.checkout import MISSING, Repository

FindSpans = Callable[[Language, bytes], Sequence[Span]]
ReadBlob = Callable[[str], bytes]  # raises UnreadableSourceError

NO_FUNCTIONS = FunctionSpans.of(())
_MOST_TO_CARRY = 0.25  # of a revision's lines. If more differ, parsing it all is quicker.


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
        self._latest: tuple[Revision, FunctionSpans] | None = None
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
        if before and after:
            self._latest = before, old
            if old.keys is not new.keys:
                successors = follow_bodies(old, new, successors, before, after)
        return describe(edit, hunks, old, new, successors)

    def forget(self, blob: str) -> None:
        self._revisions.pop(blob, None)
        self._spans.pop(blob, None)

    def _old_spans(
        self, edit: FileEdit, before: Revision | None, new: FunctionSpans, hunks: list[Hunk]
    ) -> tuple[FunctionSpans, Successors] | None:
        successors = self._carry(new, hunks, before, edit.old_blob) if before else None
        old = self._spans_of(edit.old_path, edit.old_blob)
        if old is None:
            return None
        return old, match(old, new, hunks) if successors is None else successors

    def _carry(
        self, spans: FunctionSpans, hunks: list[Hunk], revision: Revision, blob: str
    ) -> Successors | None:
        """Work out a revision's spans from another's. Gives their successors, if the diff tells."""
        if blob in self._spans:
            return None
        carried = carry_back(spans, hunks)
        if not carried.doubtful:
            self._spans[blob] = carried.spans
            return carried.successors
        with suppress(UnreadableSourceError):
            if reparsed := reparse(carried, revision.lines, self._parse):
                self._spans[blob] = reparsed
        return None

    def _revision(self, blob: str) -> Revision | None:
        if blob not in self._revisions:
            try:
                self._revisions[blob] = self._read(blob)
            except UnreadableSourceError as error:
                self._revisions[blob] = None
                self.whole &= str(error) != MISSING
        return self._revisions[blob]

    def _read(self, blob: str) -> Revision:
        """No edit leads to the tip of a merged branch, but it is much like the latest revision."""
        revision = Revision.of(self._language, self._read_blob(blob))
        if self._latest:
            latest, spans = self._latest
            reversal = replacements_between(latest.lines, revision.lines)
            changed = sum(each.end - each.start + each.size for each in reversal)
            if changed < _MOST_TO_CARRY * len(revision.lines):
                revision, hunks = undo(latest, reversal)
                self._carry(spans, hunks, revision, blob)
        return revision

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
