"""The commit graph, and what commits say of themselves."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from defectscan.records.dates import DAY, WEEK
from defectscan.records.history import CommitNode, CommitPaths
from defectscan.records.tree import readable_path
from defectscan.repository.process import Git, GitFailedError

_RECENT = 90 * DAY


class Checkpoint(NamedTuple):
    commit: str
    is_recent: bool  # so that its model of functions may stand for today's


def walk(git: Git, *revisions: str) -> Iterator[CommitNode]:
    """Commits from the newest backward, as far as the caller cares to read."""
    return map(_node, git.lines("rev-list", "--timestamp", "--parents", *revisions, "--"))


def nodes(git: Git, names: Sequence[str]) -> list[CommitNode]:
    """The commits whose ids start with those digits. A name that fits none is passed over."""
    requests = "".join(f"{name}^{{commit}}\n" for name in names).encode()
    replies = git.run("cat-file", "--batch-check=%(objectname)", stdin=requests).splitlines()
    ids = b"".join(reply + b"\n" for reply in replies if b" " not in reply)
    command = ("rev-list", "--timestamp", "--parents", "--no-walk", "--stdin")
    return list(map(_node, git.run(*command, stdin=ids).splitlines())) if ids else []


def _node(line: bytes) -> CommitNode:
    time, commit, *parents = line.decode().split()
    return CommitNode(commit, tuple(parents), int(time))


def last_tag_before(git: Git, commit: str) -> str | None:
    return git.ask("describe", "--tags", "--abbrev=0", f"{commit}^")


def checkpoint_before(git: Git, head: str) -> Checkpoint | None:
    """The main line's last commit before the week of `head` began."""
    mainline = walk(git, "--first-parent", head)
    now = next(mainline).time
    earlier = next((node for node in mainline if node.time < now - now % WEEK), None)
    return Checkpoint(earlier.id, now - earlier.time <= _RECENT) if earlier else None


def recent_commits(git: Git, commit: str, count: int) -> list[CommitPaths]:
    """The newest that are not merges. A clone that lacks their trees gives none."""
    listing = ("diff-tree", "--stdin", "--root", "-r", "-z", "--name-only", "--format=%x00%x00%s")
    try:
        commits = git.run("rev-list", "--no-merges", f"--max-count={count}", commit, "--")
        output = readable_path(git.run(*listing, "--encoding=UTF-8", stdin=commits))
    except GitFailedError:
        return []
    entries = (entry.partition("\0\n") for entry in output.split("\0\0"))
    return [CommitPaths(subject, paths.split("\0")) for subject, _, paths in entries if paths]


def mentions(git: Git, commit: str, phrases: Sequence[str], since: int) -> bool:
    """Whether the message of the commit, or of an ancestor, holds any of the phrases."""
    search = ("--fixed-strings", "--regexp-ignore-case", *(f"--grep={each}" for each in phrases))
    return bool(git.run("rev-list", "-1", f"--max-age={since}", *search, commit, "--"))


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
