"""Measures trees in the workers, through the cache."""

from collections.abc import Sequence
from functools import partial

from defectscan import languages
from defectscan.pipeline.runtime import Pending, Runtime
from defectscan.pipeline.target import Target
from defectscan.records.tree import Snapshot, Tree
from defectscan.snapshot.measurer import Measurer, identified


def start_measuring_all(
    target: Target, runtime: Runtime, trees: Sequence[Tree]
) -> Pending[list[Snapshot]]:
    extractor = target.settings.extractor
    measurer = Measurer(
        repository=target.repository,
        extract=partial(languages.extract, extractor),
        cache_kind=f"source {languages.identity(extractor)}",
        cache=runtime.cache,
        workers=runtime.workers,
    )
    with_ids = [identified(target.repository, tree, target.scope) for tree in trees]
    snapshots = measurer.measure(with_ids, target.scope)
    return Pending(lambda: list(snapshots))


def start_measuring(target: Target, runtime: Runtime, tree: Tree) -> Pending[Snapshot]:
    snapshots = start_measuring_all(target, runtime, [tree])
    return Pending(lambda: snapshots.result()[0])
