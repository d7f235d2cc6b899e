"""Gives untracked source files the patches that they would have once added."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from defectscan.errors import UnreadableSourceError
from defectscan.records.history import Patch
from defectscan.records.tree import Tree
from defectscan.repository import patches
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import read_disk


def with_untracked(repository: Repository, found: Sequence[Patch], tree: Tree) -> tuple[Patch, ...]:
    """An untracked file that is like a deleted one is a rename of it."""
    untracked = set(tree.untracked)
    deleted = {p.path: p for p in found if not p.new_path}
    old, new = {}, {}
    for file in tree.sources:
        if file.path in untracked:
            with suppress(UnreadableSourceError):  # measuring will report it
                new[file.path] = read_disk(file)
    if not new:
        return tuple(found)
    with repository.blob_reader() as read:
        for path, patch in deleted.items():
            with suppress(UnreadableSourceError):
                old[path] = read(patch.old_blob)

    added = [
        # The blob's id comes from the repository, whose hash may not be git's default.
        replace(patch, old_blob=deleted[patch.old_path].old_blob)
        if patch.old_path and patch.text
        else patch
        for patch in patches.between_contents(repository.git, old, new)
        if patch.new_path
    ]
    described = {path for patch in added for path in (patch.old_path, patch.new_path)}
    return (*(patch for patch in found if patch.path not in described), *added)
