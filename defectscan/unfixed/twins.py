"""Finds code that reads as a change's code did before it, and that the change leaves as it was."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple
from zlib import crc32

import numpy as np

from defectscan.languages import known_language
from defectscan.records.arrays import Floats
from defectscan.records.source import Function, Source
from defectscan.records.statements import Statement
from defectscan.unfixed.change import EditedFile
from defectscan.unfixed.checksums import ChecksumSets
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.evidence import Circumstances, evidence_for
from defectscan.unfixed.forms import Form, overlap, variables_in, words_in
from defectscan.unfixed.leads import Lead
from defectscan.unfixed.matching import Match, find_matches
from defectscan.unfixed.ordering import weigh
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.patterns import Pattern, portable_patterns
from defectscan.unfixed.purpose import is_original
from defectscan.unfixed.relevance import lacks_edit, lacks_variable

_MOST_EDITS = 48  # a larger change is a sweep, whose author has searched for like code
_FUNCTIONS_READ = 5  # for each edit
_LEAST_WORDS = 0.7  # the share of the words around an edit that a function must have to be read
_LEAST_CONTEXT = 0.6
_LEAST_RUN = 1.5
_LEAST_WEIGHT = 4.9
_LEAST_WEIGHT_OF_A_COPY = 3.3
_LEAST_SHARED = 0.7  # of a copy's statements and its original's
_MOST_COPIES = 4  # more are an idiom

_Passage = tuple[str, list[Statement]]


class _Candidate(NamedTuple):
    match: Match
    site: Match  # the edit, as the change made it
    rivals: int

    @property
    def function(self) -> tuple[str, int]:
        """Its path and first line. Positions will not do: each edit has its own codebase."""
        return self.match.path, self.match.code.statements[self.match.block.start].line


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
    functions = _Functions(sources, files, read)
    candidates = [each for edit in edits for each in _candidates(edit, functions)]
    if not candidates:
        return
    fitting = defaultdict(list)
    for candidate in candidates:
        fitting[candidate.function].append(candidate.match.pattern)
    whole_change = [Pattern.of(signature) for file in files for signature in file.signatures]
    for candidate in candidates:
        match, site, rivals = candidate
        known = Circumstances(site, rivals, whole_change, fitting[candidate.function])
        weight = weigh(evidence_for(match, known))
        if weight >= (_LEAST_WEIGHT_OF_A_COPY if _is_copy(candidate) else _LEAST_WEIGHT):
            yield Lead.at(match, "twin", None, weight)


class _Functions:
    """The functions that a change leaves alone, searched by the identifiers on record."""

    def __init__(
        self,
        sources: Mapping[str, Source],
        files: Sequence[EditedFile],
        read: Callable[[str], bytes],
    ) -> None:
        edited = {
            file.path: sorted(
                [each.line for each in file.signatures] + [each.line for each in file.added]
            )
            for file in files
        }
        self._sources = sources
        self._unedited = [
            (path, function)
            for path, source in sources.items()
            for function in source.functions
            if path not in edited or not _holds_any(function, edited[path])
        ]
        self._identifiers = ChecksumSets([function.identifiers for _, function in self._unedited])
        self._lines_of = cache(lambda path: read(path).split(b"\n"))
        self._passages: dict[tuple[str, int], _Passage] = {}

    def edited_by(self, edit: Pattern) -> _Passage | None:
        """A removal from the end of a function lies just below it."""
        path, line = edit.signature.path, edit.signature.line
        begun = [each for each in self._sources[path].functions if each.start_line <= line]
        around = [each for each in begun if line <= each.end_line] or ([] if edit.added else begun)
        return self._passage(path, around[-1]) if around else None

    def most_like(self, edit: Pattern) -> tuple[list[_Passage], int]:
        """Some, and the number that have every word around the edit.

        Words decide, since variables may have been renamed. Those only break ties.
        """
        code = [form for form in (*edit.above, *edit.removed, *edit.below) if form.role != "head"]
        shares = self._share_held(words_in(code))
        chosen, holders = (shares >= _LEAST_WORDS).nonzero()[0], np.count_nonzero(shares == 1)
        if len(chosen) > _FUNCTIONS_READ:
            shares += self._share_held(variables_in(code)) / 10
            chosen = chosen[np.argsort(-shares[chosen], kind="stable")]
        best = [self._unedited[index] for index in chosen[:_FUNCTIONS_READ].tolist()]
        return [self._passage(path, function) for path, function in best], int(holders)

    def _share_held(self, names: frozenset[bytes]) -> Floats:
        if not names:
            return np.ones(len(self._unedited))
        return self._identifiers.count_held(map(crc32, names)) / len(names)

    def _passage(self, path: str, function: Function) -> _Passage:
        first = function.start_line - function.preamble
        if (path, first) not in self._passages:
            text = b"\n".join(self._lines_of(path)[first - 1 : function.end_line])
            self._passages[path, first] = path, statements_in(known_language(path), text, first)
        return self._passages[path, first]


def _holds_any(function: Function, lines: list[int]) -> bool:
    return bisect_left(lines, function.start_line) < bisect_right(lines, function.end_line)


def _candidates(edit: Pattern, functions: _Functions) -> list[_Candidate]:
    alike, holders = functions.most_like(edit)
    edited = functions.edited_by(edit) if alike else None
    if not edited or not (statements := edited[1]):
        return []
    code = Codebase([edited, *alike])
    start = bisect_left([each.end_line for each in statements[:-1]], edit.signature.line)
    site = Match(edit.reversed(), code, start, code.block(start))
    twins = [
        match
        for match in find_matches(edit, code)
        if match.block.start >= len(statements) and _could_be_twin(match)
    ]
    return [_Candidate(match, site, max(holders, len(twins))) for match in twins]


def _could_be_twin(match: Match) -> bool:
    is_intact = match.core == 1 if match.here else min(match.neighbours) == 1
    return (
        is_intact
        and match.context >= _LEAST_CONTEXT
        and match.run >= _LEAST_RUN
        and lacks_edit(match)
        and not (lacks_variable(match) or is_original(match))
    )


def _is_copy(candidate: _Candidate) -> bool:
    """Whether the whole function is nearly what the edited one was, and few others are."""
    match, site, rivals = candidate
    was = (_shapes(site.vicinity) - _shapes(match.pattern.added)) | _shapes(match.pattern.removed)
    return rivals <= _MOST_COPIES and overlap(was, _shapes(match.vicinity)) >= _LEAST_SHARED


def _shapes(forms: Sequence[Form]) -> set[bytes]:
    return {form.shape for form in forms if form.role != "head"}
