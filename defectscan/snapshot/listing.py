"""The source files of a commit, the index, a working tree or a plain folder."""

import os
import stat
from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from msgspec.structs import replace

from defectscan.languages import language_of
from defectscan.records.source import Skip
from defectscan.records.tree import Tree, TreeFile, readable_path
from defectscan.repository.checkout import SUBMODULE_MODE, SYMLINK_MODE, ListedPath, Repository
from defectscan.snapshot.conventions import LICENCE_FILE
from defectscan.snapshot.scripts import possible_scripts, scripts_among

ATTRIBUTES_FILE = ".gitattributes"
IGNORED_REVISIONS_FILE = ".git-blame-ignore-revs"
MAILMAP_FILE = ".mailmap"
GIT_FILES = (ATTRIBUTES_FILE, IGNORED_REVISIONS_FILE, MAILMAP_FILE)
_LINK = "a symbolic link, which is not followed"
_NEVER_ENTERED = (b".git", b".hg", b".svn")


def commit_tree(repository: Repository, commit: str) -> Tree:
    return _tree(repository.paths_in_commit(commit), None, repository)


def index_tree(repository: Repository) -> Tree:
    return _tree(repository.paths_in_index(untracked=False), None, repository)


def working_tree(repository: Repository) -> Tree:
    """Tracked files, and untracked ones that are not ignored."""
    listed = list(repository.paths_in_index(untracked=True))
    untracked = tuple(readable_path(item.path) for item in listed if not item.mode)
    return replace(_tree(listed, repository.root, repository), untracked=untracked)


def single_file(root: Path, path: str) -> Tree:
    return _tree([ListedPath(os.fsencode(path))], root)


def folder_tree(root: Path) -> Tree:
    """A folder outside git. Its .gitignore files hold all the same."""
    unreadable: list[OSError] = []
    tree = _tree(list(_walk(os.fsencode(root), unreadable)), root)
    skips = [
        Skip(f"{readable_path(os.path.relpath(error.filename, bytes(root)))}/", str(error.strerror))
        for error in unreadable
    ]
    return replace(tree, skipped=(*tree.skipped, *skips))


def _walk(root: bytes, unreadable: list[OSError]) -> Iterator[ListedPath]:
    from defectscan.snapshot.patterns import FolderRules

    rules = FolderRules()
    for folder, subfolders, files in os.walk(root, onerror=unreadable.append):
        prefix = (folder[len(root) :].replace(os.sep.encode(), b"/") + b"/").lstrip(b"/")
        if b"pyvenv.cfg" in files and prefix:  # a virtual environment
            subfolders.clear()
            continue
        ignore_file = Path(os.fsdecode(folder), ".gitignore")
        if b".gitignore" in files and os.access(ignore_file, os.R_OK) and ignore_file.is_file():
            rules.add(readable_path(prefix), readable_path(ignore_file.read_bytes()).splitlines())
        subfolders[:] = [
            name
            for name in subfolders
            if name not in _NEVER_ENTERED and not rules.match(readable_path(prefix + name + b"/"))
        ]
        paths = (prefix + name for name in files)
        yield from (ListedPath(path) for path in paths if not rules.match(readable_path(path)))


def _tree(
    listing: Iterable[ListedPath], root: Path | None, repository: Repository | None = None
) -> Tree:
    """With a root, contents come from the disk wherever the checkout holds them."""
    files: dict[str, TreeFile | Skip | None] = {}
    submodules, conflicts, licences, others = [], set(), [], []
    disk = _Disk(root) if root else None
    listing = list(listing)

    def locate(listed: ListedPath) -> TreeFile | Skip | None:
        path = readable_path(listed.path)
        return disk.find(path, listed) if disk else _stored(path, listed)

    possible = [f for f in map(locate, possible_scripts(listing)) if isinstance(f, TreeFile)]
    source_paths = set(scripts_among(possible, repository))
    for listed in listing:
        path = readable_path(listed.path)
        if listed.mode == SUBMODULE_MODE or path.endswith("/"):
            submodules.append(path.rstrip("/"))
            continue
        if language_of(path):
            source_paths.add(path)
        if path in source_paths or path.endswith(GIT_FILES):
            if listed.conflicted:
                conflicts.add(path)
            files[path] = locate(listed)
        elif LICENCE_FILE.fullmatch(path.rpartition("/")[2]):
            licences.append(locate(listed))
        else:
            others.append(path)
    found = [file for _, file in sorted(files.items()) if file]
    readable = [file for file in found if isinstance(file, TreeFile)]
    return Tree(
        sources=tuple(file for file in readable if file.path in source_paths),
        git_files=tuple(file for file in readable if file.path not in source_paths),
        licences=tuple(file for file in licences if isinstance(file, TreeFile)),
        others=tuple(others),
        unsuffixed=tuple(file for file in possible if file.path not in source_paths),
        skipped=tuple(f for f in found if isinstance(f, Skip) and f.path in source_paths),
        conflicts=tuple(sorted(conflicts)),
        submodules=tuple(submodules),
    )


def _stored(path: str, listed: ListedPath) -> TreeFile | Skip:
    return Skip(path, _LINK) if listed.mode == SYMLINK_MODE else TreeFile(path, listed.blob)


class _Disk:
    def __init__(self, root: Path) -> None:
        self._root = os.fsencode(root).rstrip(b"/") + b"/"
        self._is_real = cache(lambda folder: os.path.realpath(folder) == os.path.normpath(folder))

    def find(self, path: str, listed: ListedPath) -> TreeFile | Skip | None:
        location = self._root + listed.path
        try:
            mode = os.lstat(location).st_mode
        except (FileNotFoundError, NotADirectoryError):
            return _stored(path, listed) if listed.sparse else None
        except OSError as error:
            return Skip(path, str(error.strerror))
        if stat.S_ISLNK(mode) or not self._is_real(location[: location.rindex(b"/") + 1]):
            return Skip(path, _LINK)
        if not stat.S_ISREG(mode):
            return Skip(path, "not a regular file")
        return TreeFile(path, location=location)
