"""Gives untracked source files the patches that they would have once added."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from defectscan.errors import UnreadableSourceError
from defectscan.languages import language_of
from defectscan.records.history import Patch
from defectscan.records.tree import Tree
from defectscan.repository import patches
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import read_disk


def with_untracked(repository: Repository, tracked: Sequence[Patch], tree: Tree) -> list[Patch]:
    """An untracked file that is like a deleted one is a rename of it."""
    untracked = set(tree.untracked)
    deleted = {p.path: p for p in tracked if not p.new_path and language_of(p.path)}
    old, new = {}, {}
    for file in tree.sources:
        if file.path in untracked:
            with suppress(UnreadableSourceError):  # measuring will report it
                new[file.path] = read_disk(file)
    with repository.blob_reader() as read:
        for path, patch in deleted.items() if new else ():
            with suppress(UnreadableSourceError):
                old[path] = read(patch.old_blob)

    added = [
        # The blob's id comes from the repository, whose hash may not be git's default.
        replace(patch, old_blob=deleted[patch.old_path].old_blob)
        if patch.old_path and patch.text
        else patch
        for patch in (patches.between_contents(repository.git, old, new) if new else ())
        if patch.new_path
    ]
    renamed, described = {p.old_path for p in added}, {p.new_path for p in added}
    return [
        *(patch for patch in tracked if patch.new_path or patch.old_path not in renamed),
        *added,
        *(Patch(None, path, "", "", b"") for path in tree.untracked if path not in described),
    ]
