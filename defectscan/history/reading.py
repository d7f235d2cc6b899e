"""Reads commits and their edits from git or from the cache, and attributes the edits."""

from collections import defaultdict
from collections.abc import Callable, Collection, Container, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from defectscan.cache import Cache, digest
from defectscan.history.attribution import Attributed, Chain, FindSpans, attribute_chains
from defectscan.history.commit_cache import CommitCache
from defectscan.history.hunks import FileEdit, summarise
from defectscan.records.history import Commit, CommitNode, EditShape, FileChange, History, Patch
from defectscan.records.labels import MessageVerdict
from defectscan.records.tree import Snapshot
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository
from defectscan.repository.mailmap import canonical_authors
from defectscan.repository.process import GitFailedError
from defectscan.workers import Workers

_CHAINS_WORTH_A_WORKER = 6
_KEPT_AT_EACH_END = (
    8000  # characters of a message: its subject is at one, its trailers at the other
)
_NOBODY = "<>"
_UNREAD = MessageVerdict(False, "changes no scanned file")


class LogEntry(Struct, frozen=True, gc=False, array_like=True):
    author: str
    message: str
    by_message: MessageVerdict
    edits: list[FileEdit] | None  # None if the clone lacks the objects to tell
    is_whole: bool


class _StoredChain(Struct, frozen=True, gc=False, array_like=True):
    steps: list[str]
    changes: list[FileChange]


@dataclass(frozen=True)
class LogSource:
    """All that a worker needs to read commits."""

    repository: Repository
    scope: Container[str]
    pathspec_for: Callable[[Collection[str]], tuple[str, ...]]
    shape_of: Callable[[Patch], EditShape]
    read_message: Callable[[str, Sequence[EditShape]], MessageVerdict]

    def entries(self, nodes: Sequence[CommitNode]) -> list[LogEntry]:
        git = self.repository.git
        compared = {
            node.id: patches.with_first_parent(node)
            for node in nodes
            if len(node.parents) < 2 and not self.cuts_off(node)
        }
        pairs = list(compared.values())
        try:
            pathspec = self.pathspec_for(patches.changed_paths(git, pairs))
        except GitFailedError:  # a tree is missing, which costs only the commits that need it
            pathspec = self.pathspec_for(())
        summaries = patches.summarise_commits(git, pairs, pathspec, self.edit_in_scope)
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

    def cuts_off(self, node: CommitNode) -> bool:
        """The oldest commits of a shallow clone only seem to add every file."""
        return self.repository.shallow and not node.parents

    def edit_in_scope(self, patch: Patch) -> tuple[FileEdit, EditShape] | None:
        return (summarise(patch), self.shape_of(patch)) if patch.path in self.scope else None


@dataclass(frozen=True)
class HistoryReader:
    source: LogSource
    find_spans: FindSpans
    scope_key: str  # these two differ whenever the scope, or the extractor, does
    extractor_key: str
    cache: Cache
    workers: Workers
    progress: Callable[[str], None]

    def history(
        self,
        nodes: Sequence[CommitNode],
        entries: Sequence[LogEntry],
        ignored: Container[str],
        mailmap: str,
        measured: Snapshot,
    ) -> History:
        """`nodes` come parents first. The `ignored` commits move code, but count as no change.

        What has been `measured` already is not parsed again.
        """
        changes = self._changes([entry.edits or [] for entry in entries], measured)
        authors = canonical_authors((entry.author for entry in entries), mailmap)
        commits = []
        for index, (node, entry) in enumerate(zip(nodes, entries, strict=True)):
            if node.id in ignored:
                changes[index] = tuple(map(_without_effect, changes[index]))
            commits.append(_commit(node, entry, authors[entry.author], changes[index]))
        unreadable = sum(entry.edits is None for entry in entries)
        return History(tuple(commits), tuple(changes), unreadable)

    def entries(self, nodes: Sequence[CommitNode]) -> Iterator[LogEntry]:
        """Workers begin at once, so the caller may do other things before it reads the results."""
        commits = CommitCache(self.cache, self.workers, self.progress)
        return commits.read(f"commit {self.scope_key}", nodes, self.source.entries, LogEntry)

    def _changes(
        self, edits: list[list[FileEdit]], measured: Snapshot
    ) -> list[tuple[FileChange, ...]]:
        chains: dict[str, list[FileEdit]] = defaultdict(list)
        for of_commit in reversed(edits):
            for edit in reversed(of_commit):
                chains[edit.path].append(edit)
        oldest_first = {
            path: reversed(changes) for path, changes in self._attributed(chains, measured)
        }
        return [tuple(next(oldest_first[edit.path]) for edit in of_commit) for of_commit in edits]

    def _attributed(
        self, chains: dict[str, list[FileEdit]], measured: Snapshot
    ) -> Iterator[tuple[str, list[FileChange]]]:
        kind = f"chain {self.extractor_key}"
        steps = {path: [_step(edit) for edit in chain] for path, chain in chains.items()}
        keys = {path: digest(path, steps[path][0]) for path in chains}
        stored = self.cache.get_many(kind, keys.values(), _StoredChain)
        missing = []
        for path, wanted in steps.items():
            # The window's start moves on with each commit, which only shortens a chain.
            if (found := stored.get(keys[path])) and found.steps[: len(wanted)] == wanted:
                yield path, found.changes[: len(wanted)]
            else:
                missing.append(path)

        work = partial(attribute_chains, self.source.repository, self.find_spans)
        wanted_chains = [Chain.of(chains[path], measured) for path in missing]
        results = self.workers.map(work, wanted_chains, Attributed, _CHAINS_WORTH_A_WORKER)
        fresh = {}
        for count, (path, result) in enumerate(zip(missing, results, strict=True)):
            if result.whole:
                fresh[keys[path]] = _StoredChain(steps[path], result.changes)
            if count % 20 == 0:
                self.progress(f"Following functions through file {count:,} of {len(missing):,}")
            yield path, result.changes
        self.cache.put_many(kind, fresh)


def _step(edit: FileEdit) -> str:
    moved_from = edit.old_path if edit.old_path != edit.new_path else ""
    return f"{edit.old_blob[:16]}{edit.new_blob[:16]}{moved_from}"


def _clipped(message: str) -> str:
    if len(message) <= 2 * _KEPT_AT_EACH_END:
        return message
    return f"{message[:_KEPT_AT_EACH_END]}\n{message[-_KEPT_AT_EACH_END:]}"


def _without_effect(change: FileChange) -> FileChange:
    return FileChange(
        change.old_path, change.new_path, 0, (), change.born, change.died, change.renamed
    )


def _commit(
    node: CommitNode, entry: LogEntry, author: str, changes: tuple[FileChange, ...]
) -> Commit:
    basics = node.id, node.parents, node.time, author, entry.message, entry.by_message
    if not entry.edits:
        return Commit(*basics)
    return Commit(
        *basics,
        files=len(changes),
        changes_code=any(change.lines for change in changes),
        functions=sum(len(change.touches) for change in changes),
        patch_id=digest(
            [(edit.path, edit.fingerprint) for edit in entry.edits],
            [touch.key for change in changes for touch in change.touches],
        ),
    )
