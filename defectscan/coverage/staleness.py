"""Tells that a report is of another revision of a file. Neither format names a commit."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from defectscan.coverage.lines import ReportedFile
from defectscan.languages.interface import Language
from defectscan.records.source import Function

_LONGEST_SIGNATURE = 8  # lines; llvm-cov places a function at its opening brace


def sign_of_staleness(
    reported: ReportedFile, language: Language, text: bytes, functions: Sequence[Function]
) -> str | None:
    """The first thing that the report says and that cannot be true of this normalised text."""
    rows = text.split(b"\n")[:-1]
    executable = reported.lines.executable.tolist()
    if not rows or not executable:  # coverage.py may list line 1 of an empty file
        return None
    if executable[-1] > len(rows):
        return f"it lists line {executable[-1]:,}, but the file ends at line {len(rows):,}"
    # llvm-cov lists whole regions, so only a run's ends are sure to be code.
    for first, last in _runs(executable):
        for line in (first, last):
            if not rows[line - 1].strip():
                return f"it lists line {line:,}, which is blank"
        if _is_comment(language, b"\n".join(rows[first - 1 : last])):
            return f"it lists line {first:,}, which is a comment"
    return _misplaced_function(reported, rows, functions)


def _runs(lines: list[int]) -> Iterator[tuple[int, int]]:
    """The first and last of each run of consecutive numbers."""
    listed = set(lines)
    firsts = (line for line in lines if line - 1 not in listed)
    return zip(firsts, (line for line in lines if line + 1 not in listed), strict=True)


def _is_comment(language: Language, fragment: bytes) -> bool:
    """A string that stands alone looks like a docstring, but may be executable."""
    return b'"' not in fragment and b"'" not in fragment and not language.code_of(fragment)


def _misplaced_function(
    reported: ReportedFile, rows: list[bytes], functions: Sequence[Function]
) -> str | None:
    namesakes = defaultdict(list)
    for function in functions:
        namesakes[function.qualified_name].append(function)
    for name, line in reported.function_lines.items():
        known = namesakes.get(name)
        if not known or any(f.start_line - f.preamble <= line <= f.end_line for f in known):
            continue
        # The compiler may have taken an arm of an #if that the extractor did not read.
        if name.encode() not in b"\n".join(rows[max(line - _LONGEST_SIGNATURE, 0) : line]):
            return f"it has {name} at line {line:,}, not {known[0].start_line:,}"
    return None
