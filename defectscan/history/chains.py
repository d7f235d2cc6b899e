"""Attributes all of history's edits, a chain of edits to one path at a time, through the cache."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from msgspec import Struct

from defectscan.cache import Cache, digest
from defectscan.history.attribution import Attributed, Chain, FindSpans, attribute_chains
from defectscan.history.hunks import FileEdit
from defectscan.records.history import FileChange
from defectscan.records.tree import Snapshot
from defectscan.repository.checkout import Repository
from defectscan.workers import Workers

_EDITS_WORTH_A_WORKER = 60


class _StoredChain(Struct, frozen=True, gc=False, array_like=True):
    steps: list[str]
    changes: list[FileChange]


@dataclass(frozen=True)
class Attributor:
    repository: Repository
    find_spans: FindSpans
    extractor_key: str  # differs whenever the extractor does
    cache: Cache
    workers: Workers
    progress: Callable[[str], None]

    def changes(
        self, edits: list[list[FileEdit]], measured: Snapshot
    ) -> list[tuple[FileChange, ...]]:
        """Each commit's changes. What has been `measured` already is not parsed again."""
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

        missing.sort(key=lambda path: -len(chains[path]))  # so that no long one is left for last
        work = partial(attribute_chains, self.repository, self.find_spans)
        wanted_chains = [Chain.of(chains[path], measured) for path in missing]
        results = self.workers.map(
            work, wanted_chains, Attributed, _EDITS_WORTH_A_WORKER, lambda chain: len(chain.edits)
        )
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
