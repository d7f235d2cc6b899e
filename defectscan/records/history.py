"""What git's history says about commits and the functions that they touched."""

import re
from collections import Counter
from collections.abc import Sequence

from msgspec import Struct

from defectscan.records.labels import MessageVerdict

_BLANK_LINE = re.compile(r"\n[ \t\r]*+\n")


class Commit(Struct, frozen=True, gc=False, array_like=True):
    id: str
    parents: tuple[str, ...]
    time: int  # committed, in seconds since the epoch
    author: str
    message: str
    by_message: MessageVerdict
    # How many scanned files it changed; none for a merge.
    files: int = 0
    # Whether it changed more than comments and layout in any of them.
    changes_code: bool = False
    # How many functions' code it changed.
    functions: int = 0
    # Equal for commits that make the same edits, such as cherry-picks. Empty without edits.
    patch_id: str = ""
    coauthors: tuple[str, ...] = ()
    # With either of these commit ids, its edits count as no change.
    repeats: str = ""  # made the same edits on another branch, and landed first
    discarded_by: str = ""  # a merge that took none of its edits

    @property
    def subject(self) -> str:
        return split_message(self.message)[0]


def split_message(message: str) -> tuple[str, str]:
    """The subject and the body. As in git, the subject is the first paragraph, on one line."""
    subject, *body = _BLANK_LINE.split(message.strip(), maxsplit=1)
    return " ".join(line.strip() for line in subject.split("\n")), "".join(body)


class CommitNode(Struct, frozen=True, gc=False):
    """A commit's place in the graph."""

    id: str
    parents: tuple[str, ...]
    time: int


class CommitPaths(Struct, frozen=True, array_like=True):
    subject: str
    paths: list[str]  # all that it changed


class FileSides(Struct, frozen=True, gc=False, array_like=True):
    """A file before and after a change. A path is None on the side where it does not exist."""

    old_path: str | None
    new_path: str | None

    @property
    def path(self) -> str:
        return self.new_path or self.old_path or ""


class Patch(FileSides, frozen=True):
    """Git's diff of one file."""

    old_blob: str  # both are empty for a rename that changes nothing
    new_blob: str
    text: bytes  # its hunks, without context lines


class Pause(Struct, frozen=True, array_like=True):
    """A long time without commits. It does not count toward the age of what came before."""

    start: int
    end: int


class EditShape(Struct, frozen=True, gc=False):
    """What is kept of one file's patch until its commit is judged."""

    added: int  # lines
    removed: int
    patch: Patch | None  # only a short one


class Timeline(Struct, frozen=True):
    """The commits of the history window, oldest first, in the order they reached the main line.

    So the ancestors of a main-line commit are exactly the commits before it.
    """

    commits: tuple[CommitNode, ...] = ()
    mainline: tuple[int, ...] = ()  # positions in `commits`
    pauses: tuple[Pause, ...] = ()
    warnings: tuple[str, ...] = ()

    @property
    def now(self) -> int:
        return self.commits[-1].time if self.commits else 0

    @property
    def span(self) -> int:
        return self.age(self.commits[self.mainline[0]].time) if self.commits else 0

    def age(self, time: int) -> int:
        return active_time(time, self.now, self.pauses)


def active_time(start: int, end: int, pauses: Sequence[Pause]) -> int:
    paused = sum(max(min(pause.end, end) - max(pause.start, start), 0) for pause in pauses)
    return end - start - paused


class Touch(Struct, frozen=True, gc=False, array_like=True):
    """A change to one function's code."""

    key: str  # its qualified name and overload: after the change, unless it died
    added: int
    removed: int
    line: int  # the first changed line, after the change
    last_line: int = 0


class FileChange(FileSides, frozen=True):
    """What one commit did to one file's functions."""

    lines: int = 0  # added and removed, leaving out changes to comments and layout
    touches: tuple[Touch, ...] = ()  # of functions that were there before
    born: tuple[Touch, ...] = ()
    died: tuple[Touch, ...] = ()
    renamed: tuple[tuple[str, str], ...] = ()  # the old key and the new
    line: int = 1  # the first line of code that it changed


class History(Struct, frozen=True):
    """A timeline with each commit's message and changes, position for position."""

    commits: tuple[Commit, ...]
    changes: tuple[tuple[FileChange, ...], ...]
    unreadable: int = 0  # commits whose objects this clone lacks

    def part(self, start: int, end: int | None = None) -> "History":
        return History(self.commits[start:end], self.changes[start:end])


def name_in(key: str) -> str:
    """The qualified name in one of `function_keys`."""
    return key.partition("\n")[0]


def overload_numbers(qualified_names: list[str]) -> list[int]:
    """For each of a file's functions, how many before it have the same name."""
    seen: dict[str, int] = {}
    numbers = []
    for name in qualified_names:
        seen[name] = seen.get(name, -1) + 1
        numbers.append(seen[name])
    return numbers


def function_keys(qualified_names: list[str]) -> list[str]:
    """Names that are unique within a file.

    An overload's key says how many there are as well as which it is. Adding one thus renames them
    all, and a branch that still uses the old keys cannot be mistaken for meaning the new ones.
    """
    if len(set(qualified_names)) == len(qualified_names):
        return qualified_names
    counts = Counter(qualified_names)
    return [
        f"{name}\n{number} of {counts[name]}" if counts[name] > 1 else name
        for name, number in zip(qualified_names, overload_numbers(qualified_names), strict=True)
    ]
