"""Starts git so that no setting changes its output, runs another program or uses the network."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from subprocess import PIPE, Popen
from typing import IO, cast

from defectscan.errors import DefectscanError, RepositoryError

OLDEST_GIT = "2.31"  # the first with --config-env, which every command is given

# Git sets some of these for hooks, where they describe a repository that may not be ours.
_NOT_INHERITED = frozenset(
    f"GIT_{name}"
    for name in (
        *("DIR", "WORK_TREE", "COMMON_DIR", "INDEX_FILE", "PREFIX", "NAMESPACE", "SHALLOW_FILE"),
        *("OBJECT_DIRECTORY", "ALTERNATE_OBJECT_DIRECTORIES", "DIFF_OPTS", "EXTERNAL_DIFF"),
        *("LITERAL_PATHSPECS", "GLOB_PATHSPECS", "NOGLOB_PATHSPECS", "ICASE_PATHSPECS"),
        *("NO_REPLACE_OBJECTS", "REPLACE_REF_BASE"),
    )
)
_ENVIRONMENT = {
    "LC_ALL": "C",
    "DEFECTSCAN_BLANK": "",
    "MALLOC_TOP_PAD_": str(2**24),  # or glibc hands pages back and forth for every blob
    "GIT_OPTIONAL_LOCKS": "0",
    "GIT_NO_LAZY_FETCH": "1",
    "GIT_ALLOW_PROTOCOL": "none",  # stops lazy fetches in gits that lack the line above
}
_MONITOR = "core.fsmonitor"
_SETTINGS = {
    "core.hooksPath": os.devnull,
    "core.quotePath": "false",
    "core.useReplaceRefs": "true",
    # Git may refuse a bare repository lest its settings run a program, which here they cannot.
    "safe.bareRepository": "all",
    "core.deltaBaseCacheLimit": "96m",  # git's default, whatever the repository's settings say
    # By default each git maps whole packs, for no gain in speed here.
    "core.packedGitWindowSize": "4m",
    "core.packedGitLimit": "32m",
}
_SIGPIPE = 13
_EXHAUSTION = re.compile(r"(?i)out of memory|cannot allocate memory|too many open files")
_AFTER_A_KILL = "If the machine is short of memory, try again with --jobs 1."


class GitMissingError(RepositoryError):
    """There is no git program to run."""


class GitFailedError(RepositoryError):
    """Git could not do what was asked in this repository."""

    def __init__(self, complaint: str) -> None:
        super().__init__(complaint)
        self.complaint = complaint

    def __str__(self) -> str:
        return f"git failed: {self.complaint}\n`git fsck` tells whether the repository is whole."


class GitKilledError(DefectscanError):
    """Git was stopped by the machine. It says nothing of the repository, so no scan may go on."""


@dataclass(frozen=True)
class Git:
    folder: Path
    variables: tuple[tuple[str, str], ...] = ()
    blanked: tuple[str, ...] = ()  # settings to switch off

    def run(self, *arguments: str, stdin: bytes = b"") -> bytes:
        with self._process(arguments) as process:
            output, complaint = process.communicate(stdin)
        _check_status(arguments[0], process.returncode, complaint)
        return output

    def ask(self, *arguments: str) -> str | None:
        """The answer to a question that git may not be able to answer."""
        try:
            return self.run(*arguments).decode(errors="replace").strip()
        except GitFailedError:
            return None

    def lines(self, *arguments: str) -> Iterator[bytes]:
        """Git's whole lines, for as long as the caller reads them."""
        with self.stream(*arguments) as output:
            yield from (line for line in output if line.endswith(b"\n"))

    @contextmanager
    def stream(self, *arguments: str, stdin: bytes = b"") -> Iterator[IO[bytes]]:
        """Git's output as it comes. If a failure cut it short, leaving the block raises that."""
        with self.start(*arguments) as git:

            def feed() -> None:
                with suppress(OSError, ValueError), git.requests:
                    git.requests.write(stdin)

            threading.Thread(target=feed, daemon=True).start()
            try:
                yield git.replies
            except Exception:  # the caller may have failed on half a line
                git.finish()
                raise
            git.finish()

    @contextmanager
    def start(self, *arguments: str) -> Iterator["RunningGit"]:
        with self._process(arguments) as process:
            yield RunningGit(arguments[0], process)

    @contextmanager
    def _process(self, arguments: tuple[str, ...]) -> Iterator["Popen[bytes]"]:
        settings = [word for item in _SETTINGS.items() for word in ("-c", "=".join(item))]
        # Unlike -c, this form allows `=` in a setting's name.
        settings += [f"--config-env={key}=DEFECTSCAN_BLANK" for key in (_MONITOR, *self.blanked)]
        inherited = {key: value for key, value in os.environ.items() if key not in _NOT_INHERITED}
        process = _spawn(
            ["-C", str(self.folder), *settings, *arguments],
            inherited | _ENVIRONMENT | dict(self.variables),
        )
        try:
            yield process
        finally:
            process.kill()
            with suppress(OSError), process:  # closes the pipes, and waits
                pass


class RunningGit:
    """A git that answers requests as they come."""

    def __init__(self, command: str, process: "Popen[bytes]") -> None:
        self._command, self._process = command, process
        self.requests = cast("IO[bytes]", process.stdin)
        self.replies = cast("IO[bytes]", process.stdout)
        self._complaint = b""
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()

    def _listen(self) -> None:
        """Git would stall if its warnings filled the pipe."""
        with suppress(OSError, ValueError):
            self._complaint = cast("IO[bytes]", self._process.stderr).read()

    def finish(self) -> None:
        """If git's output has ended, raise the failure that ended it."""
        if not self.replies.read(1):
            self._listener.join()
            _check_status(self._command, self._process.wait(), self._complaint)


def _spawn(arguments: list[str], environment: dict[str, str]) -> "Popen[bytes]":
    try:
        start: Callable[..., Popen[bytes]] = Popen
        if os.name == "nt":  # there Popen would prefer a git.exe that lies in the scanned folder
            from git.cmd import safer_popen

            start = safer_popen
        return start(["git", *arguments], stdin=PIPE, stdout=PIPE, stderr=PIPE, env=environment)
    except (ImportError, OSError) as error:  # GitPython runs `git version` as it is imported
        if shutil.which("git") is None:
            raise GitMissingError("git is not installed, or is not on the PATH") from error
        raise GitKilledError(f"git was killed, or could not start: {error}") from error


def _check_status(command: str, status: int, stderr: bytes) -> None:
    if status == 0:
        return
    complaint = stderr.decode(errors="replace").strip()
    if complaint.startswith("unknown option: --config-env"):
        raise RepositoryError(f"this git is too old. Install git {OLDEST_GIT} or later.")
    # A shell script that wraps git gives 128 plus the signal. 129 and 255 are git's own.
    signal = status - 128 if 129 < status < 255 else -status
    # In a partial clone, a git that is refused a fetch complains and may then die of SIGPIPE.
    if signal > 0 and not (signal == _SIGPIPE and complaint):
        raise GitKilledError(f"`git {command}` was killed by signal {signal}. {_AFTER_A_KILL}")
    if _EXHAUSTION.search(complaint):
        raise GitKilledError(f"`git {command}` was stopped: {complaint}\n{_AFTER_A_KILL}")
    raise GitFailedError(complaint)
