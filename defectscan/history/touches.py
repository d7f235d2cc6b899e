"""Counts the lines that an edit changed in each function, given where they lay before and after."""

from defectscan.history.spans import FunctionSpans, Successors
from defectscan.records.history import FileChange, FileSides, Touch
from defectscan.records.source import Hunk


def describe(
    edit: FileSides,
    hunks: list[Hunk],
    old: FunctionSpans,
    new: FunctionSpans,
    successors: Successors,
) -> FileChange:
    lines = 0
    living: dict[int, list[int]] = {}  # added, removed, first and last line, by place in `new`
    died = []
    for hunk in hunks:
        if not hunk.changes_code:
            continue
        lines += hunk.old_end - hunk.old_start + hunk.new_end - hunk.new_start
        for after, count in new.overlaps(hunk.new_start, hunk.new_end):
            tally = living.setdefault(after, [0, 0, 0, 0])
            if not tally[0]:
                tally[2] = max(hunk.new_start, new.starts[after])
            tally[0] += count
            tally[3] = min(hunk.new_end - 1, new.ends[after])
        for before, count in old.overlaps(hunk.old_start, hunk.old_end):
            if (successor := successors[before]) is not None:
                nearest = min(max(hunk.new_start, new.starts[successor]), new.ends[successor])
                tally = living.setdefault(successor, [0, 0, nearest, nearest])
                tally[1] += count
                tally[3] = max(tally[3], nearest)

    born, renamed = [], []
    if old.keys is not new.keys:
        for after in sorted(set(range(len(new.keys))).difference(successors)):
            added, _, line, *_ = living.pop(after, (new.size(after), 0, new.starts[after]))
            born.append(Touch(new.keys[after], added, 0, line, new.ends[after]))
        for before, successor in enumerate(successors):
            if successor is None:
                died.append(Touch(old.keys[before], 0, old.size(before), 0))
            elif old.keys[before] != new.keys[successor]:
                renamed.append((old.keys[before], new.keys[successor]))
    touches = tuple(Touch(new.keys[after], *tally) for after, tally in living.items())
    line = next((hunk.new_start for hunk in hunks if hunk.changes_code), 1)
    paths = edit.old_path, edit.new_path
    return FileChange(*paths, lines, touches, tuple(born), tuple(died), tuple(renamed), line)
