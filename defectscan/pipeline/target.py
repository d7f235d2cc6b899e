"""What is being scanned: where it is, its settings, and which of its files count."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from os import PathLike, fsencode
from pathlib import Path

from defectscan.cache import Cache
from defectscan.config import Find, chosen_settings, load_settings, on_disk
from defectscan.errors import ConfigError, RepositoryError
from defectscan.languages import language_of
from defectscan.pipeline.change import Change, patches_to, read_change
from defectscan.pipeline.selection import scope_at_commit, scope_of_tree
from defectscan.records.history import Patch
from defectscan.records.settings import Settings
from defectscan.records.tree import Tree, readable_path
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitMissingError
from defectscan.snapshot import listing
from defectscan.snapshot.committed import CommittedFiles
from defectscan.snapshot.git_files import GitFiles, read_git_files
from defectscan.snapshot.scope import Scope, glob_matcher, script_names
from defectscan.snapshot.scripts import has_shebang


@dataclass(frozen=True)
class Request:
    """What the caller asked for. `choices` are settings, by the names they have in the file."""

    path: str | PathLike[str]
    rev: str | None = None
    diff: str | None = None
    staged: bool = False
    choices: Mapping[str, object] = field(default_factory=dict)
    # False for a job that only measures: then a folder that git refuses is read as a plain one,
    # and a named file is read without the rest of its repository.
    needs_history: bool = True
    alongside: frozenset[Path] = frozenset()  # the roots of the repositories scanned with it


@dataclass(frozen=True)
class Target:
    root: Path
    repository: Repository | None
    why_no_history: str  # empty if there is a commit to read back from
    named: str  # the file or subfolder to report on, from the root; empty for all
    commit: str | None
    from_commit: bool  # the tree is that commit's, rather than the disk's or the index's
    staged: bool  # the tree is the index's
    settings: Settings
    chosen: Settings  # by the caller alone, without the settings file
    tree: Tree
    git_files: GitFiles
    scope: Scope
    cache: Cache
    change: Change | None = None

    @property
    def name(self) -> str:
        return readable_path(fsencode(self.root.name))

    @property
    def compared_with(self) -> str | None:
        """As a report gives it."""
        return "staged" if self.staged else self.change.base if self.change else None

    def need_repository(self, purpose: str) -> Repository:
        return _needed(self.repository, purpose, self.why_no_history)

    def covers(self, path: str) -> bool:
        return not self.named or f"{path}/".startswith(f"{self.named}/")

    def concerns(self, path: str) -> bool:
        """Whether a report has to account for the file."""
        return self.covers(path) and (self.change is None or path in self.change.new_paths)

    def warnings(self) -> list[str]:
        edited = self.change.edited_rules if self.change else ()
        return [
            *(
                f"The change edits {path}. It is judged by that file as it was before."
                for path in edited
            ),
            *self._unmatched_patterns(),
        ]

    def _unmatched_patterns(self) -> list[str]:
        """A pattern of the caller's that fits no file is likely a slip."""
        return [
            f"--{option} {pattern} matches no source file. Patterns count from {self.root}."
            for option in ("include", "exclude")
            for pattern in getattr(self.chosen, option)
            if not any(map(glob_matcher((pattern.removeprefix("!"),), option), self.tree.paths))
        ]

    def at(self, commit: str) -> "Target":
        """The same project as it was at a commit, under the same settings and scope."""
        tree = listing.commit_tree(self.need_repository("Reading a commit"), commit)
        return replace(self, commit=commit, from_commit=True, staged=False, tree=tree, change=None)

    def judged_by(self, commit: str) -> "Target":
        """The same target, under the git files and the scope of an earlier commit."""
        repository = self.need_repository("Reading a commit")
        git_files = read_git_files(repository, listing.commit_tree(repository, commit).git_files)
        rules = replace(self.scope, attributes=git_files.attributes)
        scope = scope_at_commit(rules, repository, commit, self.cache)
        return replace(self, git_files=git_files, scope=scope)

    def patches_since(self, base: str | None) -> tuple[Patch, ...]:
        """From a commit, or from nothing, to the tree, for the files that are ranked."""
        if self.change and self.change.base == base:
            found = self.change.patches
        else:
            commit = self.commit if self.from_commit else None
            found = patches_to(self.need_repository("A diff"), base, self.tree, commit, self.staged)
        kept = {file.path for file in self.tree.sources if file.kept}
        return tuple(patch for patch in found if patch.path in self.scope or patch.path in kept)


def locate(request: Request) -> Target:
    """A change is judged by its base's settings and git files, so that it cannot hide itself."""
    diff, rev = split_range(request.diff, request.rev)
    request = replace(request, diff=diff, rev=rev)
    place = _located(request.path, must_exist=request.rev is None)
    folder = next(each for each in (place, *place.parents) if each.is_dir())
    repository, why_no_history = _repository(folder, place, request.needs_history)
    root = repository.root if repository else folder
    named = _from_root(place, root)
    from_commit = request.rev is not None or bool(repository and repository.bare)
    if request.staged and (request.diff is not None or from_commit):
        raise ConfigError("--staged needs a working tree, and cannot go with --diff or --rev.")

    commit = repository.head() if repository and request.rev is None else None
    if request.rev is not None:
        commit = _needed(repository, "--rev", why_no_history).resolve(request.rev)
    if repository and not commit:
        why_no_history = "the repository has no commits yet"
    base = commit
    if request.diff is not None:
        repository = _needed(repository, "--diff", why_no_history)
        base = repository.merge_base(request.diff, commit or repository.resolve("HEAD"))

    if request.staged:
        tree = _index_tree(_needed(repository, "--staged", why_no_history))
    elif repository and from_commit:
        tree = _commit_tree(repository, commit, named)
    elif place.is_file() and not (repository and request.needs_history):
        tree = listing.single_file(root, named)
    else:
        tree = listing.working_tree(repository) if repository else listing.folder_tree(root)

    is_change = request.staged or request.diff is not None
    find: Find = on_disk
    if repository and base and (is_change or repository.bare):
        find = CommittedFiles(repository, base).find
    settings = load_settings(root, folder, request.choices, find)
    change = None
    if repository and is_change:
        end = commit if from_commit else None
        change, tree = read_change(repository, base, tree, end, request.staged)
    git_files = read_git_files(
        repository, change.base_git_files(tree) if change else tree.git_files
    )
    scope = Scope(
        settings.include, settings.exclude, git_files.attributes, scripts=script_names(tree)
    )
    cache = Cache.of(root, request.alongside) if settings.cache else Cache()
    if repository and repository.replacements:  # they change what git's ids stand for
        cache = cache.given(repository.replacements)
    if repository and change and change.base:
        # Deciding which folders are product code is slow, so --staged reuses the checkpoint's.
        checkpoint = change.recent_checkpoint if request.staged else None
        scope = scope_at_commit(scope, repository, checkpoint or change.base, cache)
    elif request.needs_history:
        scope = scope_of_tree(scope, repository, commit, tree, cache)
    scope = scope.naming(named, tree.paths)
    kept = change.ranked_at_base(repository, scope) if change and repository else set()
    return Target(
        root=root,
        repository=repository,
        why_no_history=why_no_history,
        named=named,
        commit=commit,
        from_commit=from_commit,
        staged=request.staged,
        settings=settings,
        chosen=chosen_settings(request.choices),
        tree=tree.keeping(kept if scope.exclusion(named) else {*kept, named}),
        git_files=git_files,
        scope=scope,
        cache=cache,
        change=change,
    )


def root_of(path: Path) -> Path:
    """The root that `locate` would find, without the work of listing the files."""
    place = _located(path, must_exist=True)
    folder = place if place.is_dir() else place.parent
    repository, _ = _repository(folder, place, needs_history=True)
    return repository.root if repository else folder


def split_range(revisions: str | None, rev: str | None) -> tuple[str | None, str | None]:
    """The two ends of `A..B` or `A...B`, where either defaults to HEAD. `A` alone ends at `rev`."""
    start, *end = re.split(r"\.{2,3}", revisions or "", maxsplit=1)
    if not end:
        return revisions, rev
    if end[0] and rev is not None:
        raise ConfigError(f"{revisions} says where it ends, so it cannot go with --rev.")
    return start or "HEAD", end[0] or rev or "HEAD"


def _needed(repository: Repository | None, purpose: str, why_not: str) -> Repository:
    if repository is None:
        raise RepositoryError(f"{purpose} needs a git repository, but {why_not}.")
    return repository


def _index_tree(repository: Repository) -> Tree:
    tree = listing.index_tree(repository)
    if tree.conflicts:
        path = tree.conflicts[0]
        raise RepositoryError(f"{path} has merge conflicts. Resolve and stage it first.")
    return tree


def _commit_tree(repository: Repository, commit: str | None, named: str) -> Tree:
    tree = listing.commit_tree(repository, commit) if commit else Tree(())
    if named and not any(f"{path}/".startswith(f"{named}/") for path in tree.paths):
        raise RepositoryError(f"that commit has no source at {named}. Check --rev.")
    return tree


def _located(path: str | PathLike[str], *, must_exist: bool) -> Path:
    try:
        place = Path(path).resolve(strict=must_exist)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "a loop of symbolic links"
        raise RepositoryError(f"cannot open {path}: {cause}. Check the path.") from error
    if (
        place.exists()
        and not place.is_dir()
        and not (language_of(place.name) or has_shebang(place))
    ):
        raise RepositoryError(f"{path} is not a folder, nor a C, C++ or Python file.")
    return place


def _repository(folder: Path, place: Path, needs_history: bool) -> tuple[Repository | None, str]:
    try:
        repository = Repository.around(folder)
    except RepositoryError as error:
        if needs_history and not isinstance(error, GitMissingError):
            raise
        return None, str(error)
    if repository is None:
        return None, "this folder is not in a git repository"
    if place != repository.root and repository.ignores(place.relative_to(repository.root)):
        return None, "git ignores this path"
    return repository, ""


def _from_root(place: Path, root: Path) -> str:
    return "" if place == root else readable_path(fsencode(place.relative_to(root).as_posix()))
