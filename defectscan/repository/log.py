"""The commit graph, and what commits say of themselves."""

import os
from collections.abc import Iterator, Sequence

from defectscan.records.history import CommitNode
from defectscan.repository.process import Git


def walk(git: Git, *revisions: str) -> Iterator[CommitNode]:
    """Commits from the newest backward, as far as the caller cares to read."""
    for line in git.lines("rev-list", "--timestamp", "--parents", *revisions, "--"):
        time, commit, *parents = line.decode().split()
        yield CommitNode(commit, tuple(parents), int(time))


def graph_edits(git: Git) -> list[bytes]:
    """What gives commits other parents than their own: shallowness, grafts and replacements."""
    files = ("--git-path", "shallow", "--git-path", "info/grafts")
    shallow, grafts, *replacements = git.run(
        "rev-parse", *files, "--glob=refs/replace"
    ).splitlines()
    paths = (git.folder / os.fsdecode(name) for name in (shallow, grafts))
    return [*(path.read_bytes() if path.is_file() else b"" for path in paths), *replacements]


def roots(git: Git, commit: str) -> list[str]:
    return git.run("rev-list", "--max-parents=0", commit, "--").decode().split()


def authors_and_messages(git: Git, commits: Sequence[str]) -> list[tuple[str, str]]:
    if not commits:
        return []
    output = git.run(
        *("rev-list", "--no-walk=unsorted", "--stdin", "--encoding=UTF-8"),
        "--format=%x00%an <%ae>%x00%B%x00",
        stdin="".join(f"{commit}\n" for commit in commits).encode(),
    )
    fields = output.decode(errors="replace").split("\0")
    return list(zip(fields[1::3], fields[2::3], strict=True))
