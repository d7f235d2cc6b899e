"""Matches the paths in a coverage report to the repository's.

The tests may have run on another machine, in a subfolder or on an installed copy. So two paths
match by how they end, and the report as a whole must bear out the way that their starts differ.
Otherwise `/usr/include/time.h` would pass for the repository's own `time.h`.
"""

import math
import posixpath
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import NamedTuple

from defectscan.coverage.lines import Spellings
from defectscan.tables import fold

Parts = tuple[str, ...]


class PathMatches(NamedTuple):
    matched: dict[Spellings, str]
    ambiguous: dict[Spellings, list[str]]  # with the files that fit


class _Relocation(NamedTuple):
    """The report has `reported` where the repository has `actual`."""

    reported: Parts
    actual: Parts


class _Fit(NamedTuple):
    """A reported path, and the files that end most like it."""

    parts: Parts
    shared: int  # how many parts they have in common
    files: list[str]

    @property
    def relocation(self) -> _Relocation:
        return _Relocation(self.parts[: -self.shared], _parts(self.files[0])[: -self.shared])


def match_paths(reported: Collection[Spellings], paths: Iterable[str], root: Path) -> PathMatches:
    """`paths` are all the source files, ranked or not, so that no test passes for a namesake."""
    index = _Index(paths)
    fits = {spellings: index.fit(spellings, root) for spellings in reported}
    support = _credible_relocations(fits.values())
    matches = PathMatches({}, {})
    for spellings, fit in fits.items():
        if len(fit.files) > 1:
            matches.ambiguous[spellings] = fit.files
        elif fit.files and (votes := support.get(fit.relocation)):
            stronger = (relocation for relocation in support if support[relocation] > votes)
            if rivals := index.relocated(fit.parts, stronger) - {*fit.files}:
                matches.ambiguous[spellings] = sorted({*fit.files, *rivals})
            else:
                matches.matched[spellings] = fit.files[0]
    return matches


def _credible_relocations(fits: Collection[_Fit]) -> dict[_Relocation, int]:
    """Those that the report bears out, each with the number of files that it explains."""
    certain = [fit for fit in fits if len(fit.files) == 1]
    votes = Counter(fit.relocation for fit in certain)
    with_folder = {fit.relocation for fit in certain if fit.shared > 1}
    beneath = Counter(
        fit.parts[:end] for fit in fits if len(fit.files) <= 1 for end in range(len(fit.parts))
    )
    most = max(votes.values(), default=0)

    def credible(relocation: _Relocation, count: int) -> bool:
        if not relocation.reported:
            return True
        if count == most and (relocation in with_folder or not relocation.actual):
            return True
        explains_its_folder = 2 * count > beneath[relocation.reported]
        return explains_its_folder and (relocation in with_folder or count > 1)

    return {relocation: count for relocation, count in votes.items() if credible(relocation, count)}


class _Index:
    """The repository's files by each ending of their paths."""

    def __init__(self, paths: Iterable[str]) -> None:
        self._by_path: dict[Parts, list[str]] = defaultdict(list)
        self._by_ending: dict[Parts, list[str]] = defaultdict(list)
        for path in paths:
            parts = _parts(path)
            self._by_path[parts].append(path)
            for start in range(len(parts)):
                self._by_ending[parts[start:]].append(path)

    def fit(self, spellings: Spellings, root: Path) -> _Fit:
        here = f"{root.as_posix()}/"
        paths = sorted((_normalised(path).removeprefix(here) for path in spellings), key=len)
        fits = [self._fit(path) for path in paths]
        best = max(fits, key=self._strength)
        tied = (fit for fit in fits if self._strength(fit) == self._strength(best))
        return best._replace(files=sorted({file for fit in tied for file in fit.files}))

    def relocated(self, parts: Parts, relocations: Iterable[_Relocation]) -> set[str]:
        """The files to which these relocations would take a reported path."""
        return {
            file
            for reported, actual in relocations
            if parts[: len(reported)] == reported
            for file in self._by_path.get(actual + parts[len(reported) :], ())
        }

    def _fit(self, path: str) -> _Fit:
        parts = _parts(path)
        for start in range(len(parts)):
            ending = parts[start:]
            if files := self._by_path.get(ending) or self._by_ending.get(ending):
                # Letter case only breaks ties, since tools on Windows change it.
                spelt_alike = [file for file in files if path.endswith(file)]
                return _Fit(parts, len(ending), spelt_alike or files)
        return _Fit(parts, 0, [])

    def _strength(self, fit: _Fit) -> float:
        """Spellings that hold a file's whole path are equally likely, however deep it lies."""
        return math.inf if fit.parts[-fit.shared :] in self._by_path else fit.shared


def file_name(path: str) -> str:
    """Paths can match only if this is the same for both."""
    return _parts(_normalised(path))[-1]


def _normalised(path: str) -> str:
    return posixpath.normpath(path.replace("\\", "/"))


def _parts(path: str) -> Parts:
    return tuple(fold(path).split("/"))
