"""Works out which functions each edit touched, reading as few revisions as it can."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import NamedTuple

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.hunks import FileEdit
from defectscan.history.spans import FunctionSpans, Successors, carry_back, match
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.history import FileChange, Touch
from defectscan.records.source import Hunk, Span
from defectscan.records.tree import Snapshot
from defectscan.repository.checkout import Repository

FindSpans = Callable[[Language, bytes], Sequence[Span]]
ReadSpans = Callable[[str, str], FunctionSpans | None]  # from a path and a blob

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

        def attribute(chain: Chain) -> Attributed:
            missing = []

            def read_spans(path: str, blob: str) -> FunctionSpans | None:
                try:
                    content = read_blob(blob)
                except UnreadableSourceError:
                    missing.append(blob)
                    return None
                with suppress(UnreadableSourceError):
                    return FunctionSpans.of(find_spans(known_language(path), content))
                return None

            return Attributed(attribute_chain(chain, read_spans), whole=not missing)

        return [attribute(chain) for chain in chains]


def attribute_chain(chain: Chain, read_spans: ReadSpans) -> list[FileChange]:
    """An edit's result depends on the newer edits alone, so older ones may be cut off."""
    known: dict[str, FunctionSpans | None] = dict(chain.known)

    def spans_of(path: str | None, blob: str) -> FunctionSpans | None:
        if path is None:
            return NO_FUNCTIONS
        if blob not in known:
            known[blob] = read_spans(path, blob)
        return known[blob]

    changes = []
    for edit in chain.edits:
        hunks = edit.hunks
        new = spans_of(edit.new_path, edit.new_blob) if hunks else None
        carried = None
        if new and edit.old_path and edit.new_path and edit.old_blob not in known:
            carried = carry_back(new, hunks)
        if new and carried:
            old, successors = carried
            known[edit.old_blob] = old
            changes.append(describe(edit, hunks, old, new, successors))
        elif new and (read := spans_of(edit.old_path, edit.old_blob)):
            changes.append(describe(edit, hunks, read, new, match(read, new, hunks)))
        else:
            changes.append(describe(edit, hunks, NO_FUNCTIONS, NO_FUNCTIONS, ()))
    return changes


def describe(
    edit: FileEdit,
    hunks: list[Hunk],
    old: FunctionSpans,
    new: FunctionSpans,
    successors: Successors,
) -> FileChange:
    lines = 0
    living: dict[int, list[int]] = {}  # added, removed and first line, by place in `new`
    died = []
    for hunk in hunks:
        if not hunk.changes_code:
            continue
        lines += hunk.old_end - hunk.old_start + hunk.new_end - hunk.new_start
        for after, count in new.overlaps(hunk.new_start, hunk.new_end):
            tally = living.setdefault(after, [0, 0, 0])
            if not tally[0]:
                tally[2] = max(hunk.new_start, new.starts[after])
            tally[0] += count
        for before, count in old.overlaps(hunk.old_start, hunk.old_end):
            if (successor := successors[before]) is not None:
                nearest = min(max(hunk.new_start, new.starts[successor]), new.ends[successor])
                living.setdefault(successor, [0, 0, nearest])[1] += count

    born, renamed = [], []
    if old.keys is not new.keys:
        for after in sorted(set(range(len(new.keys))).difference(successors)):
            added, _, line = living.pop(after, (new.size(after), 0, new.starts[after]))
            born.append(Touch(new.keys[after], added, 0, line))
        for before, successor in enumerate(successors):
            if successor is None:
                died.append(Touch(old.keys[before], 0, old.size(before), 0))
            elif old.keys[before] != new.keys[successor]:
                renamed.append((old.keys[before], new.keys[successor]))
    touches = tuple(Touch(new.keys[after], *tally) for after, tally in living.items())
    line = next((hunk.new_start for hunk in hunks if hunk.changes_code), 1)
    paths = edit.old_path, edit.new_path
    return FileChange(*paths, lines, touches, tuple(born), tuple(died), tuple(renamed), line)
