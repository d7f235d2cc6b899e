"""Compares the target's tree with a commit, function by function."""

from dataclasses import dataclass, field

from defectscan.history.attribution import attribute_patches
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.history import FileChange
from defectscan.records.source import Source
from defectscan.records.tree import Snapshot, Tree, TreeFile


@dataclass(frozen=True)
class Comparison:
    changes: tuple[FileChange, ...] = ()
    # The changed files as they were before, by their old paths.
    replaced: dict[str, Source] = field(default_factory=dict)


def compare(target: Target, runtime: Runtime, base: str | None, code: Snapshot) -> Comparison:
    """`code` is the target's tree, measured."""
    if target.repository is None or (target.from_commit and base == target.commit):
        return Comparison()
    patches = target.patches_since(base)
    edited = tuple(
        TreeFile(patch.old_path, patch.old_blob, kept=patch.new_path in code.sources)
        for patch in patches
        if patch.old_path and patch.text and target.scope.is_source(patch.old_path)
    )
    replaced = start_measuring(target, runtime, Tree(edited)).result().sources | {
        patch.old_path: code.sources[patch.new_path]
        for patch in patches
        if patch.old_path and patch.new_path in code.sources and not patch.text
    }
    with target.repository.blob_reader() as read_blob:
        changes = attribute_patches(patches, read_blob, replaced, code.sources)
    return Comparison(tuple(changes), replaced)
