"""From coverage reports to the covered lines of the scanned files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from defectscan.coverage.formats import read_report
from defectscan.coverage.lines import LineCoverage, merged
from defectscan.coverage.paths import file_name, match_paths
from defectscan.coverage.staleness import sign_of_staleness
from defectscan.errors import CoverageError
from defectscan.languages import known_language
from defectscan.languages.text import normalise
from defectscan.records.source import Source

_NAMED = 3


@dataclass(frozen=True)
class ScannedCode:
    root: Path
    paths: Sequence[str]  # of every source file
    sources: Mapping[str, Source]  # those that are ranked
    read: Callable[[str], bytes]


class MatchedCoverage(NamedTuple):
    files: dict[str, LineCoverage]
    warnings: tuple[str, ...]


def read_coverage(reports: Iterable[str], code: ScannedCode) -> MatchedCoverage:
    """All the reports as one. Raises CoverageError if any of them is of no use."""
    files: dict[str, LineCoverage] = {}
    warnings: list[str] = []
    for report in reports:
        try:
            usable, doubts = _usable_files(Path(report), code)
        except CoverageError as error:
            raise CoverageError(f"the coverage report {report} {error}") from error
        for path, lines in usable:
            files[path] = files[path] | lines if path in files else lines
        warnings += (f"{Path(report).name} {doubt}" for doubt in doubts)
    return MatchedCoverage(files, tuple(warnings))


def _usable_files(
    report: Path, code: ScannedCode
) -> tuple[list[tuple[str, LineCoverage]], list[str]]:
    """The ranked files that a report describes, and what it leaves in doubt."""
    names = {file_name(path) for path in code.sources}
    reported = merged(read_report(report, lambda path: file_name(path) in names))
    if not reported:
        raise CoverageError("names no source file. Check that it is Cobertura XML, or LCOV.")
    matches = match_paths(reported, code.paths, code.root)
    usable, stale = [], {}
    for spellings, path in matches.matched.items():
        file = reported[spellings]
        if path in code.sources and len(file.lines.executable):
            functions = code.sources[path].functions
            text = normalise(code.read(path))
            if sign := sign_of_staleness(file, known_language(path), text, functions):
                stale[path] = f"{path} ({sign})"
            else:
                usable.append((path, file.lines))
    misfits = _some([*stale.values()])
    if len(stale) > len(usable):
        raise CoverageError(
            f"is from another revision. It does not fit {misfits}."
            " Run the tests again, or name the revision that they ran on with --rev."
        )
    without_data = code.sources.keys() - matches.matched.values()
    ambiguous = [
        f"{spellings[0]} (it could be {' or '.join(files[:_NAMED])})"
        for spellings, files in matches.ambiguous.items()
        if without_data.intersection(files)
    ]
    doubts = []
    if stale:
        doubts.append(f"is from another revision of some files, so is not used for {misfits}.")
    if ambiguous:
        doubts.append(
            f"has paths that fit more than one file, and are not used: {_some(ambiguous)}."
            " Write it with paths from the repository's root."
        )
    if not usable:
        raise CoverageError(
            doubts[0]
            if doubts
            else f"matches no ranked file. It names {_some([paths[0] for paths in reported])}."
            " Check that it is this project's."
        )
    return usable, doubts


def _some(items: Sequence[str]) -> str:
    others = len(items) - _NAMED
    return ", ".join(items[:_NAMED]) + (f" and {others:,} more" if others > 0 else "")
