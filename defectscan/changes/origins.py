"""Replays history so that each line of code knows which commit wrote it, as `git blame` would.

Lines are kept by blob, so branches and renames need no care of their own.
"""

from collections import ChainMap, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence

from msgspec import Struct

from defectscan.records.diffs import NO_CODE, CodeDiff, CodeHunk, is_distinctive
from defectscan.records.history import Timeline


class Origin(Struct, frozen=True, gc=False):
    """The hunk that wrote a line."""

    position: int  # of its commit, in the timeline
    path: str
    hunk: CodeHunk


class Line(Struct, frozen=True, gc=False):
    hash: int
    origin: Origin | None  # None if it is older than the timeline


# A file's lines, as far down as any hunk has reached. None is a line without code.
Lines = list[Line | None]
OLD = Line(NO_CODE, None)  # a line that no hunk has yet shown


def replay(
    timeline: Timeline, diffs: Sequence[Sequence[CodeDiff]], ignored: Container[str]
) -> Iterator[list[Lines]]:
    """For each commit, the lines of each file in its diff, as they stood before it.

    A merge's diff is against its first parent. The `ignored` commits write no line of their own.
    """
    last_use = {
        blob: position
        for position, of_commit in enumerate(diffs)
        for diff in of_commit
        for blob in (diff.old_blob, diff.new_blob)
    }
    by_blob: dict[str, Lines] = {}
    sides = _MergeSides()
    main_line = set(timeline.mainline)
    for position, (node, of_commit) in enumerate(zip(timeline.commits, diffs, strict=True)):
        before = [by_blob.get(diff.old_blob, []) for diff in of_commit]
        yield before

        moved = {
            line.hash: line
            for diff, old in zip(of_commit, before, strict=True)
            for hunk in diff.hunks
            for line in removed_lines(hunk, old)
            if is_distinctive(line.hash)
        }
        writer = None if node.id in ignored else position
        for diff, old in zip(of_commit, before, strict=True):
            if len(node.parents) < 2:
                by_blob[diff.new_blob] = _applied(diff, old, moved, writer)
            elif diff.new_blob not in by_blob:  # both sides changed the file
                known = sides.lines_for(diff.path, into_main_line=position in main_line)
                by_blob[diff.new_blob] = _applied(diff, old, ChainMap(*known, moved), writer)
            sides.note(diff, by_blob[diff.new_blob], on_main_line=position in main_line)
        if position in main_line:
            sides.forget_branches()
        for diff in of_commit:
            for blob in (diff.old_blob, diff.new_blob):
                if last_use[blob] == position:
                    by_blob.pop(blob, None)


def removed_lines(hunk: CodeHunk, old: Lines) -> list[Line]:
    """The hunk's old lines of code."""
    if not hunk.removed:
        return []
    met = lines_between(old, hunk.old_start - 1, hunk.old_start - 1 + len(hunk.removed))
    pairs = zip(hunk.removed, met, strict=True)
    return [
        Line(hash, None) if line is None or line is OLD else line
        for hash, line in pairs
        if hash != NO_CODE
    ]


def lines_between(lines: Lines, start: int, end: int) -> Lines:
    """A slice, which may reach further down than any hunk has."""
    met = lines[start:end]
    return met + [OLD] * (end - start - len(met))


def _applied(diff: CodeDiff, old: Lines, known: Mapping[int, Line], writer: int | None) -> Lines:
    new = old.copy()
    for hunk in reversed(diff.hunks):
        removed = removed_lines(hunk, old)
        if writer is not None and hunk.changes_code:
            origins: list[Origin | None] = [Origin(writer, diff.path, hunk)]
        else:  # lines were only laid out anew, so each stands for the old one at its height
            origins = [line.origin for line in removed] or [None]
        kept = {line.hash: line for line in removed}
        start, step = hunk.old_start - 1, len(origins) / max(len(hunk.added), 1)
        new += [OLD] * (start - len(new))
        new[start : start + len(hunk.removed)] = [
            kept.get(hash) or known.get(hash) or Line(hash, origins[int(index * step)])
            if hash != NO_CODE
            else None
            for index, hash in enumerate(hunk.added)
        ]
    return new


class _MergeSides:
    """Where the lines that a merge adds to its first parent may have come from."""

    def __init__(self) -> None:
        self._main_line: dict[str, Lines] = {}
        self._branches: dict[str, dict[int, Line]] = defaultdict(dict)
        self._any_file: dict[int, Line] = {}  # for a file that the other side renamed

    def note(self, diff: CodeDiff, new: Lines, *, on_main_line: bool) -> None:
        if on_main_line:
            self._main_line[diff.path] = new
            return
        for hunk in diff.hunks:
            added = _by_hash(new[hunk.new_start - 1 : hunk.new_start - 1 + len(hunk.added)])
            self._branches[diff.path] |= added
            self._any_file |= added

    def lines_for(self, path: str, *, into_main_line: bool) -> list[dict[int, Line]]:
        """Lines by hash, from the likeliest source to the least."""
        upstream = [] if into_main_line else self._main_line.get(path, [])
        return [self._branches[path], _by_hash(upstream), self._any_file]

    def forget_branches(self) -> None:
        self._branches.clear()
        self._any_file.clear()


def _by_hash(lines: Lines) -> dict[int, Line]:
    return {line.hash: line for line in lines if line}
