"""Reads what commits did to lines of code. A plain scan has no use for this."""

from collections.abc import Callable, Collection, Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.history.code_diffs import PatchReader, ReadPatch, code_diffs
from defectscan.history.commit_cache import CommitCache
from defectscan.records.diffs import CodeDiff
from defectscan.records.history import CommitNode, Patch, Timeline
from defectscan.repository import patches
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitFailedError


class CommitDiffs(Struct, frozen=True, gc=False, array_like=True):
    """A commit against its first parent."""

    files: list[CodeDiff]
    is_whole: bool


@dataclass(frozen=True)
class DiffSource:
    """All that a worker needs to read diffs."""

    repository: Repository
    scope: Container[str]
    pathspec_for: Callable[[Collection[str]], tuple[str, ...]]
    opening_excludes: Callable[[str, bytes], bool]  # given a file's path and its first lines

    def whole_diffs(self, nodes: Sequence[CommitNode]) -> list[CommitDiffs]:
        # The oldest commits of a shallow clone only seem to add every file.
        compared = [node for node in nodes if node.parents or not self.repository.shallow]
        found = self._diffs(compared, lambda patch: True)
        return [found.get(node.id, CommitDiffs([], is_whole=False)) for node in nodes]

    def combined_diffs(self, merges: Sequence[CommitNode]) -> list[CommitDiffs]:
        """Of the files alone that differ from every parent's."""
        try:
            blobs = patches.blobs_made_by(self.repository.git, [merge.id for merge in merges])
        except GitFailedError:  # a partial clone
            return [CommitDiffs([], is_whole=False)] * len(merges)
        wanted = set().union(*blobs.values())
        compared = [merge for merge in merges if blobs[merge.id]]
        found = self._diffs(compared, lambda patch: patch.new_blob in wanted)
        return [
            CommitDiffs([d for d in diffs.files if d.new_blob in blobs[merge.id]], diffs.is_whole)
            for merge in merges
            for diffs in [found.get(merge.id, CommitDiffs([], is_whole=True))]
        ]

    def _diffs(
        self, nodes: Sequence[CommitNode], is_wanted: Callable[[Patch], bool]
    ) -> dict[str, CommitDiffs]:
        git, pairs = self.repository.git, list(map(patches.with_first_parent, nodes))
        pathspec = self.pathspec_for(())
        with suppress(GitFailedError):  # a missing tree costs only the commits that need it
            pathspec = self.pathspec_for(patches.changed_paths(git, pairs))
        with self.repository.blob_reader() as read_blob:
            reader = PatchReader(read_blob, cache(self.opening_excludes))

            def read(patch: Patch) -> ReadPatch | None:
                if patch.path in self.scope and is_wanted(patch):
                    with suppress(UnreadableSourceError):  # git has just read it, so it is too big
                        return reader.read(patch)
                return None

            results = patches.summarise_commits(git, pairs, pathspec, read)
        return {
            node.id: CommitDiffs(code_diffs(result or []), result is not None)
            for node, result in zip(nodes, results, strict=True)
        }


def read_diffs(
    source: DiffSource, timeline: Timeline, commits: CommitCache, scope_key: str
) -> Iterator[CommitDiffs]:
    """One for each commit. Workers begin at once, as in `CommitCache.read`.

    A merge into a branch may bring months of the main line, whose lines are known already, so
    only the files that it combined are read.
    """
    nodes, mainline = timeline.commits, set(timeline.mainline)
    into_branch = [len(node.parents) > 1 and at not in mainline for at, node in enumerate(nodes)]
    pairs = list(zip(nodes, into_branch, strict=True))
    merges, others = [n for n, flag in pairs if flag], [n for n, flag in pairs if not flag]
    whole = commits.read(f"diffs {scope_key}", others, source.whole_diffs, CommitDiffs)
    combined = commits.read(f"combined {scope_key}", merges, source.combined_diffs, CommitDiffs)
    return (next(combined if flag else whole) for flag in into_branch)
