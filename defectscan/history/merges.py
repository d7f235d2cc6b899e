"""Works out what became of a branch's edits when it was merged.

A merge may put the branch's files in another folder, as `git subtree` does, rename files, or take
nothing, as `-s ours` does. Its diff against its first parent tells which, from paths and ids alone.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from posixpath import basename

from msgspec.structs import replace

from defectscan.history.hunks import FileEdit, summarise
from defectscan.records.history import Patch

Edits = list[FileEdit]  # of one commit


def landed_edits(
    made: Sequence[Edits], branches: Mapping[int, list[int]], diffs: Mapping[int, Sequence[Patch]]
) -> tuple[list[Edits], dict[int, int]]:
    """Each commit's edits as they landed; and for those that lost them all, the merge that did it.

    Commits are known by their positions. The mappings are by merge: what it brought, and its diff.
    """
    edits, discarded = list(made), {}
    for merge in sorted(diffs):
        branch = branches[merge]
        taken, edits[merge] = _apply_merge([edits[at] for at in branch], diffs[merge])
        for at, kept in zip(branch, taken, strict=True):
            if made[at] and edits[at] and not kept:
                discarded[at] = merge
            edits[at] = kept
    return edits, discarded


def _apply_merge(branch: Sequence[Edits], merged: Sequence[Patch]) -> tuple[list[Edits], Edits]:
    """The branch's edits that the merge took, under the paths it gave them; and its own renames.

    `branch` is oldest first, and `merged` is the merge's diff.
    """
    edits = [edit for commit in branch for edit in commit]
    paths = _paths_after(edits, merged)
    branch = [[_moved(edit, paths) for edit in commit] for commit in branch]
    edits = [edit for commit in branch for edit in commit]

    # The branch's edits come before the merge, so they must go by the names of before its renames.
    created = {edit.new_path for edit in edits if edit.old_path != edit.new_path}
    renames = {
        patch.new_path: patch.old_path
        for patch in merged
        if patch.old_path and patch.new_path and patch.old_path != patch.new_path
        if patch.new_path not in created
    }
    taken = [[_moved(edit, renames) for edit in commit] for commit in _taken(branch, merged)]
    return taken, [summarise(Patch(old, new, "", "", b"")) for new, old in renames.items()]


def _paths_after(edits: Edits, merged: Sequence[Patch]) -> dict[str, str]:
    """The merge's path for each of the branch's, where the two differ."""
    edited, changed = _paths(edits), _paths(merged)
    if edited <= changed:
        return {}
    if folder := _subtree_folder(edited, changed):
        in_place = {path for path in edited & changed if folder + path not in changed}
        return {path: folder + path for path in edited - in_place}
    # Otherwise a file that moved is known by its content, its name, or being the only one.
    arrivals = [patch for patch in _unexplained(merged, edited) if patch.new_path]
    names = Counter(basename(patch.path) for patch in arrivals)
    by_name = {basename(p.path): p.path for p in arrivals if names[basename(p.path)] == 1}
    by_blob = {patch.new_blob: patch.path for patch in arrivals}
    last_blobs = {edit.path: edit.new_blob for edit in edits}
    missing = {path: blob for path, blob in last_blobs.items() if path not in changed}
    if len(missing) == len(arrivals) == 1 and arrivals[0].old_path is None:
        return dict.fromkeys(missing, arrivals[0].path)
    return {
        path: found
        for path, blob in missing.items()
        if (found := by_blob.get(blob) or by_name.get(basename(path)))
    }


def _subtree_folder(edited: Collection[str], changed: Collection[str]) -> str:
    """The folder in which most of the branch's files turn up. The root wins a tie."""
    found = Counter({"": 0})
    for path in sorted(changed):
        for start in (0, *(at + 1 for at, letter in enumerate(path) if letter == "/")):
            found[path[:start]] += path[start:] in edited
    return max(found, key=found.__getitem__)


def _taken(branch: Sequence[Edits], merged: Sequence[Patch]) -> Sequence[Edits]:
    """Without the edits to files that the merge left as they were."""
    if _unexplained(merged, _paths([edit for commit in branch for edit in commit])):
        return branch  # the first parent may have renamed any of them to one of those
    changed, taken = _paths(merged), []
    for commit in reversed(branch):
        taken.append([edit for edit in commit if _paths([edit]) & changed])
        changed |= _paths(taken[-1])
    return taken[::-1]


def _unexplained(merged: Sequence[Patch], edited: set[str]) -> list[Patch]:
    return [patch for patch in merged if not _paths([patch]) & edited]


def _paths(files: Sequence[FileEdit] | Sequence[Patch]) -> set[str]:
    return {path for file in files for path in (file.old_path, file.new_path) if path}


def _moved(edit: FileEdit, paths: Mapping[str, str]) -> FileEdit:
    if edit.old_path not in paths and edit.new_path not in paths:
        return edit
    old, new = (path and paths.get(path, path) for path in (edit.old_path, edit.new_path))
    return replace(edit, old_path=old, new_path=new)
