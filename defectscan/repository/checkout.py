"""Finding a repository, naming its commits and listing its files."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from defectscan.errors import RepositoryError, UnreadableSourceError
from defectscan.records.source import MAX_SOURCE_BYTES, TOO_LARGE
from defectscan.records.tree import readable_path
from defectscan.repository.process import Git, GitFailedError, RunningGit

SUBMODULE_MODE = b"160000"
SYMLINK_MODE = b"120000"
MISSING = "its content is missing from this clone"


class ListedPath(NamedTuple):
    path: bytes
    mode: bytes = b""  # empty for an untracked file
    blob: str = ""
    sparse: bool = False  # left out of a sparse checkout
    conflicted: bool = False


@dataclass(frozen=True)
class Repository:
    git: Git
    bare: bool
    shallow: bool
    hash_name: str
    replacements: tuple[str, ...]  # the objects that `git replace` puts in the place of others

    @property
    def root(self) -> Path:
        return self.git.folder

    @property
    def graph_edits(self) -> list[bytes | str]:
        """What gives commits other parents than their own: shallowness, grafts and replacements."""
        return [self._state["shallow"], self._state["info/grafts"], *self.replacements]

    @property
    def being_merged(self) -> list[str]:
        """The commits that the next commit will merge."""
        return re.findall(r"(?m)^[0-9a-f]{40,64}$", readable_path(self._state["MERGE_HEAD"]))

    @cached_property
    def _state(self) -> dict[str, bytes]:
        """Some files of git's own folder. A missing one is empty."""
        names = ("shallow", "info/grafts", "MERGE_HEAD")
        places = self.git.run(
            "rev-parse", *(word for name in names for word in ("--git-path", name))
        )
        files = (self.root / os.fsdecode(place) for place in places.splitlines())
        return {
            name: file.read_bytes() if file.is_file() else b""
            for name, file in zip(names, files, strict=True)
        }

    @classmethod
    def around(cls, folder: Path) -> "Repository | None":
        """The repository that holds a folder, if any does."""
        questions = ("--is-inside-work-tree", "--is-shallow-repository", "--show-object-format")
        places = ("--show-cdup", "--absolute-git-dir")
        try:
            reply = Git(folder).run("rev-parse", "--glob=refs/replace", *questions, *places)
        except GitFailedError as error:
            if error.complaint.startswith("fatal: not a git repository (or any"):
                return None
            raise RepositoryError(f"git will not open {folder}:\n{error.complaint}") from error
        replacements, answers = re.split(r"(?m)^(?=true$|false$)", os.fsdecode(reply), maxsplit=1)
        inside, shallow, hash_name, rest = answers.removesuffix("\n").split("\n", 3)
        way_up, git_dir = rest.split("\n", 1) if inside == "true" else (".", rest)
        git = Git((folder / way_up).resolve(), _hooks_index(Path(git_dir)))
        return cls(git, inside != "true", shallow == "true", hash_name, tuple(replacements.split()))

    def head(self) -> str | None:
        """None until the first commit is made."""
        return self.git.ask("rev-parse", "--verify", "--quiet", "HEAD^{commit}")

    def resolve(self, revision: str) -> str:
        if commit := self._commit_named(revision):
            return commit
        cure = "`git fetch --unshallow` may bring it" if self.shallow else "Check it, or fetch it"
        raise RepositoryError(f"'{revision}' names no commit in {self.root}. {cure}.")

    def _commit_named(self, name: str) -> str | None:
        if name.startswith(("-", "^")) or "\0" in name:
            return None
        # In two steps, since a suffix would become part of a name such as `:/message`.
        found = self.git.ask("rev-parse", "--verify", "--quiet", name)
        return found and self.git.ask("rev-parse", "--verify", "--quiet", f"{found}^{{commit}}")

    def has_any(self, commits: list[str]) -> bool:
        return any(self.git.ask("cat-file", "-e", "--", commit) is not None for commit in commits)

    def merge_base(self, base: str, head: str) -> str:
        if commit := self.git.ask("merge-base", self.resolve(base), head):
            return commit
        cure = "Run `git fetch --unshallow`" if self.shallow else "Name a related branch"
        raise RepositoryError(f"'{base}' shares no history with the scanned commit. {cure}.")

    def ignores(self, path: Path) -> bool:
        return self.git.ask("check-ignore", "--quiet", "--", f"./{path}") is not None

    def tracks(self, path: str) -> bool:
        return bool(self.git.run("ls-files", "--", f":(literal){path}"))

    def remote(self) -> str | None:
        """The URL of `origin`, or else of the first remote."""
        listing = self.git.ask("config", "-z", "--get-regexp", r"^remote\..*\.url$") or ""
        urls = dict(row.split("\n", 1) for row in listing.split("\0") if "\n" in row)
        return urls.get("remote.origin.url") or next(iter(urls.values()), None)

    def paths_in_commit(self, commit: str, *only: str) -> Iterator[ListedPath]:
        pathspec = (f":(literal){path}" for path in only)
        for row in self.git.run("ls-tree", "-r", "-z", commit, "--", *pathspec).split(b"\0")[:-1]:
            facts, path = row.split(b"\t", 1)
            mode, _, blob = facts.split()
            yield ListedPath(path, mode, blob.decode())

    def paths_in_index(self, *, untracked: bool) -> Iterator[ListedPath]:
        """A conflicted path comes once for each side."""
        others = ("--others", "--exclude-standard") if untracked else ()
        for row in self.git.run("ls-files", "-z", "-t", "--stage", *others).split(b"\0")[:-1]:
            if row.startswith(b"?"):
                yield ListedPath(row[2:])
            else:
                facts, path = row.split(b"\t", 1)
                tag, mode, blob, stage = facts.split()
                yield ListedPath(path, mode, blob.decode(), tag == b"S", stage != b"0")

    @contextmanager
    def blob_reader(self) -> Iterator[Callable[[str], bytes]]:
        """A function from a blob's id to its content. Git starts at the first call."""
        reader = _BlobReader(self.git)
        try:
            yield reader.read
        finally:
            reader.close()


def is_git_folder(folder: Path) -> bool:
    """A `.git` folder, or a bare repository."""
    return os.path.isfile(folder / "HEAD") and os.path.isdir(folder / "refs")  # noqa: PTH112, PTH113


class _BlobReader:
    def __init__(self, git: Git) -> None:
        self._git = git
        self._running = ExitStack()
        self._cat_file: RunningGit | None = None

    def read(self, blob: str) -> bytes:
        git = self._cat_file or self._running.enter_context(self._git.start("cat-file", "--batch"))
        self._cat_file = git
        with suppress(OSError):  # git has ended, which its reply will show
            git.requests.write(f"{blob}\n".encode())
            git.requests.flush()
        header = git.replies.readline().split()
        if header[1:] == [b"missing"]:
            raise UnreadableSourceError(MISSING)
        if len(header) == 3:
            if int(header[2]) > MAX_SOURCE_BYTES:
                self.close()  # rather than read it all
                raise UnreadableSourceError(TOO_LARGE)
            content = git.replies.read(int(header[2]))
            if git.replies.read(1):
                return content
        with suppress(GitFailedError):  # it gives up on an object that it may not fetch
            git.finish()
        self.close()
        raise UnreadableSourceError(MISSING)

    def close(self) -> None:
        self._running.close()
        self._cat_file = None


def _hooks_index(git_dir: Path) -> tuple[tuple[str, str], ...]:
    """Under `git commit -a`, what is being committed is in an index that only a variable names."""
    index = Path(os.environ.get("GIT_INDEX_FILE", "")).resolve()
    ours = index.is_file() and index.parent == git_dir.resolve()
    return (("GIT_INDEX_FILE", str(index)),) if ours else ()
