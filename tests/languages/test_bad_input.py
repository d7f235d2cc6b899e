import pytest

from defectscan.errors import UnreadableSourceError
from defectscan.languages import extract, function_spans, structure
from defectscan.languages.c import CPP, C
from defectscan.languages.python import PYTHON
from defectscan.records.source import MAX_SOURCE_BYTES
from tests.languages.reading import read, shapes

GREETING = '// {0}\nint f(int a)\n{{\n    return a ? "{0}" : 0;\n}}\n'


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "words"),
    [
        ("utf-8-sig", "größe"),
        ("utf-16", "größe"),
        ("utf-16-be", "größe"),
        ("utf-32", "größe"),
        ("cp1252", "déjà vu"),
        ("cp1251", "Привет"),
        ("shift_jis", "ソフトの機能"),  # ends in the byte of a backslash
    ],
)
def test_encodings_and_line_ends_make_no_difference(encoding, words, line_end):
    text = GREETING.format(words)
    assert read(C, text.replace("\n", line_end).encode(encoding)) == read(C, text.encode())


def test_a_no_break_space_is_a_space():
    code = "def f(a):\n return a or 1"
    assert read(PYTHON, code.replace(" ", "\N{NO-BREAK SPACE}")) == read(PYTHON, code)


def test_a_stray_carriage_return_does_not_start_a_line():
    assert shapes(read(C, b"int a;\r\r\nint f() {\r}\n")) == [("f", 2, 2, 1)]


@pytest.mark.parametrize("reader", [extract, function_spans])
@pytest.mark.parametrize("extractor", ["builtin", "reference"])
def test_binary_and_oversized_content_is_refused(reader, extractor):
    with pytest.raises(UnreadableSourceError, match="binary"):
        reader(extractor, C, b"\x7fELF\x02\x01\x01" + bytes(9) + bytes(range(256)))
    with pytest.raises(UnreadableSourceError, match="32 MiB"):
        reader(extractor, C, bytes(MAX_SOURCE_BYTES + 1))


@pytest.mark.parametrize("language", [C, PYTHON])
def test_too_many_tokens_are_refused_but_a_long_string_is_one(language):
    table = b"1," * (structure.MAX_TOKENS_AND_LINES // 2)
    with pytest.raises(UnreadableSourceError, match="7,000,000 tokens"):
        extract("builtin", language, b"t = {%s}" % table)
    assert extract("builtin", language, b't = "%s"' % table).metrics.total_operands == 2


@pytest.mark.parametrize(("language", "text"), [(C, b"int f() {}\n"), (PYTHON, b"def f(): 1\n")])
def test_too_many_functions_are_refused(monkeypatch, language, text):
    monkeypatch.setattr(structure, "MAX_FUNCTIONS", 3)
    assert len(read(language, text * 3).functions) == 3
    with pytest.raises(UnreadableSourceError, match="limit of 3 functions"):
        read(language, text * 4)


@pytest.mark.parametrize(
    ("language", "content"),
    [
        (CPP, b"namespace a {" * 5000 + b"}" * 5000),
        (CPP, b"void f() { struct {" * 5000 + b"};}" * 5000),
        (PYTHON, b"".join(b" " * depth + b"def f():\n" for depth in range(600))),
    ],
    ids=["namespaces", "local classes", "functions"],
)
def test_endless_scopes_are_refused(language, content):
    with pytest.raises(UnreadableSourceError, match="nested too deeply"):
        extract("builtin", language, content)


def test_deep_blocks_are_measured():
    (function,) = read(C, b"void f() {" + b"if (a) {" * 5000 + b"}" * 5001).functions
    assert function.metrics.nesting == 5000


# In each, " | " stands for a line end.
@pytest.mark.parametrize(
    ("language", "lines", "doubt", "found"),
    [
        (C, "void f() {} | /* open | void g() {}", "comment on line 2", "f"),
        (CPP, 'void f() {} | auto s = R"x(open)" | void g() {}', "string on line 2", "f"),
        (C, "void f() {} | #if A | void g() {}", "#if on line 2", "f g"),
        (C, "void f() { |   if (a) { |   b(); | } | void g() { | }", "brace on line 2", "f g"),
        (C, "void f() { |   b(); |  | void g() { | }", "brace on line 1", "f g"),
        (C, "void f() { |   b(); |   } |   c(); | } | void g() {}", "brace on line 3", "f g"),
        (C, "void f() {} | } | void g() {}", "brace on line 2", "f g"),
        (C, "} | void f() {} | void g() {", "brace on line 1", "f g"),
        (C, "void f() {} | void g() { |   if (a) {", "brace on line 2", "f g"),
        (C, "void f(int a { | } | void g() {}", "block on line 1", "g"),
        (C, "BEGIN(f) | a(); | if (a) { | } | END | void g() {}", "block on line 3", "g"),
        (PYTHON, "def f(): |   a = (1, | def g(): pass", "statement on line 2", "f g"),
        (PYTHON, "def f(): |   a = [", "statement on line 2", "f"),
        (PYTHON, "def f(): |   ''' | def g(): pass", "string on line 2", "f"),
        (PYTHON, "def f(): |   f'{a' | def g(): pass", "f-string on line 2", "f g"),
        (PYTHON, "def f(): " + "f'{" * 500 + " | def g(): pass", "f-string on line 1", "f g"),
    ],
)
def test_lost_structure_is_reported_and_the_rest_recovered(language, lines, doubt, found):
    source = read(language, lines.replace(" | ", "\n").encode())
    assert doubt in source.doubt
    assert [function.name for function in source.functions] == found.split()
