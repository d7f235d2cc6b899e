"""Git's diffs, streamed one file at a time."""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from io import BytesIO
from typing import IO, TypeVar

from defectscan.records.history import Patch
from defectscan.records.tree import readable_path
from defectscan.repository.process import Git, GitFailedError

Summary = TypeVar("Summary")

# Every choice that a setting or an attribute could otherwise make.
_DIFF_OPTIONS = (
    *("-r", "-p", "--inter-hunk-context=0", "--full-index", "--text", "--no-color"),
    *("-M", "-l1000", "--diff-algorithm=myers", "--indent-heuristic", "--ignore-submodules"),
    *("--no-ext-diff", "--no-textconv", "--src-prefix=a/", "--dst-prefix=b/"),
)
# diff-tree echoes input that names no commit, and no line of a diff starts like this.
_END_OF_COMMIT = b"!\n"
_SECTION_START = re.compile(rb"\n(?=diff --git |!\n)")
_HEADER_FIELD = re.compile(rb"^(---|\+\+\+|rename from|rename to|index) (.*?)\t?$", re.MULTILINE)
_LINK = re.compile(rb"^(?:index \S+|\w+ file mode) 120000$", re.MULTILINE)
_READ_SIZE = 2**18
_FAILURES_TO_GIVE_UP = 8


def summarise_commits(
    git: Git,
    commits: Sequence[str],
    pathspec: Sequence[str],
    summarise: Callable[[Patch], Summary | None],
    context_lines: int = 0,
) -> list[list[Summary] | None]:
    """Each commit's patches in short form. None stands for a commit whose objects are missing."""
    done: list[list[Summary] | None] = []
    failures_in_a_row = 0
    while len(done) < len(commits) and failures_in_a_row < _FAILURES_TO_GIVE_UP:
        requests = b"".join(f"{name}\n".encode() + _END_OF_COMMIT for name in commits[len(done) :])
        command = ("diff-tree", "--stdin", "--root", "--no-commit-id", *_options(context_lines))
        with (
            suppress(GitFailedError),  # git stops at the first object that it cannot read
            git.stream(*command, "--", *pathspec, stdin=requests) as output,
        ):
            summaries: list[Summary] = []
            for section in _sections(output):
                if section == _END_OF_COMMIT:
                    done.append(summaries)
                    failures_in_a_row *= not summaries
                    summaries = []
                elif (patch := _parsed(section)) and (summary := summarise(patch)):
                    summaries.append(summary)
        if len(done) < len(commits):
            done.append(None)
            failures_in_a_row += 1
    return done + [None] * (len(commits) - len(done))


def changed_paths(git: Git, commits: Sequence[str]) -> set[str]:
    """Every path that the commits touch. This reads no file, so it costs little."""
    command = ("diff-tree", "--stdin", "--root", "--no-commit-id", "-r", "-z", "--name-only")
    listing = git.run(*command, stdin="".join(f"{commit}\n" for commit in commits).encode())
    return set(map(readable_path, set(listing.split(b"\0")[:-1])))


def between_commits(git: Git, old: str, new: str, pathspec: Sequence[str]) -> list[Patch]:
    return _patches(git.run("diff-tree", *_options(), old, new, "--", *pathspec))


def uncommitted(
    git: Git, base: str | None, pathspec: Sequence[str], *, staged: bool
) -> list[Patch]:
    """From a commit, or from nothing, to the index or to the tracked files on disk."""
    base = base or git.run("hash-object", "-t", "tree", "--stdin").decode().strip()
    git, side = (git, ["--cached"]) if staged else (_without_filters(git), [])
    return _patches(git.run("diff-index", *side, *_options(), base, "--", *pathspec))


def _options(context_lines: int = 0) -> tuple[str, ...]:
    return (*_DIFF_OPTIONS, f"-U{context_lines}")


def _without_filters(git: Git) -> Git:
    """Git passes files on disk through whatever programs the repository's settings name."""
    keys = git.ask("config", "-z", "--name-only", "--get-regexp", r"^filter\.") or ""
    drivers = sorted({key.rpartition(".")[0] for key in keys.split("\0") if key})
    blanked = [f"{driver}.{key}" for driver in drivers for key in ("clean", "process", "required")]
    return replace(git, blanked=tuple(blanked))


def _patches(diff: bytes) -> list[Patch]:
    return [patch for section in _sections(BytesIO(diff)) if (patch := _parsed(section))]


def _sections(output: IO[bytes]) -> Iterator[bytes]:
    """Each file's diff and each end-of-commit mark, holding no more than one file's at a time."""
    unfinished: list[bytes] = []
    while block := output.read(_READ_SIZE) + output.readline():
        first, *others = _SECTION_START.split(b"\n" + block)
        unfinished.append(first[1:])
        if others:
            if first:
                unfinished.append(b"\n")
            if section := b"".join(unfinished):
                yield section
            yield from (section + b"\n" for section in others[:-1])
            unfinished = [others[-1]]
    if section := b"".join(unfinished):
        yield section


def _parsed(section: bytes) -> Patch | None:
    """None for a change of mode, or to an empty file. A symbolic link has no hunks."""
    header, marker, hunks = section.partition(b"\n@@ ")
    fields = dict(_HEADER_FIELD.findall(header))
    if b"rename from" in fields:
        old, new = _path(fields[b"rename from"]), _path(fields[b"rename to"])
    elif b"+++" in fields:
        old, new = _path(fields[b"---"], b"a/"), _path(fields[b"+++"], b"b/")
    else:
        return None
    if b"120000" in header and _LINK.search(header):
        return Patch(None, new, "", "", b"") if new else None
    old_blob, _, new_blob = fields.get(b"index", b"").partition(b" ")[0].decode().partition("..")
    return Patch(old, new, old_blob, new_blob, marker + hunks)


def _path(spelled: bytes, prefix: bytes = b"") -> str | None:
    if spelled == b"/dev/null":
        return None
    if spelled.startswith(b'"'):
        spelled = codecs.escape_decode(spelled[1:-1])[0]
    return readable_path(spelled.removeprefix(prefix))
