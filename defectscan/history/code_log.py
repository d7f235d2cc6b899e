"""Reads what commits did to lines of code. A plain scan has no use for this."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.code_diffs import EditReader, code_diffs
from defectscan.history.commit_cache import CommitCache
from defectscan.history.hunks import FileEdit, summarise
from defectscan.records.diffs import CodeDiff
from defectscan.records.history import CommitNode, Timeline
from defectscan.repository import patches
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitFailedError


class CommitDiffs(Struct, frozen=True, gc=False, array_like=True):
    """A commit against its first parent."""

    files: list[CodeDiff]
    is_whole: bool


class _Commit(NamedTuple):
    node: CommitNode
    edits: list[FileEdit] | None  # None if git has yet to be asked


@dataclass(frozen=True)
class DiffSource:
    """All that a worker needs to read diffs."""

    repository: Repository
    scope: patches.PathFilter
    opening_excludes: Callable[[str, bytes], bool]  # given a file's path and its first lines

    def whole_diffs(self, commits: Sequence[_Commit]) -> list[CommitDiffs]:
        # The oldest commits of a shallow clone only seem to add every file.
        unread = [node for node, edits in commits if edits is None]
        found = self._edits([n for n in unread if n.parents or not self.repository.shallow])
        return self._read([found.get(node.id, edits) for node, edits in commits])

    def combined_diffs(self, merges: Sequence[CommitNode]) -> list[CommitDiffs]:
        """Of the files alone that differ from every parent's."""
        try:
            blobs = patches.blobs_made_by(self.repository.git, [merge.id for merge in merges])
        except GitFailedError:  # a partial clone
            return self._read([None] * len(merges))
        found = self._edits([merge for merge in merges if blobs[merge.id]])
        combined = {
            merge: edits and [edit for edit in edits if edit.new_blob in blobs[merge]]
            for merge, edits in found.items()
        }
        return self._read([combined.get(merge.id, []) for merge in merges])

    def _edits(self, nodes: Sequence[CommitNode]) -> dict[str, list[FileEdit] | None]:
        if not nodes:
            return {}
        git, pairs = self.repository.git, list(map(patches.with_first_parent, nodes))
        edits = patches.summarise_commits(git, pairs, self.scope, summarise)
        return dict(zip((node.id for node in nodes), edits, strict=True))

    def _read(self, commits: Sequence[Sequence[FileEdit] | None]) -> list[CommitDiffs]:
        diffs = []
        with self.repository.blob_reader() as read_blob:
            reader = EditReader(read_blob, cache(self.opening_excludes))
            for edits in commits:
                read = []
                for edit in edits or ():
                    with suppress(UnreadableSourceError):  # git has diffed it, so it is too large
                        read.append(reader.read(edit))
                diffs.append(CommitDiffs(code_diffs(list(filter(None, read))), edits is not None))
        return diffs


def read_diffs(
    source: DiffSource,
    timeline: Timeline,
    edits: Mapping[str, list[FileEdit]],
    commits: CommitCache,
    scope_key: str,
) -> Iterator[CommitDiffs]:
    """One for each commit. Workers begin at once, as in `CommitCache.read`.

    `edits` are those that are at hand, by commit id. A merge into a branch may bring months of
    the main line, whose lines are known already, so only the files that it combined are read.
    """
    nodes, mainline = timeline.commits, set(timeline.mainline)
    into_branch = [len(node.parents) > 1 and at not in mainline for at, node in enumerate(nodes)]
    pairs = list(zip(nodes, into_branch, strict=True))
    merges, others = [n for n, flag in pairs if flag], [n for n, flag in pairs if not flag]
    tasks = {node: _Commit(node, edits.get(node.id)) for node in others}
    whole = commits.read_with(f"diffs {scope_key}", tasks, source.whole_diffs, CommitDiffs)
    combined = commits.read(f"combined {scope_key}", merges, source.combined_diffs, CommitDiffs)
    return (next(combined if flag else whole) for flag in into_branch)
