"""Finds code that reads as a change's code did before it, and that the change leaves as it was."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from zlib import crc32

import numpy as np

from defectscan.languages import known_language
from defectscan.records.arrays import Floats
from defectscan.records.source import Function, Source
from defectscan.records.statements import Statement
from defectscan.unfixed.change import EditedFile
from defectscan.unfixed.checksums import ChecksumSets
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.forms import variables_in, words_in
from defectscan.unfixed.leads import Lead
from defectscan.unfixed.matching import Match, find_matches
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.patterns import Pattern, portable_patterns
from defectscan.unfixed.relevance import is_original, lacks_edit, lacks_variable

_MOST_EDITS = 48  # a larger change is a sweep, whose author has searched for like code
_FUNCTIONS_READ = 5  # for each edit
_LEAST_WORDS = 0.7  # the share of the words around an edit that a function must have to be read
_LEAST_CONTEXT = 0.75
_LEAST_RUN = 3.0
_LEAST_RUN_OF_A_COPY = 1.5


def find_twins(
    files: Sequence[EditedFile],
    paths: Container[str],
    sources: Mapping[str, Source],
    read: Callable[[str], bytes],
) -> Iterator[Lead]:
    """The twins of what the change edits in `paths`."""
    edits = [
        each for file in files if file.path in paths for each in portable_patterns(file.signatures)
    ]
    if not 0 < len(edits) <= _MOST_EDITS:
        return
    functions = _Functions(sources, files)
    lines_of = cache(lambda path: read(path).split(b"\n"))

    @cache
    def passage(index: int) -> tuple[str, list[Statement]]:
        path, function = functions.unedited[index]
        first = function.start_line - function.preamble
        text = b"\n".join(lines_of(path)[first - 1 : function.end_line])
        return path, statements_in(known_language(path), text, first)

    for edit in edits:
        code = Codebase(map(passage, functions.most_like(edit)))
        twins = filter(_is_twin, find_matches(edit, code))
        yield from (Lead.at(match, "twin", None, match.run) for match in twins)


class _Functions:
    """The functions that a change leaves alone, searched by the identifiers on record."""

    def __init__(self, sources: Mapping[str, Source], files: Sequence[EditedFile]) -> None:
        edited = {
            file.path: sorted(
                [each.line for each in file.signatures] + [each.line for each in file.added]
            )
            for file in files
        }
        self.unedited = [
            (path, function)
            for path, source in sources.items()
            for function in source.functions
            if path not in edited or not _holds_any(function, edited[path])
        ]
        self._identifiers = ChecksumSets([function.identifiers for _, function in self.unedited])

    def most_like(self, edit: Pattern) -> list[int]:
        """Words decide, since variables may have been renamed. Those only break ties."""
        code = [form for form in (*edit.above, *edit.removed, *edit.below) if form.role != "head"]
        shares = self._share_held(words_in(code))
        chosen = (shares >= _LEAST_WORDS).nonzero()[0]
        if len(chosen) > _FUNCTIONS_READ:
            shares += self._share_held(variables_in(code)) / 10
            chosen = chosen[np.argsort(-shares[chosen], kind="stable")]
        return list(chosen[:_FUNCTIONS_READ].tolist())

    def _share_held(self, names: frozenset[bytes]) -> Floats:
        if not names:
            return np.ones(len(self.unedited))
        return self._identifiers.count_held(map(crc32, names)) / len(names)


def _holds_any(function: Function, lines: list[int]) -> bool:
    return bisect_left(lines, function.start_line) < bisect_right(lines, function.end_line)


def _is_twin(match: Match) -> bool:
    is_close = (match.context >= _LEAST_CONTEXT and match.run >= _LEAST_RUN) or (
        match.context > 0.99 and match.run >= _LEAST_RUN_OF_A_COPY
    )
    is_intact = match.core == 1 if match.here else min(match.neighbours) == 1
    return (
        is_close
        and is_intact
        and lacks_edit(match)
        and not (lacks_variable(match) or is_original(match))
    )
