"""Reads commits and their edits from git or from the cache, and attributes the edits."""

import re
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain

from msgspec import Struct, structs

from defectscan.cache import digest
from defectscan.history.chains import Attributor
from defectscan.history.commit_cache import CommitCache
from defectscan.history.graph import CommitGraph
from defectscan.history.hunks import FileEdit, summarise
from defectscan.history.merges import landed_edits
from defectscan.records.history import Commit, CommitNode, EditShape, FileChange, History, Patch
from defectscan.records.labels import MessageVerdict
from defectscan.records.tree import Snapshot
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository
from defectscan.repository.mailmap import canonical_authors
from defectscan.repository.process import GitFailedError

_KEPT_AT_EACH_END = (
    8000  # characters of a message: its subject is at one, its trailers at the other
)
_COAUTHOR = re.compile(r"(?im)^[ \t]*+co-authored-by:[ \t]*+([^<>\n]++<[^<>\n]*+>)")
_NOBODY = "<>"
_UNREAD = MessageVerdict(False, "changes no scanned file")


class LogEntry(Struct, frozen=True, gc=False, array_like=True):
    author: str
    message: str
    by_message: MessageVerdict
    edits: list[FileEdit] | None  # None if the clone lacks the objects to tell
    is_whole: bool


class _MergeDiff(Struct, frozen=True, gc=False, array_like=True):
    patches: list[Patch]
    is_whole: bool


@dataclass(frozen=True)
class LogSource:
    """All that a worker needs to read commits."""

    repository: Repository
    scope: patches.PathFilter
    shape_of: Callable[[Patch], EditShape]
    read_message: Callable[[str, Sequence[EditShape]], MessageVerdict]

    def entries(self, nodes: Sequence[CommitNode]) -> list[LogEntry]:
        git = self.repository.git
        compared = {
            node.id: patches.with_first_parent(node)
            for node in nodes
            if len(node.parents) < 2 and not self.cuts_off(node)
        }
        summaries = patches.summarise_commits(git, [*compared.values()], self.scope, self._summary)
        edits_of = dict(zip(compared, summaries, strict=True))
        telling = [node.id for node in nodes if edits_of.get(node.id) or len(node.parents) > 1]
        texts = dict(zip(telling, log.authors_and_messages(git, telling), strict=True))
        entries = []
        for node in nodes:
            author, message = texts.get(node.id, (_NOBODY, ""))
            files = edits_of.get(node.id, [])
            shapes = [shape for _, shape in files or ()]
            by_message = self.read_message(message, shapes) if node.id in texts else _UNREAD
            edits = None if files is None else [edit for edit, _ in files]
            is_whole = edits is not None and not self.cuts_off(node)
            entries.append(LogEntry(author, _clipped(message), by_message, edits, is_whole))
        return entries

    def merges(self, nodes: Sequence[CommitNode]) -> list[_MergeDiff]:
        try:
            diffs = patches.of_merges(self.repository.git, nodes, self.scope)
        except GitFailedError:
            return [_MergeDiff([], is_whole=False)] * len(nodes)
        return [_MergeDiff(diff, is_whole=True) for diff in diffs]

    def cuts_off(self, node: CommitNode) -> bool:
        """The oldest commits of a shallow clone only seem to add every file."""
        return self.repository.shallow and not node.parents

    def _summary(self, patch: Patch) -> tuple[FileEdit, EditShape]:
        return summarise(patch), self.shape_of(patch)


@dataclass(frozen=True)
class HistoryReader:
    source: LogSource
    attributor: Attributor
    scope_key: str  # differs whenever the scope does
    commits: CommitCache

    def history(
        self,
        nodes: Sequence[CommitNode],
        entries: Sequence[LogEntry],
        ignored: Container[str],
        mailmap: str,
        measured: Snapshot,
    ) -> History:
        """`nodes` come parents first. The `ignored` commits move code, but count as no change."""
        graph = CommitGraph(nodes)
        branches = graph.merges()
        made = [entry.edits or [] for entry in entries]
        edits, discarded = landed_edits(made, branches, self._merge_diffs(nodes, branches))
        changes = self.attributor.changes(edits, measured)
        people = [[entry.author, *_coauthors(entry.message)] for entry in entries]
        canonical = canonical_authors(chain.from_iterable(people), mailmap)
        commits: list[Commit] = []
        last_with_patch: dict[str, int] = {}
        for at, (node, entry) in enumerate(zip(nodes, entries, strict=True)):
            if node.id in ignored:
                changes[at] = tuple(map(_without_effect, changes[at]))
            authors = [canonical[person] for person in people[at]]
            commit = _commit(node, entry, authors, edits[at], changes[at])
            earlier = last_with_patch.get(commit.patch_id)
            if at in discarded:
                commit = structs.replace(commit, discarded_by=nodes[discarded[at]].id)
            # The same edits on top of the earlier commit follow a revert, and are a real change.
            elif earlier is not None and not graph.is_ancestor(earlier, at):
                commit, changes[at] = structs.replace(commit, repeats=nodes[earlier].id), ()
            elif commit.patch_id:
                last_with_patch[commit.patch_id] = at
            commits.append(commit)
        unreadable = sum(entry.edits is None for entry in entries)
        return History(tuple(commits), tuple(changes), unreadable)

    def entries(self, nodes: Sequence[CommitNode]) -> Iterator[LogEntry]:
        """Workers begin at once, so the caller may do other things before it reads the results."""
        return self.commits.read(f"commit {self.scope_key}", nodes, self.source.entries, LogEntry)

    def _merge_diffs(
        self, nodes: Sequence[CommitNode], merges: Collection[int]
    ) -> dict[int, list[Patch]]:
        """By position, for those of the merges whose objects the clone has."""
        chosen = [nodes[at] for at in merges]
        diffs = self.commits.read(f"merge {self.scope_key}", chosen, self.source.merges, _MergeDiff)
        return {at: diff.patches for at, diff in zip(merges, diffs, strict=True) if diff.is_whole}


def _clipped(message: str) -> str:
    if len(message) <= 2 * _KEPT_AT_EACH_END:
        return message
    return f"{message[:_KEPT_AT_EACH_END]}\n{message[-_KEPT_AT_EACH_END:]}"


def _without_effect(change: FileChange) -> FileChange:
    return FileChange(
        change.old_path, change.new_path, 0, (), change.born, change.died, change.renamed
    )


def _coauthors(message: str) -> list[str]:
    return _COAUTHOR.findall(message) if "-authored-by" in message.lower() else []


def _commit(
    node: CommitNode,
    entry: LogEntry,
    authors: list[str],
    edits: list[FileEdit],
    changes: tuple[FileChange, ...],
) -> Commit:
    basics = node.id, node.parents, node.time, authors[0], entry.message, entry.by_message
    if not entry.edits:
        return Commit(*basics)
    return Commit(
        *basics,
        files=len(entry.edits),
        changes_code=any(change.lines for change in changes),
        functions=sum(len(change.touches) for change in changes),
        patch_id=digest(
            [(edit.path, edit.fingerprint) for edit in edits],
            [touch.key for change in changes for touch in change.touches],
        ),
        coauthors=tuple(authors[1:]),
    )
