from random import Random

import pytest

from defectscan.languages.c import C
from defectscan.languages.python import PYTHON


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        (C, b"if(a){x=-1;}\n", b"\tif (a) {\r\n  x = -1; /* why\n not */ } // so\r\n"),
        (C, b"#define A(x) \\\n", b"#define A(x)    \\\n"),
        (C, b"int a;\n", b"int a;\n/* The comment goes\n * on below\n"),
        (C, b"f(char *, int);\n", b"f(char */*name*/, int);\n"),
        (PYTHON, b"    x = f(a,b)\n", b"\n  # why\n    x = f( a, b )  # it's so\r\n"),
        (PYTHON, b"def f():\n    pass\n", b'def f():\n    """Do it.\n\n    Now."""\n    pass\n'),
        (PYTHON, b"", b"    r'''\n    Does it.\n    '''  # noqa\n"),
        (PYTHON, b"", b'    """The docstring goes\n    on below.\n'),
    ],
)
def test_comments_and_layout_make_no_difference(language, old, new):
    assert language.code_of(old) == language.code_of(new)


@pytest.mark.parametrize(
    ("language", "old", "new"),
    [
        (C, b"a + +b", b"a++ b"),
        (C, b"a & &b", b"a && b"),
        (C, b"int a;", b"inta;"),
        (C, b"// why\ra();\r", b"// why\rb();\r"),
        (C, b'"a b"', b'"a  b"'),
        (C, b'"http://a"', b'"http://b"'),
        (C, b'f(1, "*/");', b'f(2, "*/");'),
        (C, b"c = '\"'; a(); // \"", b"c = '\"'; b(); // \""),
        (C, b"  *p = 1;\n", b"  *p = 2;\n"),
        (C, b"  * p = (unsigned int) 1;\n", b"  * p = (unsigned int) 2;\n"),
        (C, b"      * (width + 1)\n", b"      * (width + 2)\n"),
        (C, b"a(); /* x */\n", b"b(); /* x */\n"),
        (C, b"  a(); \\\n", b"  a();\n"),
        (PYTHON, b"    return a\n", b"        return a\n"),
        (PYTHON, b"x = '#a'\n", b"x = '#b'\n"),
        (PYTHON, b'x = """a\n# b"""\n', b'x = """a\n# c"""\n'),
        (PYTHON, b'run(\n    """a"""\n)\n', b'run(\n    """b"""\n)\n'),
    ],
)
def test_a_change_to_code_is_a_difference(language, old, new):
    assert language.code_of(old) != language.code_of(new)


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (C, b'/* a\n b */ f("x y");\n// c\ni++', {2: b'f|(|"x y"|)|;', 4: b"i|++"}),
        (PYTHON, b'def f():\n  """Doc.\n  """\n  g()  # c\n', {1: b"def|f|(|)|:", 4: b"g|(|)"}),
    ],
)
def test_tokens_have_their_lines_and_leave_comments_out(language, text, expected):
    assert [(token.line, token.text) for token in language.tokens(text)] == [
        (line, token) for line, tokens in expected.items() for token in tokens.split(b"|")
    ]


PIECES = [
    *rb"""( ) [ ] { } " ' /* */ // \ # * / R"x( )x" R"( )" r f a 1 = def""".split(),
    *(b'"""', b"'''", b" ", b"def ", b"\\\n", b"\r\n", *[b"\n"] * 6),
]


@pytest.mark.parametrize("language", [C, PYTHON])
def test_reading_on_from_any_line_equals_reading_the_whole(language):
    random = Random(0)
    for _ in range(2000):
        text = b"".join(random.choices(PIECES, k=25))
        lines, whole = text.splitlines(keepends=True), language.contexts(text)
        assert len(whole) == text.count(b"\n") + 1
        at = random.randrange(len(whole))
        assert language.contexts(b"".join(lines[at:]), whole[at]) == whole[at:], text
