"""Turns hunks into signatures: the runs of statements that they replaced."""

from collections.abc import Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from defectscan.languages import known_language
from defectscan.records.history import Patch
from defectscan.records.statements import Signature, Statement
from defectscan.unfixed.hunks import DiffLine, ParsedHunk, split_hunks

_MOST_LINES = 200  # that a small fix adds and removes
_LONGEST_HUNK = 600  # statements. Comparing the sides of a hunk takes quadratic time at worst.
_LONGEST_SWAP = 5  # statements
_CONTEXT_STATEMENTS = 6
_LINES_SHOWN_AROUND = 2
_MOST_ADJOINING = 6

_Tokens = tuple[bytes, ...]


def signatures_of_fix(patches: Sequence[Patch]) -> list[Signature]:
    """The patches have context lines. A large fix has no signatures."""
    edited = [patch for patch in patches if patch.old_path and patch.new_path]
    if sum(patch.text.count(b"\n+") + patch.text.count(b"\n-") for patch in edited) > _MOST_LINES:
        return []
    signatures: list[Signature] = []
    for patch in edited:
        language = known_language(patch.path)
        hunks = [ParsedHunk.of(language, lines) for lines in split_hunks(patch.text)]
        signatures += signatures_in(patch, hunks)
    return signatures


def signatures_in(patch: Patch, hunks: Iterable[ParsedHunk]) -> Iterator[Signature]:
    for lines, old, new in hunks:
        if len(old) > _LONGEST_HUNK or len(new) > _LONGEST_HUNK:
            continue
        for was, now in _differences([s.tokens for s in old], [s.tokens for s in new]):
            removed, added = tuple(old[was]), tuple(new[now])
            edited = _edited_lines(lines, removed, added)
            if not edited:  # git counts the lines of a UTF-16 file differently
                continue
            yield Signature(
                old_path=patch.old_path or patch.path,
                path=patch.path,
                above=_above(old, was.start, was.stop),
                removed=removed,
                below=_below(old, was.stop),
                added=added,
                line=lines[edited[0]].new,
                diff=_shown(lines, edited[0], edited[-1]),
            )


def _differences(old: list[_Tokens], new: list[_Tokens]) -> list[tuple[slice, slice]]:
    """Statements that swap places are one difference, whichever of them a diff would move."""
    found: list[tuple[slice, slice]] = []
    matcher = SequenceMatcher(None, old, new, autojunk=False)
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            continue
        if found:
            was, now = slice(found[-1][0].start, end), slice(found[-1][1].start, new_end)
            if end - was.start <= _LONGEST_SWAP and sorted(old[was]) == sorted(new[now]):
                found[-1] = was, now
                continue
        found.append((slice(start, end), slice(new_start, new_end)))
    return found


def _above(statements: list[Statement], start: int, end: int) -> tuple[Statement, ...]:
    """Up to the head of the function, which may be the first edited statement."""
    first = max(start - _CONTEXT_STATEMENTS, 0)
    heads = [at for at in range(first, min(start + 1, end)) if statements[at].role == "head"]
    return tuple(statements[max(heads, default=first) : start])


def _below(statements: list[Statement], end: int) -> tuple[Statement, ...]:
    following = statements[end : end + _CONTEXT_STATEMENTS]
    return tuple(takewhile(lambda statement: statement.role != "head", following))


def _edited_lines(
    lines: list[DiffLine], removed: Sequence[Statement], added: Sequence[Statement]
) -> list[int]:
    """Where in the hunk the statements stand."""
    old = range(removed[0].line, removed[-1].end_line + 1) if removed else range(0)
    new = range(added[0].line, added[-1].end_line + 1) if added else range(0)
    return [
        index
        for index, line in enumerate(lines)
        if (line.old in old and line.mark != b"+") or (line.new in new and line.mark != b"-")
    ]


def _shown(lines: list[DiffLine], first: int, last: int) -> tuple[str, ...]:
    """These lines of the hunk, the changed ones that adjoin them, and a little context."""

    def reach(beyond: list[DiffLine]) -> int:
        changed = takewhile(lambda line: line.mark != b" ", beyond)
        return sum(1 for _ in changed) + _LINES_SHOWN_AROUND

    start = first - reach(lines[max(first - _MOST_ADJOINING, 0) : first][::-1])
    stop = last + 1 + reach(lines[last + 1 : last + 1 + _MOST_ADJOINING])
    shown = lines[max(start, 0) : stop]
    return tuple((line.mark + line.text).decode(errors="replace") for line in shown)
