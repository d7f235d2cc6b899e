"""Reads something of each commit, from the cache or else in the workers."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, TypeVar

from defectscan.cache import Cache
from defectscan.records.history import CommitNode
from defectscan.workers import Workers

_COMMITS_WORTH_A_WORKER = 200  # each batch starts a git, whose caches begin cold


class _Read(Protocol):
    @property
    def is_whole(self) -> bool:
        """False if a fuller clone would give another result."""


Read = TypeVar("Read", bound=_Read)
Task = TypeVar("Task")


@dataclass(frozen=True)
class CommitCache:
    cache: Cache
    workers: Workers
    progress: Callable[[str], None]

    def read(
        self,
        kind: str,
        nodes: Sequence[CommitNode],
        work: Callable[[Sequence[CommitNode]], list[Read]],
        shape: type[Read],
    ) -> Iterator[Read]:
        """Workers begin at once, so the caller may do other things before it reads the results."""
        return self.read_with(kind, dict(zip(nodes, nodes, strict=True)), work, shape)

    def read_with(
        self,
        kind: str,
        tasks: Mapping[CommitNode, Task],
        work: Callable[[Sequence[Task]], list[Read]],
        shape: type[Read],
    ) -> Iterator[Read]:
        """The same, where a worker needs more of each commit than its node."""
        nodes = list(tasks)
        # Grafts and shallow clones change a commit's parents, and so its diff.
        keys = {node.id: " ".join((node.id, *node.parents)) for node in nodes}
        known = self.cache.get_many(kind, keys.values(), shape)
        # Newest first, the order in which git stores deltas.
        missing = [node for node in reversed(nodes) if keys[node.id] not in known]
        results = self.workers.map(
            work, [tasks[node] for node in missing], shape, _COMMITS_WORTH_A_WORKER
        )

        def collected() -> Iterator[Read]:
            fresh = {}
            for count, (node, result) in enumerate(zip(missing, results, strict=True)):
                known[keys[node.id]] = result
                if result.is_whole:
                    fresh[keys[node.id]] = result
                if count % 100 == 0:
                    self.progress(f"Reading commit {count:,} of {len(missing):,}")
            self.cache.put_many(kind, fresh)
            yield from (known[keys[node.id]] for node in nodes)

        self.progress(f"Reading {len(missing):,} commits")
        return collected()
