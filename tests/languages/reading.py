"""Short ways to run the extractors on a snippet."""

from textwrap import dedent

from defectscan.languages import extract, function_spans
from defectscan.records.source import Span


def read(language, text, extractor="builtin"):
    """The snippet's Source. Every use also checks that `function_spans` agrees with it."""
    content = text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode()
    source = extract(extractor, language, content)
    assert function_spans(extractor, language, content) == tuple(
        Span(function.qualified_name, function.start_line, function.end_line, function.preamble)
        for function in source.functions
    )
    return source


def names(language, text):
    source = read(language, text)
    assert source.doubt is None
    return [function.qualified_name for function in source.functions]


def shapes(source):
    return [
        (each.qualified_name, each.start_line, each.end_line, each.metrics.cyclomatic)
        for each in source.functions
    ]


def only(language, text):
    """The one function in a snippet."""
    source = read(language, text)
    assert source.doubt is None
    (function,) = source.functions
    return function
