"""The change under review, and what its base says of the files that it touches."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from defectscan.config import SETTINGS_FILES, SHARED_SETTINGS_FILE, table_in
from defectscan.errors import ConfigError, UnreadableSourceError
from defectscan.history.hunks import summarise
from defectscan.pipeline.untracked import with_untracked
from defectscan.records.history import Patch
from defectscan.records.tree import Tree, TreeFile
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository
from defectscan.snapshot.listing import ATTRIBUTES_FILE, GIT_FILES
from defectscan.snapshot.markers import sign_in
from defectscan.snapshot.scope import ANY_SOURCE, Scope, script_names
from defectscan.snapshot.scripts import scripts_at

_PATHSPEC = (*ANY_SOURCE, *(f"*{name}" for name in (*GIT_FILES, *SETTINGS_FILES)))


@dataclass(frozen=True)
class Change:
    base: str | None  # None before a repository's first commit
    patches: tuple[Patch, ...]  # of all source files, git's own files, and settings files
    edited_rules: tuple[str, ...] = ()  # the changed files that say how a change is judged
    paths: tuple[str, ...] = ()  # of all the changed files, of any kind
    # In a merge commit, the lines of each file that are in no parent. Only they are judged.
    resolved: dict[str, set[int]] | None = None
    checkpoint: log.Checkpoint | None = None  # of the base

    @cached_property
    def new_paths(self) -> set[str]:
        return {p.new_path for p in self.patches if p.new_path and self.judges(p.new_path)}

    @property
    def recent_checkpoint(self) -> str | None:
        return self.checkpoint.commit if self.checkpoint and self.checkpoint.is_recent else None

    def judges(self, path: str, start_line: int = 0, end_line: float = math.inf) -> bool:
        """Whether the change is answerable for what it does within those lines."""
        if self.resolved is None:
            return True
        return any(start_line <= line <= end_line for line in self.resolved.get(path, ()))

    def base_git_files(self, tree: Tree) -> list[TreeFile]:
        """The tree's git files, with the change undone. A first commit brings its own."""
        if self.base is None:
            return list(tree.git_files)
        edited = {patch.new_path for patch in self.patches if patch.old_blob or not patch.old_path}
        moved = {p.new_path: p.old_path for p in self.patches if p.old_path and not p.old_blob}
        return [
            *(
                TreeFile(moved.get(file.path) or file.path, file.blob, file.location)
                for file in tree.git_files
                if file.path not in edited
            ),
            *(
                TreeFile(patch.old_path, patch.old_blob)
                for patch in self.patches
                if patch.old_blob and patch.old_path and patch.old_path.endswith(GIT_FILES)
            ),
        ]

    def ranked_at_base(self, repository: Repository, scope: Scope) -> set[str]:
        """The new paths of the changed files that were ranked before, and so stay under review."""
        ranked = set()
        with repository.blob_reader() as read:
            for patch in self.patches:
                if patch.old_path and patch.new_path and patch.text and patch.old_path in scope:
                    with suppress(UnreadableSourceError):
                        if not sign_in(patch.old_path, read(patch.old_blob)):
                            ranked.add(patch.new_path)
        return ranked


def patches_to(
    repository: Repository, base: str | None, tree: Tree, commit: str | None, staged: bool
) -> tuple[Patch, ...]:
    """From a commit, or from nothing, to a tree: that of `commit`, of the index, or on disk."""
    pathspec = (*_PATHSPEC, *(f"*{name}" for name in script_names(tree)))
    if base and commit:
        found = patches.between_commits(repository.git, base, commit, pathspec)
    else:
        found = patches.uncommitted(repository.git, base, pathspec, staged=staged)
    return (*found, *(Patch(None, path, "", "", b"") for path in tree.untracked))


def read_change(
    repository: Repository, base: str | None, tree: Tree, commit: str | None, staged: bool
) -> tuple[Change, Tree]:
    """And the tree, in which what was a script at the base still counts as one."""
    paths = (*patches.paths_changed_since(repository.git, base, commit, staged), *tree.untracked)
    if base:
        tree = tree.with_former_scripts(scripts_at(repository, base, set(paths)))
    found = with_untracked(repository, patches_to(repository, base, tree, commit, staged), tree)
    # An untracked settings file, which has no hunks, is the user's own and applies.
    edited = (
        patch.path
        for patch in (found if base else ())
        if (patch.text or patch.old_path) and _edits_rules(repository, patch)
    )
    merged = repository.being_merged if staged else []
    sides = [found, *(patches_to(repository, side, tree, None, staged) for side in merged)]
    resolved = _resolved(sides) if merged else None
    checkpoint = log.checkpoint_before(repository.git, base) if base else None
    return Change(base, found, tuple(edited), paths, resolved, checkpoint), tree


def _resolved(sides: Sequence[Sequence[Patch]]) -> dict[str, set[int]]:
    """The new lines that the patches from every parent have in common."""
    first, *others = ({patch.path: _new_lines(patch) for patch in side} for side in sides)
    return {
        path: set(map(abs, lines.intersection(*(other.get(path, ()) for other in others))))
        for path, lines in first.items()
    }


def _new_lines(patch: Patch) -> set[int]:
    """A deletion counts as the line that follows it, negated so that no added line matches it."""
    return {
        line
        for hunk in summarise(patch).unread_hunks
        for line in range(hunk.new_start, hunk.new_end) or [-hunk.new_start]
    }


def _edits_rules(repository: Repository, patch: Patch) -> bool:
    paths = [path for path in (patch.old_path, patch.new_path) if path]
    if any(path.endswith(ATTRIBUTES_FILE) for path in paths):
        return b"linguist-" in patch.text or not patch.text
    if all(path.endswith(SHARED_SETTINGS_FILE) for path in paths):
        return _edits_our_table(repository, patch)
    return any(path.endswith((*GIT_FILES, *SETTINGS_FILES)) for path in paths)


def _edits_our_table(repository: Repository, patch: Patch) -> bool:
    """pyproject.toml mostly changes for other tools' sake."""
    sides = []
    with repository.blob_reader() as read:
        for path, blob in ((patch.old_path, patch.old_blob), (patch.new_path, patch.new_blob)):
            try:
                sides.append(read(blob) if path and blob else b"")
            except UnreadableSourceError:  # git has no blob for an unstaged edit
                file = repository.root / patch.path
                sides.append(file.read_bytes() if file.is_file() else b"")
    before, after = sides
    try:
        return table_in(Path(patch.path), before) != table_in(Path(patch.path), after)
    except ConfigError:
        return True
