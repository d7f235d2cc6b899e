"""Files that metric tools misread. The answers in cases/expected.json are model-labelled."""

import json
from pathlib import Path

import pytest

from defectscan.languages import extract, function_spans, known_language
from defectscan.records.source import Span

CASES = Path(__file__).parent / "cases"
EXPECTED = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize("name", EXPECTED)
def test_functions_lines_and_complexity_are_as_labelled(name):
    source = extract("builtin", known_language(name), (CASES / name).read_bytes())
    found = [
        {
            "name": function.name,
            "start_line": function.start_line,
            "end_line": function.end_line,
            "cyclomatic": function.metrics.cyclomatic,
        }
        for function in source.functions
    ]
    assert found == EXPECTED[name]
    assert source.doubt is None


@pytest.mark.parametrize("name", EXPECTED)
def test_function_spans_agrees_with_extract(name):
    arguments = ("builtin", known_language(name), (CASES / name).read_bytes())
    assert function_spans(*arguments) == tuple(
        Span(function.qualified_name, function.start_line, function.end_line, function.preamble)
        for function in extract(*arguments).functions
    )
