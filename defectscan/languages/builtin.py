"""The default extractor: mask the text, find its functions, then count them all at once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import repeat
from textwrap import shorten

import numpy as np

from defectscan.languages import masks
from defectscan.languages.counting import count_halstead, count_lines, find_owners
from defectscan.languages.formulas import derive
from defectscan.languages.interface import Language
from defectscan.languages.structure import Definition
from defectscan.languages.text import normalise
from defectscan.languages.tokens import classify_bytes, tokenizer
from defectscan.languages.traits import find_traits
from defectscan.records.source import Constructs, Function, Source, Span

# A list in parentheses, two deep at most, and any `const`. `operator()` has a pair before it.
_PARAMETERS = re.compile(rb"\((?!\)\s*\()(?>[^()]++|\([^()]*+\))*+\)(?:\s*const\b)?")
_NOT_COMMENT = re.compile(rb"[^%s]++" % masks.COMMENT)
_LONGEST_SIGNATURE = 100


def function_spans(language: Language, content: bytes) -> tuple[Span, ...]:
    file = language.parse(normalise(content))
    count, spans = file.text.count, []
    line, counted = 1, 0
    for function in file.definitions:
        line += count(b"\n", counted, function.start)
        counted = function.start
        last = line + count(b"\n", function.start, function.end - 1)
        spans.append(Span(function.qualified_name, line, last, function.preamble(file.text)))
    return tuple(spans)


def extract(language: Language, content: bytes, for_ranking: bool) -> Source:
    file = language.parse(normalise(content))
    text, definitions = file.text, file.definitions
    code = file.counted_code()
    classes = classify_bytes(code)
    tokens = tokenizer(language).tokenize(text, code, classes)
    spans = np.array([(0, len(text)), *[(each.start, each.end) for each in definitions]])
    bodies = np.array([len(text), *[each.body for each in definitions]])
    owners = find_owners(tokens, spans)

    lines = count_lines(text, classes, spans)
    halstead = count_halstead(tokens, owners, len(spans))
    flow = file.flow(tokens, owners, bodies)
    cyclomatic = [branches + 1 for branches in flow.branches[1:]]
    parameters = [each.parameters for each in definitions]
    whole, *metrics = map(
        derive,
        lines.total,
        lines.code,
        lines.comment,
        [sum(cyclomatic) + flow.branches[0], *cyclomatic],
        [sum(parameters), *parameters],
        [max(flow.nesting), *flow.nesting[1:]],
        halstead.distinct_operators,
        halstead.distinct_operands,
        halstead.total_operators,
        halstead.total_operands,
    )
    functions = map(
        Function,
        [each.name for each in definitions],
        [each.qualified_name for each in definitions],
        lines.first[1:],
        lines.last[1:],
        metrics,
        *(
            find_traits(text, tokens, owners, bodies)
            if for_ranking and definitions
            else (repeat(Constructs()), repeat(b""))
        ),
        [each.preamble(text) for each in definitions],
        _signatures(definitions, text, code),
    )
    return Source(whole, tuple(functions), file.doubts.first)


def _signatures(definitions: Sequence[Definition], text: bytes, code: bytes) -> Iterator[str]:
    namesakes = Counter(each.qualified_name for each in definitions)
    for each in definitions:
        found = namesakes[each.qualified_name] > 1 and _PARAMETERS.search(
            code, each.start, each.body
        )
        if not found:
            yield ""
            continue
        # Masks hide literals too, so the text is taken from between the comments.
        parts = _NOT_COMMENT.finditer(code, *found.span())
        spelt = b"".join([text[part.start() : part.end()] for part in parts])
        words = " ".join(spelt.decode(errors="replace").split())
        words = words.replace("( ", "(").replace(" )", ")")
        is_long = len(words) > _LONGEST_SIGNATURE
        yield shorten(words, _LONGEST_SIGNATURE, placeholder="...)") if is_long else words
