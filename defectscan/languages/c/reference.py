"""Measures C and C++ with lizard and its Halstead extension."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate
from typing import Any

from lizard import FileAnalyzer, get_extensions
from lizard_ext.lizardhalstead import HalsteadMetrics, get_classifier

from defectscan.errors import UnreadableSourceError
from defectscan.languages.formulas import derive
from defectscan.records.source import Constructs, Function, Metrics, Source, Span

# In a comment, these make lizard drop a function or the rest of the file.
_SILENCERS = re.compile(r"GENERATED CODE|#lizard forgive|DO NOT EDIT")
_SPACE_BEFORE_MARK = re.compile(r" (?=\W)")  # lizard writes `operator ==`


class _FileHalstead:
    """A lizard extension that counts the whole file; lizard's own counts only functions."""

    def __init__(self) -> None:
        self._operators: Counter[str] = Counter()
        self._operands: Counter[str] = Counter()

    def __call__(self, tokens: Iterator[str], reader: Any) -> Iterator[str]:
        classifier = get_classifier(reader)
        counters = {classifier.OPERATOR: self._operators, classifier.OPERAND: self._operands}
        for token in tokens:
            if (role := classifier.classify(token)) in counters:
                counters[role][token] += 1
            yield token

    def result(self) -> Any:
        return HalsteadMetrics(self._operators, self._operands)


def function_spans(text: str) -> tuple[Span, ...]:
    _, functions = _analyse(text, [])
    return tuple(Span(each.name, each.start_line, each.end_line) for each in functions)


def measure(text: str) -> Source:
    whole = _FileHalstead()
    code_lines, found = _analyse(text, ["halstead", whole])
    filled_before = [0, *accumulate(bool(line.strip()) for line in text.split("\n")[:-1])]

    def metrics(first: int, last: int, code: int, functions: list[Any], halstead: Any) -> Metrics:
        filled = filled_before[min(last, len(filled_before) - 1)] - filled_before[first - 1]
        return derive(
            total_lines=max(last - first + 1, code),
            code_lines=code,
            comment_lines=max(filled - code, 0),
            cyclomatic=sum(each.cyclomatic_complexity for each in functions),
            parameters=sum(each.parameter_count for each in functions),
            nesting=0,
            distinct_operators=halstead.distinct_operators,
            distinct_operands=halstead.distinct_operands,
            total_operators=halstead.total_operators,
            total_operands=halstead.total_operands,
        )

    functions = tuple(
        Function(
            _SPACE_BEFORE_MARK.sub("", each.unqualified_name),
            each.name,
            each.start_line,
            each.end_line,
            metrics(each.start_line, each.end_line, each.nloc, [each], each.halstead),
            Constructs(),
            identifiers=b"",
        )
        for each in found
    )
    return Source(metrics(1, len(filled_before) - 1, code_lines, found, whole.result()), functions)


def doubt(measured: Source, builtin: Source) -> str | None:
    """lizard gives no sign when it loses its place, so look for functions that it passed over."""
    covered = {line for f in measured.functions for line in range(f.start_line, f.end_line + 1)}
    for function in builtin.functions:
        if not covered & {function.start_line, function.end_line}:
            return f"lizard missed the function on line {function.start_line}, and perhaps others"
    return None


def _analyse(text: str, extensions: list[object]) -> tuple[int, list[Any]]:
    """The file's lines of code, and its functions in order."""
    text = _SILENCERS.sub(lambda found: found[0].swapcase(), text)
    try:
        file = FileAnalyzer(get_extensions(extensions)).analyze_source_code("a.cpp", text)
    except (IndexError, AttributeError) as error:
        raise UnreadableSourceError(f"lizard cannot parse it: {error}") from error
    # When confused, lizard may list the file itself as a function on line 0.
    functions = [function for function in file.function_list if function.start_line]
    return file.nloc, sorted(functions, key=lambda function: function.start_line)
