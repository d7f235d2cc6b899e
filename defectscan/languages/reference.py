"""The extractor whose numbers are lizard's (C and C++) and radon's (Python).

What neither tool measures (nesting, constructs and identifiers) comes from the built-in extractor.
"""

from msgspec import structs

from defectscan.languages import builtin
from defectscan.languages.interface import Language
from defectscan.languages.text import decode
from defectscan.records.source import Function, Source


def extract(language: Language, content: bytes, for_ranking: bool) -> Source:
    tool = language.reference_tool()
    measured = tool.measure(decode(content))
    own = builtin.extract(language, content, for_ranking)
    # The tools may start a function on another line, but they agree on its last.
    twins = {(function.name, function.end_line): function for function in own.functions}
    functions = tuple(
        _complete(function, twins.get((function.name, function.end_line)))
        for function in measured.functions
    )
    metrics = structs.replace(measured.metrics, nesting=own.metrics.nesting)
    return Source(metrics, functions, tool.doubt(measured, own))


def _complete(function: Function, twin: Function | None) -> Function:
    if twin is None:
        return function
    metrics = structs.replace(function.metrics, nesting=twin.metrics.nesting)
    return structs.replace(
        function,
        metrics=metrics,
        constructs=twin.constructs,
        identifiers=twin.identifiers,
        signature=twin.signature,
    )
