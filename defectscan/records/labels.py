"""What commit messages, trackers and people say about fixes."""

from typing import Literal

from msgspec import Struct


class MessageVerdict(Struct, frozen=True, gc=False, array_like=True):
    """What a commit's message alone says."""

    fix: bool
    why: str
    # The message says outright that it fixes a bug, rather than hinting at a symptom.
    explicit: bool = False
    # False for "wip" or "Update main.c", and for a language that is not read.
    informative: bool = True


class Issue(Struct, frozen=True, gc=False):
    """One tracker item. It holds no titles or descriptions, which may be private."""

    key: str  # "12", "PROJ-12", "!12" for a GitLab merge request, or Bugzilla's "bug 12"
    types: tuple[str, ...] = ()  # its type and labels, as the tracker spells them
    resolution: str | None = None
    closes: tuple[str, ...] = ()  # for a pull request, the keys of the issues that it closes
    # Its one type, where the tracker demands one. It outranks `types`, which are then labels.
    kind: str | None = None


class Tracker(Struct, frozen=True):
    """Everything known from the tracker and from export files."""

    issues: dict[str, Issue]
    # The project's web addresses, which tell its own references from other projects'.
    homes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()


class TrackerUse(Struct, frozen=True):
    """How many commits the tracker decided, and what kept it from deciding more."""

    commits: int
    decided: int
    of_unknown_type: int  # commits whose items' types and labels say nothing either way
    unknown_types: tuple[str, ...]  # the commonest of those names

    @property
    def is_poor(self) -> bool:
        return self.commits > 0 and (not self.decided or self.of_unknown_type > self.decided)


class Verdict(Struct, frozen=True, gc=False, array_like=True):
    fix: bool
    why: str
    source: Literal["tracker", "message", "diff", "settings"]
    issues: tuple[str, ...] = ()  # as a reader would cite them: "#12", "PROJ-12"


class Judgement(Struct, frozen=True):
    """One row of a team's own label table."""

    path: str
    function: str | None
    defective: bool
    line: int  # of the table, for messages


class PastFix(Struct, frozen=True, gc=False):
    commit: str
    date: str  # YYYY-MM-DD, in UTC
    subject: str
    issues: tuple[str, ...] = ()
