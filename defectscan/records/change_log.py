"""History as tables, in which a function or file keeps one id through renames and moves."""

import numpy as np
from msgspec import Struct

from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.dates import iso_date
from defectscan.records.history import Pause
from defectscan.records.labels import PastFix
from defectscan.records.source import Source

UNCOMMITTED = ""  # stands for a commit id


class LoggedCommit(Struct, frozen=True, gc=False, array_like=True):
    """A commit that changed scanned code."""

    id: str
    time: int
    author: int  # numbered from 0; -1 for a bot, or for nobody
    fix: bool
    coauthors: tuple[int, ...] = ()
    subject: str = ""  # this and the rest are kept for fixes only
    issues: tuple[str, ...] = ()

    def as_past_fix(self) -> PastFix:
        return PastFix(self.id, iso_date(self.time), self.subject, self.issues)


class Events(Struct, frozen=True):
    """A row for each time that a commit changed a module, oldest first."""

    module: Ints
    commit: Ints  # its place in the change log
    lines: Ints  # added and removed
    born: Flags  # the commit created the module

    def where(self, keep: Flags) -> "Events":
        return Events(self.module[keep], self.commit[keep], self.lines[keep], self.born[keep])

    def of(self, ids: Ints) -> "Events":
        """The events of the modules with these ids, each now known by its place in the list."""
        place = np.full(max(self.module.max(initial=0), ids.max(initial=0)) + 1, -1)
        place[ids] = np.arange(len(ids))
        module = place[self.module]
        return Events(module, self.commit, self.lines, self.born).where(module >= 0)


class ChangeLog(Struct, frozen=True):
    commits: tuple[LoggedCommit, ...]
    functions: Events
    files: Events

    def only(self, keep: Flags) -> "ChangeLog":
        """The log with the events of the chosen commits alone."""
        return ChangeLog(
            self.commits,
            self.functions.where(keep[self.functions.commit]),
            self.files.where(keep[self.files.commit]),
        )


class TrackedSnapshot(Struct, frozen=True):
    """The code at one moment, with the change log up to then and each module's id in it."""

    sources: dict[str, Source]
    time: int
    pauses: tuple[Pause, ...]
    log: ChangeLog
    file_ids: Ints
    function_ids: Ints  # file by file, in each file's own order


class LabelledSnapshot(Struct, frozen=True):
    """A past snapshot, and how often each of its modules was fixed until the next one."""

    snapshot: TrackedSnapshot
    until: int
    function_fixes: Floats
    file_fixes: Floats
