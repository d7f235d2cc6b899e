"""Gives functions and files ids, and keeps each id through renames and moves.

Commits are applied oldest first, so what is known at any moment owes nothing to later ones.
"""

import re
from array import array
from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from msgspec import Struct

from defectscan.records.change_log import (
    UNCOMMITTED,
    ChangeLog,
    Events,
    LoggedCommit,
    TrackedSnapshot,
)
from defectscan.records.history import Commit, FileChange, History, Pause, function_keys
from defectscan.records.labels import Verdict
from defectscan.records.source import Source

_BOT = re.compile(r"\[bot\]|\bbot\b|dependabot|renovate", re.IGNORECASE)
# Coding assistants sign as co-authors, some under names that people have too.
_ASSISTANT = re.compile(r"[<+](?:copilot|cursoragent)@|<noreply@anthropic\.com>", re.IGNORECASE)
_OWN_NAME = re.compile(r"(?:.*(?:\.|::))?(.*)")
_LONGEST_SUBJECT = 200
_NO_PERSON = -1
_CHANGED, _BORN = 0, 1

_FunctionKey = tuple[int, str]  # a file's id, and a function's key in it


class _Ids(Struct, array_like=True):
    """Ids by name. Old names still count, since a branch may go on using them."""

    current: dict[str, int] = {}
    former: dict[str, int] = {}

    def copy(self) -> "_Ids":
        return _Ids(dict(self.current), dict(self.former))

    def find(self, name: str) -> int | None:
        number = self.current.get(name)
        return self.former.get(name) if number is None else number

    def release(self, name: str, number: int) -> None:
        if self.current.get(name) == number:
            del self.current[name]
        self.former[name] = number

    def rename(self, renames: Sequence[tuple[str, str, int]]) -> None:
        """All at once, since one's new name may be another's old one."""
        for old, _, number in renames:
            self.release(old, number)
        for _, new, number in renames:
            self.current[new] = number


class Lineage(Struct, frozen=True):
    """Every id given so far, and the change log. Each method leaves it as it is."""

    commits: tuple[LoggedCommit, ...] = ()
    # Four 64-bit integers an event, in the order of the fields of `Events`.
    function_events: bytes = b""
    file_events: bytes = b""
    files: _Ids | None = None
    functions: tuple[_Ids, ...] = ()  # by file id
    function_count: int = 0
    authors: dict[str, int] = {}

    def after(self, history: History, verdicts: Mapping[str, Verdict]) -> "Lineage":
        builder = _LineageBuilder(self)
        for commit, changes in zip(history.commits, history.changes, strict=True):
            if changes:
                builder.record(builder.logged(commit, verdicts.get(commit.id)), changes)
        return builder.build()

    def after_uncommitted(self, changes: Sequence[FileChange], now: int) -> "Lineage":
        """So that code scores much the same just before its commit as just after."""
        builder = _LineageBuilder(self)
        if changes:
            builder.record(LoggedCommit(UNCOMMITTED, now, _NO_PERSON, fix=False), changes)
        return builder.build()

    def track(
        self, sources: dict[str, Source], time: int, pauses: tuple[Pause, ...] = ()
    ) -> tuple["Lineage", TrackedSnapshot]:
        """A lineage in which every module of this code has an id, and the code with those ids."""
        builder = _LineageBuilder(self)
        files = [builder.file_id(path) for path in sources]
        functions = [
            builder.function_id(file, key)
            for file, source in zip(files, sources.values(), strict=True)
            for key in function_keys([function.qualified_name for function in source.functions])
        ]
        log = ChangeLog(self.commits, _events(self.function_events), _events(self.file_events))
        file_ids, function_ids = np.array(files, np.intp), np.array(functions, np.intp)
        return builder.build(), TrackedSnapshot(sources, time, pauses, log, file_ids, function_ids)


class _LineageBuilder:
    """A working copy of a lineage."""

    def __init__(self, start: Lineage) -> None:
        self.commits = list(start.commits)
        self.function_events = array("q", start.function_events)
        self.file_events = array("q", start.file_events)
        self.files = start.files.copy() if start.files else _Ids()
        self.functions = [ids.copy() for ids in start.functions]
        self.function_count = start.function_count
        self.authors = dict(start.authors)

    def build(self) -> Lineage:
        return Lineage(
            commits=tuple(self.commits),
            function_events=self.function_events.tobytes(),
            file_events=self.file_events.tobytes(),
            files=self.files,
            functions=tuple(self.functions),
            function_count=self.function_count,
            authors=self.authors,
        )

    def record(self, logged: LoggedCommit, changes: Sequence[FileChange]) -> None:
        commit = len(self.commits)
        self.commits.append(logged)
        files, born, gone = self._follow(changes)
        for file, change in zip(files, changes, strict=True):
            if change.lines or change.old_path is None:
                self.file_events.extend((file, commit, change.lines, int(change.old_path is None)))
            for touch in change.touches:
                number = self.function_id(file, touch.key)
                self.function_events.extend((number, commit, touch.added + touch.removed, _CHANGED))
            for touch in change.born:
                if (file, touch.key) in born:
                    self.function_events.extend((born[file, touch.key], commit, touch.added, _BORN))
            # Deleting a whole file is no change to each of its functions.
            for touch in change.died if change.new_path and change.lines else ():
                if (file, touch.key) in gone:
                    self.function_events.extend(
                        (gone[file, touch.key], commit, touch.removed, _CHANGED)
                    )

    def _follow(
        self, changes: Sequence[FileChange]
    ) -> tuple[list[int], dict[_FunctionKey, int], dict[_FunctionKey, int]]:
        """The ids of the files, and of the functions that are new or gone rather than moved."""
        files = self._follow_files(changes)
        gone: dict[_FunctionKey, int] = {}
        arrivals: list[_FunctionKey] = []
        for file, change in zip(files, changes, strict=True):
            gone |= {(file, touch.key): self.function_id(file, touch.key) for touch in change.died}
            arrivals += [(file, touch.key) for touch in change.born]
            renames = [(old, new, self.function_id(file, old)) for old, new in change.renamed]
            self.functions[file].rename(renames)
        moves = _moves(list(gone), arrivals) if gone and arrivals else {}
        for (file, key), (old_file, old_key) in moves.items():
            number = gone.pop((old_file, old_key))
            self.functions[old_file].release(old_key, number)
            self.functions[file].current[key] = number
        born = {place: self._newborn(*place) for place in arrivals if place not in moves}
        return files, born, gone

    def _follow_files(self, changes: Sequence[FileChange]) -> list[int]:
        renames = [
            (change.old_path, change.new_path, self.file_id(change.old_path))
            for change in changes
            if change.old_path and change.new_path and change.old_path != change.new_path
        ]
        self.files.rename(renames)
        for change in changes:
            if change.old_path is None:  # a new file inherits nothing from one that moved away
                self.files.former.pop(change.path, None)
        return [self.file_id(change.path) for change in changes]

    def file_id(self, path: str) -> int:
        number = self.files.find(path)
        if number is None:
            number = self.files.current[path] = len(self.functions)
            self.functions.append(_Ids())
        return number

    def function_id(self, file: int, key: str) -> int:
        number = self.functions[file].find(key)
        if number is None:
            number = self.functions[file].current[key] = self.function_count
            self.function_count += 1
        return number

    def _newborn(self, file: int, key: str) -> int:
        """A function that was deleted here gets its old id back. One that moved away kept it."""
        self.functions[file].former.pop(key, None)
        return self.function_id(file, key)

    def logged(self, commit: Commit, verdict: Verdict | None) -> LoggedCommit:
        author = self._person(commit.author)
        coauthors = tuple(sorted(set(map(self._person, commit.coauthors)) - {author, _NO_PERSON}))
        if not verdict or not verdict.fix:
            return LoggedCommit(commit.id, commit.time, author, False, coauthors)
        subject = commit.subject[:_LONGEST_SUBJECT]
        return LoggedCommit(
            commit.id, commit.time, author, True, coauthors, subject, verdict.issues
        )

    def _person(self, identity: str) -> int:
        """One number for each name, whatever the address."""
        if identity not in self.authors:
            name = identity.partition(" <")[0].casefold()
            is_bot = _BOT.search(name) or _ASSISTANT.search(identity)
            self.authors[identity] = (
                _NO_PERSON if is_bot else self.authors.setdefault(name, len(self.authors))
            )
        return self.authors[identity]


def _moves(
    departures: list[_FunctionKey], arrivals: list[_FunctionKey]
) -> dict[_FunctionKey, _FunctionKey]:
    """Where each arrival came from, if exactly one function of its name left and one arrived."""
    moves: dict[_FunctionKey, _FunctionKey] = {}
    for name_of in (str, _own_name):
        sides: dict[str, tuple[list[_FunctionKey], list[_FunctionKey]]] = defaultdict(
            lambda: ([], [])
        )
        paired = {*moves, *moves.values()}
        for side, places in enumerate((departures, arrivals)):
            for place in places:
                if place not in paired:
                    sides[name_of(place[1])][side].append(place)
        moves |= {to[0]: left[0] for left, to in sides.values() if len(left) == len(to) == 1}
    return moves


def _own_name(key: str) -> str:
    """The name without its class, unless every class has a method of that name."""
    name = _OWN_NAME.sub(r"\1", key, count=1)
    return key if name.startswith(("__", "operator")) else name


def _events(packed: bytes) -> Events:
    module, commit, lines, born = np.frombuffer(packed, np.int64).reshape(-1, 4).T
    return Events(module, commit, lines, born.astype(bool))
