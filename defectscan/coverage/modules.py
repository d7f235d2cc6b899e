"""Lays coverage over a ranking. Scores stay as they are."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from msgspec.structs import replace

from defectscan.coverage.lines import LineCoverage
from defectscan.languages import known_language
from defectscan.records.coverage import UntestedLines
from defectscan.records.report import RankedFile, RankedFunction, Report

_DIGITS = 6


def with_coverage(report: Report, files: Mapping[str, LineCoverage]) -> Report:
    """A file's untested fixes are the sum of those of its functions in the report."""
    expected = [function.expected_fixes for function in report.functions]
    functions = tuple(
        _covered_function(function, files.get(function.path), fixes)
        for function, fixes in zip(report.functions, expected, strict=True)
    )
    untested: dict[str, float] = defaultdict(float)
    for function in functions:
        untested[function.path] += function.untested_fixes or 0
    return replace(
        report,
        functions=functions,
        files=tuple(
            _covered_file(file, files.get(file.path), untested[file.path]) for file in report.files
        ),
    )


def _covered_function(
    function: RankedFunction, lines: LineCoverage | None, expected: float
) -> RankedFunction:
    first = function.start_line + known_language(function.path).definitions_run
    coverage = lines and lines.between(first, function.end_line).counts()
    untested = coverage and round(expected * (1 - coverage.share), _DIGITS)
    return replace(function, coverage=coverage, untested_fixes=untested)


def _covered_file(file: RankedFile, lines: LineCoverage | None, untested: float) -> RankedFile:
    coverage = lines and lines.counts()
    return replace(file, coverage=coverage, untested_fixes=coverage and round(untested, _DIGITS))


def untested_lines(
    report: Report, files: Mapping[str, LineCoverage], added: Mapping[str, Sequence[range]]
) -> tuple[UntestedLines, ...]:
    """Of the lines that a change `added` to each file, those that no test runs, riskiest first."""
    functions = defaultdict(list)
    for function in report.functions:
        functions[function.path].append(function)
    found = [
        stretch
        for file in report.files
        if file.path in files
        for lines in added.get(file.path, ())
        for stretch in _untested_stretches(file, functions[file.path], files[file.path], lines)
    ]
    # A file's score is never below its functions', so it would always come first.
    return tuple(sorted(found, key=lambda each: (each.function is None, -each.score)))


def _untested_stretches(
    file: RankedFile, functions: Sequence[RankedFunction], coverage: LineCoverage, added: range
) -> Iterator[UntestedLines]:
    """A stretch ends at a line that a test runs, and at a function's edge."""
    inside = coverage.between(added.start, added.stop - 1)
    innermost = {
        line: function
        for function in sorted(functions, key=lambda function: function.start_line)
        for line in range(
            max(function.start_line, added.start), min(function.end_line + 1, added.stop)
        )
    }
    ran = set(inside.covered.tolist())
    for (was_run, function), group in groupby(
        inside.executable.tolist(), key=lambda line: (line in ran, innermost.get(line))
    ):
        if not was_run:
            lines = list(group)
            yield UntestedLines(
                path=file.path,
                start_line=lines[0],
                end_line=lines[-1],
                function=function and function.qualified_name,
                score=(function or file).score,
            )
