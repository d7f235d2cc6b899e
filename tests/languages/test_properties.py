import pkgutil
import re
from contextlib import suppress
from importlib import import_module

from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import structs

from defectscan import languages
from defectscan.errors import UnreadableSourceError
from defectscan.languages.c import CPP, C
from defectscan.languages.python import PYTHON
from tests.languages.reading import read

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=300)
LANGUAGES = st.sampled_from([C, CPP, PYTHON])
PIECES = [
    *rb"""{ } ( ) [ ] < > ; : :: , = * && ~ -> ... . " ' ''' /* */ // \ # @ ! 1 1e+ R"( )" f" f'{
    #if #else #endif 0 a A f(a) f(){ struct class namespace template operator requires try catch
    if else def lambda match case assert void""".split(),
    *(b"\n", b"\n ", b"\n\t", b" ", b"\r", b"\f", b"\x01", "é".encode()),
]
SOUP = st.lists(st.sampled_from(PIECES), max_size=60).map(b"".join)

C_STATEMENTS = st.recursive(
    st.sampled_from(["a = b && c ? 1.5 : 'x' ;", 'f ( "/*" , p -> q ++ ) ;', "T && r = s ;"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(["if ( a ) {{ {} }} else {{ {} }}", "for ( ; ; ) {{ {} {} }}"]),
        inner,
        inner,
    ),
    max_leaves=6,
)
C_GAPS = ["\n", "\r\n", "\n\n\t", "/* if ( { ' */ ", ' // } " &&\n']
PYTHON_LINES = [
    "def f(a, b=(1,",
    "  2)):",
    "    for c in a:",
    "        if c or '#':",
    "            yield f'{c if b else 0}'",
    "    else:",
    "        return [d",
    "for d in b]",
]
PYTHON_GAPS = ["\r\n", "\n\n", "  # if ( ' \\\n", "\n# def g():\n", "\n          \n"]


def without_lines(function):
    layout = ("total_lines", "code_lines", "comment_lines", "blank_lines", "maintainability")
    metrics = structs.replace(function.metrics, **dict.fromkeys(layout, 0))
    return structs.replace(function, start_line=0, end_line=0, preamble=0, metrics=metrics)


def joined(pieces, gaps, data):
    return "".join(piece + data.draw(st.sampled_from(gaps)) for piece in pieces).encode()


@seeded
@given(LANGUAGES, SOUP | st.binary(max_size=200))
def test_any_bytes_give_a_consistent_result_or_a_refusal(language, content):
    language.code_of(content)
    with suppress(UnreadableSourceError):
        source = read(language, content)
        starts = [function.start_line for function in source.functions]
        assert starts == sorted(starts)
        for function in source.functions:
            assert 1 <= function.start_line <= function.end_line <= source.metrics.total_lines
            assert min(structs.astuple(function.metrics)) >= 0


@seeded
@given(C_STATEMENTS, st.data())
def test_comments_and_layout_change_only_the_lines_of_cpp(statements, data):
    plain = f"static int A :: f ( int a , B < C > b ) const {{ {statements} }}"
    spread = joined(plain.split(), C_GAPS, data)
    (expected,), (function,) = read(CPP, plain).functions, read(CPP, spread).functions
    assert without_lines(function) == without_lines(expected)
    assert CPP.code_of(spread) == CPP.code_of(plain.encode())


@seeded
@given(st.data())
def test_comments_and_layout_change_only_the_lines_of_python(data):
    plain, spread = "\n".join(PYTHON_LINES).encode(), joined(PYTHON_LINES, PYTHON_GAPS, data)
    (expected,), (function,) = read(PYTHON, plain).functions, read(PYTHON, spread).functions
    assert without_lines(function) == without_lines(expected)
    assert PYTHON.code_of(spread) == PYTHON.code_of(plain)


def repeated_possessively(parsed):
    """The operations in each body that a parsed pattern repeats possessively."""
    if isinstance(parsed, tuple) and parsed[0] is re._parser.POSSESSIVE_REPEAT:
        yield [operation.name for operation, _ in parsed[1][2]]
    if isinstance(parsed, tuple | list | re._parser.SubPattern):
        for part in parsed:
            yield from repeated_possessively(part)


def test_patterns_avoid_the_possessive_groups_that_early_python_3_11_misreads():
    modules = pkgutil.walk_packages(languages.__path__, f"{languages.__name__}.")
    bodies = {
        tuple(body)
        for module in modules
        for value in vars(import_module(module.name)).values()
        if isinstance(value, re.Pattern)
        for body in repeated_possessively(re._parser.parse(value.pattern, value.flags))
    }
    assert bodies == {("ATOMIC_GROUP",), ("IN",), ("LITERAL",), ("NOT_LITERAL",)}
