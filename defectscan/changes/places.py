"""Divides a change and its risk among the functions that it touches."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from defectscan.changes.features import LINES_PER_BRANCH, code_hunks
from defectscan.records.diffs import ChangedPlace, CodeDiff
from defectscan.records.history import FileChange, name_in

# How often a function was fixed in the last year, by its path and key; or a file, without a key.
CountFixes = Callable[[str, str | None], int]


@dataclass
class _Tally:
    line: int
    share: float = 0.0
    written: int = 0
    deleted: int = 0
    branches: int = 0  # written, less deleted


def divide(
    diffs: Sequence[CodeDiff],
    risk_by_hunk: Sequence[float],
    files: Sequence[FileChange],
    count_fixes: CountFixes,
) -> list[ChangedPlace]:
    """Riskiest first. What lies outside a file's functions is one place."""
    keys = {file.path: _keys_by_line(file) for file in files}
    born = {(file.path, touch.key) for file in files for touch in file.born}
    tallies: dict[tuple[str, str | None], _Tally] = {}

    def tally_at(path: str, line: int) -> _Tally:
        place = path, keys.get(path, {}).get(line)
        return tallies.get(place) or tallies.setdefault(place, _Tally(line))

    for (path, hunk), share in zip(code_hunks(diffs), risk_by_hunk, strict=True):
        per_line = share / max(len(hunk.written) + LINES_PER_BRANCH * len(hunk.branches), 1)
        for line in hunk.written:
            tally = tally_at(path, line)
            tally.written += 1
            tally.share += per_line
        for line in hunk.branches:
            tally = tally_at(path, line)
            tally.branches += 1
            tally.share += LINES_PER_BRANCH * per_line
        tally = tally_at(path, hunk.written[0] if hunk.written else hunk.new_start)
        tally.deleted += hunk.deleted
        tally.branches -= hunk.branches_deleted
        tally.share += 0 if hunk.written else share

    gone = {diff.path for diff in diffs if diff.new_path is None}
    places = [
        ChangedPlace(
            path=path,
            line=0 if path in gone else tally.line,
            function=key and name_in(key),
            share=tally.share,
            is_new=(path, key) in born,
            written=tally.written,
            deleted=tally.deleted,
            branches=tally.branches,
            recent_fixes=count_fixes(path, key),
        )
        for (path, key), tally in tallies.items()
    ]
    return sorted(places, key=lambda place: -place.share)


def _keys_by_line(file: FileChange) -> dict[int, str]:
    """The function that each changed line is in. Of nested ones, the innermost."""
    touches = sorted((*file.touches, *file.born), key=lambda touch: touch.line - touch.last_line)
    return {line: touch.key for touch in touches for line in range(touch.line, touch.last_line + 1)}
