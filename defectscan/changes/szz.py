"""Traces each fix to the commit that introduced its bug.

J. Śliwerski, T. Zimmermann and A. Zeller, "When Do Changes Induce Fixes?", MSR 2005. They blame
every commit that wrote a line which the fix edits. Here the likeliest one is chosen, the lines
around the fix count too, and a message that names the cause is believed.
"""

from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from functools import cache
from math import log, log1p
from typing import NamedTuple

from defectscan.changes.origins import Lines, Origin, lines_between, removed_lines, replay
from defectscan.records.dates import DAY
from defectscan.records.diffs import CodeDiff, CodeHunk, is_distinctive
from defectscan.records.history import Timeline

# The weights were tuned on the causes that curl's and haproxy's messages name.
# How strongly one line points at a commit:
_EDITED, _MOVED, _RESTORED = 4.0, 2.0, 4.0
_BY_DISTANCE = (2.0,) * 2 + (1.0,) * 3 + (0.3,) * 7  # from an insertion
_BESIDE_AN_EDIT = 0.2  # the share of that weight, from a hunk that deletes lines
# What makes one suspect likelier than another, in log-odds:
_OF_LINES, _OF_AGE, _OF_FILES, _OF_NAMES, _OF_MENTION = 1.0, -0.7, -0.45, 2.8, 3.0
_OF_UNREAD_COMMIT = 0.5  # stands for its files and names


class Mentioned(NamedTuple):
    """The ids of the commits that a fix's message speaks of."""

    causes: tuple[str, ...] = ()
    others: tuple[str, ...] = ()


class Trace(NamedTuple):
    causes: tuple[str, ...]  # commit ids
    by_message: bool
    origins: list[Origin]  # for each line that points at a cause, the cause's hunk


class _Clue(NamedTuple):
    origin: Origin | None
    weight: float


def trace_fixes(
    timeline: Timeline,
    diffs: Sequence[Sequence[CodeDiff]],
    ignored: Container[str],
    fixes: Mapping[int, Mentioned],
) -> dict[int, Trace]:
    """By position in the timeline, for those of the `fixes` whose cause can be told."""
    tracer, traces = _Tracer(timeline, diffs), {}
    for position, before in enumerate(replay(timeline, diffs, ignored)):
        node = timeline.commits[position]
        if position in fixes and (trace := tracer.trace(position, before, fixes[position])):
            traces[position] = trace
        if len(node.parents) < 2 and node.id not in ignored:
            tracer.note(position)
    return traces


class _Tracer:
    """Knows the commits that were noted so far, and so nothing later than the fix at hand."""

    def __init__(self, timeline: Timeline, diffs: Sequence[Sequence[CodeDiff]]) -> None:
        self._commits, self._diffs = timeline.commits, diffs
        self._names = cache(self._find_names)
        self._commits_using: Counter[int] = Counter()  # by identifier
        self._deleted_by: dict[str, dict[int, Origin]] = defaultdict(dict)  # by path and line

    def note(self, position: int) -> None:
        self._commits_using.update(self._names(position))
        for diff in self._diffs[position]:
            for hunk in diff.hunks:
                if hunk.deleted:
                    gone = set(hunk.removed).difference(hunk.added)
                    origin = Origin(position, diff.path, hunk)
                    self._deleted_by[diff.path] |= dict.fromkeys(gone, origin)

    def trace(self, fix: int, before: Sequence[Lines], mentioned: Mentioned) -> Trace | None:
        clues: dict[int | None, list[_Clue]] = defaultdict(list)  # None is before the timeline
        for clue in self._clues(self._diffs[fix], before):
            clues[clue.origin.position if clue.origin else None].append(clue)
        causes = mentioned.causes or self._likeliest(fix, clues, mentioned.others)
        origins = [
            origin
            for of_suspect in clues.values()
            for origin, _ in of_suspect
            if origin and self._commits[origin.position].id in causes
        ]
        return Trace(causes, bool(mentioned.causes), origins) if causes else None

    def _clues(self, fix: Sequence[CodeDiff], before: Sequence[Lines]) -> Iterator[_Clue]:
        added = {line for diff in fix for hunk in diff.hunks for line in hunk.added}
        for diff, old in zip(fix, before, strict=True):
            deleted_by = self._deleted_by[diff.path]
            for hunk in (hunk for hunk in diff.hunks if hunk.changes_code):
                removed = removed_lines(hunk, old)
                for line in removed:
                    stays = line.hash in (added if is_distinctive(line.hash) else hunk.added)
                    yield _Clue(line.origin, _MOVED if stays else _EDITED)
                for number in hunk.written:
                    written = hunk.added[number - hunk.new_start]
                    if is_distinctive(written) and written in deleted_by:
                        yield _Clue(deleted_by[written], _RESTORED)
                if diff.old_path and not hunk.deleted:
                    yield from _neighbours(hunk, old, 1)
                # Beside lines of unknown origin, a young neighbour would win for want of a rival.
                elif any(line.origin for line in removed):
                    yield from _neighbours(hunk, old, _BESIDE_AN_EDIT)

    def _likeliest(
        self, fix: int, clues: Mapping[int | None, list[_Clue]], mentioned: Container[str]
    ) -> tuple[str, ...]:
        # A name that few commits use says more of a suspect than a common one.
        rarity = {name: (self._commits_using[name] + 1) ** -0.5 for name in self._names(fix)}

        def log_odds(suspect: int | None) -> tuple[float, int]:
            commit = self._commits[suspect or 0]
            days = max(self._commits[fix].time - commit.time, 0) / DAY
            odds = _OF_LINES * log1p(sum(clue.weight for clue in clues[suspect]))
            odds += _OF_AGE * log1p(days)
            if suspect is None:
                return odds + _OF_UNREAD_COMMIT, -1
            shared = sum(rarity[name] for name in self._names(suspect).intersection(rarity))
            odds += _OF_NAMES * shared / (sum(rarity.values()) + 0.1)
            odds += _OF_FILES * log(len(self._diffs[suspect]))
            return odds + _OF_MENTION * (commit.id in mentioned), suspect

        likeliest = max(clues, key=log_odds, default=None)
        return () if likeliest is None else (self._commits[likeliest].id,)

    def _find_names(self, position: int) -> set[int]:
        """The identifiers in the lines that a commit wrote or deleted."""
        names: set[int] = set()
        for diff in self._diffs[position]:
            for hunk in diff.hunks:
                names.update(hunk.names, hunk.names_deleted)
        return names


def _neighbours(hunk: CodeHunk, old: Lines, share: float) -> Iterator[_Clue]:
    start, reach = hunk.old_start - 1, len(_BY_DISTANCE)
    end = start + len(hunk.removed)
    above = lines_between(old, max(start - reach, 0), start)[::-1]
    for side in (above, old[end : end + reach]):
        for line, weight in zip(side, _BY_DISTANCE, strict=False):
            if line:
                yield _Clue(line.origin, share * weight)
