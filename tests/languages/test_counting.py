from math import log2
from zlib import crc32

import numpy as np
import pytest
from msgspec import structs

from defectscan.languages import extract
from defectscan.languages.c import CPP, C
from defectscan.languages.kinds import Kind
from defectscan.languages.python import PYTHON
from defectscan.languages.tokens import classify_bytes, tokenizer
from defectscan.records.source import Constructs
from tests.languages.reading import only, read

# The worked example of docs/metrics.md.
CLAMP = """
    int clamp(int value, int limit)
    {
        /* Negative means unlimited. */
        if (limit >= 0 && value > limit)
            return limit;

        return value;
    }
    """


def halstead(metrics):
    return (
        metrics.distinct_operators,
        metrics.total_operators,
        metrics.distinct_operands,
        metrics.total_operands,
    )


def lines(metrics):
    return metrics.total_lines, metrics.code_lines, metrics.comment_lines, metrics.blank_lines


def test_the_worked_example():
    metrics = only(C, CLAMP).metrics
    assert lines(metrics) == (8, 6, 1, 1)
    assert (metrics.cyclomatic, metrics.parameters, metrics.nesting) == (3, 2, 1)
    # Twice each: ( ) int return ;   Once each: , { } if >= && >
    # Operands: clamp, value three times, limit four times, 0
    assert halstead(metrics) == (12, 17, 4, 9)
    assert (metrics.halstead_length, metrics.halstead_vocabulary) == (26, 16)
    assert metrics.halstead_volume == 26 * log2(16) == 104
    assert (metrics.halstead_difficulty, metrics.halstead_level) == (13.5, 1 / 13.5)
    assert (metrics.halstead_effort, metrics.halstead_time) == (1404, 78)
    assert metrics.halstead_bugs == 104 / 3000
    assert metrics.maintainability == pytest.approx(89.1, abs=0.05)


@pytest.mark.parametrize(
    ("language", "operators", "operands", "code"),
    [
        (C, "* ++ = ++ == - ;", "p q 1", "*p++=q++==-1;"),
        (C, "<<= -> -- > ++ + ...", "a b c d", "a<<=b->c-->d+++..."),
        (C, "+ - + - .", "1.5e-3f .5 0x1p-2 0xfe 1 a b", "1.5e-3f+.5-0x1p-2+0xfe 1-a.b"),
        (CPP, ":: <=> return", "a b 1'000.0 this", "a::b<=>1'000.0 return this"),
        (CPP, "", """L"a" u8'b' R"(c)" "d" PRIu64 "e" """, """L"a"u8'b'R"(c)""d"PRIu64"e" """),
        (PYTHON, "**= // := -> not", "a b 1_0.e+1j None", "a**=b//1_0.e+1j:=None->not"),
        (PYTHON, "= { : } if", "x f't t >3 ' rb'c'", "x=f't{t:>3}'if rb'c'"),
    ],
)
def test_tokens_are_cut_as_the_language_cuts_them(language, operators, operands, code):
    operators, operands = operators.split(), operands.split()
    expected = (len(set(operators)), len(operators), len(set(operands)), len(operands))
    assert halstead(read(language, code).metrics) == expected


@pytest.mark.parametrize("language", [C, CPP, PYTHON])
def test_every_listed_word_is_one_token_of_its_kind(language):
    words = language.vocabulary
    code = b" ".join([*words, b"iffy", b"static_assertion"])
    tokens = tokenizer(language).tokenize(code, code, classify_bytes(code))
    assert tokens.kinds.tolist() == [*words.values(), Kind.NAME, Kind.NAME]


def test_names_that_differ_in_any_one_place_are_distinct():
    words = {
        "a" * at + letter + "a" * (length - at - 1)
        for length in range(1, 40)
        for at in range(length)
        for letter in "abcq"
    }
    assert halstead(read(C, " ".join(2 * sorted(words))).metrics)[2:] == (
        len(words),
        2 * len(words),
    )


def test_lines_of_c():
    code = """
        #define A 1 /* starts
                       ends */
        // one

        /* two

           three */ char *s = "\\
        ";
        #if 0
        // four
        dead();
        #endif
        """
    assert lines(read(C, code).metrics) == (12, 6, 4, 2)


def test_docstrings_are_comments_and_other_strings_are_code():
    code = '''
        def f():
            """One.

            Two.
            """
            # three
            return """

            """  # code
        '''
    metrics = only(PYTHON, code).metrics
    assert (lines(metrics), halstead(metrics)) == ((9, 4, 4, 1), (5, 5, 2, 2))


def test_a_nested_function_keeps_its_tokens_but_shares_its_lines():
    source = read(PYTHON, "def f(a):\n  def g(b, c): return b or c\n  return g\nx = f if y else 1")
    outer, inner = (function.metrics for function in source.functions)
    assert (halstead(outer), outer.code_lines) == ((5, 5, 3, 3), 3)
    assert (halstead(inner), inner.code_lines) == ((7, 7, 3, 5), 1)
    assert halstead(source.metrics) == (10, 15, 8, 12)
    assert (source.metrics.cyclomatic, source.metrics.parameters) == (4, 3)


def test_an_empty_file_measures_nothing():
    *counts, maintainability = structs.astuple(read(CPP, b"").metrics)
    assert (any(counts), maintainability) == (False, 100)


def test_constructs_and_identifiers():
    code = """
        int copy(struct s *to) {
            mutex_lock(&to->block);
            while (to->n-- > 0) { if (!malloc(to->n * 2)) break; }
            assert(to[0] != "x");
            return 0;
        }
        """
    function = only(C, code)
    assert function.constructs == Constructs(calls=3, strings=1)
    names = b"copy s to mutex_lock block n malloc assert".split()
    assert np.frombuffer(function.identifiers, "<u4").tolist() == sorted(map(crc32, names))


def test_leaving_out_what_only_ranking_reads_changes_no_metric():
    (lean,) = extract("builtin", C, CLAMP.encode(), for_ranking=False).functions
    (full,) = extract("builtin", C, CLAMP.encode()).functions
    assert lean == structs.replace(full, constructs=Constructs(), identifiers=b"") != full
