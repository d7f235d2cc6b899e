"""What is being scanned: where it is, its settings, and which of its files count."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from os import PathLike, fsencode
from pathlib import Path

from defectscan import languages
from defectscan.cache import Cache
from defectscan.config import chosen_settings, load_settings
from defectscan.errors import RepositoryError, UnreadableSourceError
from defectscan.languages import language_of
from defectscan.records.settings import Settings
from defectscan.records.tree import Snapshot, Tree, readable_path
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitMissingError
from defectscan.snapshot import listing
from defectscan.snapshot.contents import content_reader
from defectscan.snapshot.measuring import Measurer
from defectscan.snapshot.scope import Scope, glob_matcher
from defectscan.workers import Workers

Progress = Callable[[str], None]


@dataclass(frozen=True)
class Request:
    """What the caller asked for. `choices` are settings, by the names they have in the file."""

    path: str | PathLike[str]
    rev: str | None = None
    choices: Mapping[str, object] | None = None
    progress: Progress = lambda status: None


@dataclass(frozen=True)
class Project:
    root: Path
    repository: Repository | None
    why_no_history: str  # empty if there is a commit to read back from
    named: str  # the file or subfolder to report on, from the root; empty for all
    commit: str | None
    from_commit: bool  # files come from that commit rather than from the disk
    settings: Settings
    chosen: Settings  # by the caller alone, without the settings file
    cache: Cache
    workers: Workers
    progress: Progress

    @property
    def name(self) -> str:
        return readable_path(fsencode(self.root.name))

    def need_repository(self, purpose: str) -> Repository:
        if self.repository is None:
            raise RepositoryError(f"{purpose} needs a git repository, but {self.why_no_history}.")
        return self.repository

    def covers(self, path: str) -> bool:
        return not self.named or f"{path}/".startswith(f"{self.named}/")

    def tree(self, *, named_only: bool = False) -> Tree:
        """Beside a named file, the rest of a repository still counts; that of a folder does not."""
        if self.repository and self.from_commit:
            tree = listing.commit_tree(self.repository, self.commit) if self.commit else Tree(())
            named = tree.only(self.covers)
            if self.named and not (named.sources or named.skipped):
                raise RepositoryError(f"that commit has no source at {self.named}. Check --rev.")
            return tree
        if (named_only or not self.repository) and (self.root / self.named).is_file():
            return listing.single_file(self.root, self.named)
        if self.repository is None:
            return listing.folder_tree(self.root)
        return listing.working_tree(self.repository)

    def git_files(self, tree: Tree, name: str) -> list[tuple[str, str]]:
        """The folder and the text of each of git's own files with that name."""
        found = []
        with content_reader(self.repository) as read:
            for file in tree.git_files:
                if file.path.rpartition("/")[2] == name:
                    with suppress(UnreadableSourceError):
                        found.append((file.path.removesuffix(name), readable_path(read(file))))
        return found

    def scope(self, tree: Tree) -> Scope:
        attributes = self.git_files(tree, listing.ATTRIBUTES_FILE)
        relevant = tuple((folder, text) for folder, text in attributes if "linguist-" in text)
        return Scope(self.settings.include, self.settings.exclude, relevant).naming(self.named)

    def idle_patterns(self, paths: Sequence[str]) -> list[str]:
        """A warning for each pattern of the caller's that fits no file, and so is likely a slip."""
        return [
            f"--{option} {pattern} matches no source file. Patterns count from {self.root}."
            for option in ("include", "exclude")
            for pattern in getattr(self.chosen, option)
            if not any(map(glob_matcher((pattern.removeprefix("!"),), option), paths))
        ]

    def measure(self, trees: Sequence[Tree], scope: Scope) -> Iterator[Snapshot]:
        extract = partial(languages.extract, self.settings.extractor)
        kind = f"source {languages.identity(self.settings.extractor)}"
        measurer = Measurer(self.repository, extract, kind, self.cache, self.workers)
        return measurer.measure([measurer.identified(tree, scope) for tree in trees], scope)


@contextmanager
def open_project(request: Request, needs_history: bool = True) -> Iterator[Project]:
    """Unless it `needs_history`, a folder that git refuses is read as a plain one."""
    target = _located(request.path, must_exist=request.rev is None)
    folder = next(place for place in (target, *target.parents) if place.is_dir())
    repository, why_no_history = _repository(folder, target, needs_history)
    root = repository.root if repository else folder
    choices = request.choices or {}
    settings = load_settings(root, folder, choices)
    if request.rev is not None and repository is None:
        raise RepositoryError(f"--rev needs a git repository, but {why_no_history}.")
    commit = None
    if repository:
        commit = repository.head() if request.rev is None else repository.resolve(request.rev)
        why_no_history = "" if commit else "the repository has no commits yet"
    with Workers(settings.jobs) as workers:
        yield Project(
            root=root,
            repository=repository,
            why_no_history=why_no_history,
            named=_from_root(target, root),
            commit=commit,
            from_commit=request.rev is not None or bool(repository and repository.bare),
            settings=settings,
            chosen=chosen_settings(choices),
            cache=Cache.of(root) if settings.cache else Cache(),
            workers=workers,
            progress=request.progress,
        )


def _located(path: str | PathLike[str], *, must_exist: bool) -> Path:
    try:
        target = Path(path).resolve(strict=must_exist)
    except (OSError, RuntimeError) as error:
        cause = getattr(error, "strerror", None) or "a loop of symbolic links"
        raise RepositoryError(f"cannot open {path}: {cause}. Check the path.") from error
    if target.exists() and not target.is_dir() and not language_of(target.name):
        raise RepositoryError(f"{path} is not a folder, nor a C, C++ or Python file.")
    return target


def _repository(folder: Path, target: Path, needs_history: bool) -> tuple[Repository | None, str]:
    try:
        repository = Repository.around(folder)
    except RepositoryError as error:
        if needs_history and not isinstance(error, GitMissingError):
            raise
        return None, str(error)
    if repository is None:
        return None, "this folder is not in a git repository"
    if target != repository.root and repository.ignores(target.relative_to(repository.root)):
        return None, "git ignores this path"
    return repository, ""


def _from_root(target: Path, root: Path) -> str:
    return "" if target == root else readable_path(fsencode(target.relative_to(root).as_posix()))
