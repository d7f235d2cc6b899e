import lizard
import pytest
from radon.complexity import cc_visit
from radon.metrics import h_visit, mi_visit
from radon.raw import analyze

from defectscan.errors import UnreadableSourceError
from defectscan.languages import extract, function_spans
from defectscan.languages.c import CPP, C
from defectscan.languages.python import PYTHON
from tests.languages.reading import read, shapes

CPP_CODE = """\
namespace n {
// Says whether it is in.
bool Span::operator==(int v, int w)
{
    // both ends

    if (v < lo && v > hi) { while (w) w--; }
    return true;
}
}
"""
PYTHON_CODE = '''\
class Span:
    def holds(self, v):
        """Both ends."""

        # closed
        if v > 1:
            return self.lo <= v + 1 and v < self.hi
'''


def test_cpp_numbers_are_lizards():
    analyser = lizard.FileAnalyzer(lizard.get_extensions(["halstead"]))
    file = analyser.analyze_source_code("a.cpp", CPP_CODE)
    (expected,) = file.function_list
    source = read(CPP, CPP_CODE, "reference")
    (function,) = source.functions
    metrics = function.metrics
    assert (function.name, function.start_line, function.end_line) == ("operator==", 3, 9)
    assert metrics.cyclomatic == expected.cyclomatic_complexity
    assert (metrics.code_lines, metrics.comment_lines, metrics.blank_lines) == (expected.nloc, 1, 1)
    assert metrics.parameters == expected.parameter_count
    assert metrics.halstead_effort == pytest.approx(expected.halstead.effort)
    assert (source.metrics.code_lines, source.doubt) == (file.nloc, None)
    assert source.metrics.halstead_length > metrics.halstead_length


def test_python_numbers_are_radons():
    source = read(PYTHON, PYTHON_CODE, "reference")
    (function,) = source.functions
    assert shapes(source) == [("Span.holds", 2, 7, cc_visit(PYTHON_CODE)[1].complexity)]
    assert function.metrics.halstead_effort == pytest.approx(h_visit(PYTHON_CODE).total.effort)
    assert (function.metrics.comment_lines, function.metrics.parameters) == (2, 2)
    assert source.metrics.code_lines == analyze(PYTHON_CODE).sloc
    assert source.metrics.maintainability == pytest.approx(mi_visit(PYTHON_CODE, multi=True))


@pytest.mark.parametrize(("language", "code"), [(CPP, CPP_CODE), (PYTHON, PYTHON_CODE)])
def test_what_the_tools_lack_comes_from_the_builtin_extractor(language, code):
    (function,) = read(language, code, "reference").functions
    (own,) = read(language, code).functions
    assert function.identifiers == own.identifiers != b""
    assert function.constructs == own.constructs
    assert function.metrics.nesting == own.metrics.nesting > 0


@pytest.mark.parametrize("comment", ["not GENERATED CODE", "#lizard forgives"])
def test_comments_cannot_make_lizard_drop_functions(comment):
    assert shapes(read(C, f"// {comment}\nint f() {{}}", "reference")) == [("f", 2, 2, 1)]


def test_lizards_stand_in_for_the_file_is_not_a_function():
    code = '[[ 0 : requires ]] (a) #ifdef A\n )" class A: extern {} 0 * class operator() {}'
    assert read(C, code, "reference").functions == ()


def test_functions_that_lizard_loses_are_reported():
    code = "void f() {\n#if A\nif (a) {\n#else\nif (b) {\n#endif\n}}\nvoid g() {}"
    assert "lizard missed the function on line" in read(C, code, "reference").doubt


@pytest.mark.parametrize("reader", [extract, function_spans])
def test_syntax_that_radon_cannot_parse_is_a_skip(reader):
    with pytest.raises(UnreadableSourceError, match=r"line 1.*--extractor builtin"):
        reader("reference", PYTHON, b"print 'old'\n")
