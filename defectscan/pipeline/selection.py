"""Decides which folders are product code, before anything is measured."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace

from defectscan.cache import Cache, digest
from defectscan.records.history import CommitPaths
from defectscan.records.tree import FolderVerdicts, Tree
from defectscan.repository import log
from defectscan.repository.checkout import Repository
from defectscan.snapshot import listing
from defectscan.snapshot.contents import content_reader
from defectscan.snapshot.conventions import OTHER_LANGUAGE_OF_SUFFIX
from defectscan.snapshot.scope import Scope

_RECENT_COMMITS = 1000
_MUCH_OF_A_PROJECT = 0.25


def scope_of_tree(
    rules: Scope, repository: Repository | None, commit: str | None, tree: Tree, cache: Cache
) -> Scope:
    """The rules, with the evidence in a tree's folders and in the history up to `commit`."""
    from defectscan.snapshot.folders import judge_folders

    def recent_commits() -> list[CommitPaths]:
        if not (repository and commit):
            return []
        key = digest(commit, repository.graph_edits)
        commits = cache.get("recent commits", key, list[CommitPaths])
        if not commits:
            commits = log.recent_commits(repository.git, commit, _RECENT_COMMITS)
            cache.put("recent commits", key, commits)
        return commits

    with content_reader(repository) as read:
        # The user's patterns are left aside, so that they do not sway the verdict on other folders.
        folders = judge_folders(tree, Scope(attributes=rules.attributes), read, recent_commits)
    return replace(rules, folders=folders)


def scope_at_commit(rules: Scope, repository: Repository, commit: str, cache: Cache) -> Scope:
    key = digest(commit, rules.attributes, repository.graph_edits)
    if (folders := cache.get("folders", key, FolderVerdicts)) is None:
        tree = listing.commit_tree(repository, commit)
        folders = scope_of_tree(rules, repository, commit, tree, cache).folders
        cache.put("folders", key, folders)
    return replace(rules, folders=folders)


def other_languages(paths: Iterable[str], scope: Scope, ranked: int) -> list[str]:
    """A warning, if much of the product is in languages that are not read."""
    named = ((OTHER_LANGUAGE_OF_SUFFIX.get(path[path.rfind(".") :]), path) for path in paths)
    counts = Counter(name for name, path in named if name and not scope.exclusion(path))
    share = counts.total() / max(counts.total() + ranked, 1)
    if share < _MUCH_OF_A_PROJECT:
        return []
    commonest = ", ".join(f"{name} ({count:,})" for name, count in counts.most_common(3))
    return [f"{share:.0%} of the source files are in languages that are not read: {commonest}."]
