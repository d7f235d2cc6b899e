import pytest

from defectscan.languages.c import CPP, C
from defectscan.languages.python import PYTHON
from tests.languages.reading import only, read, shapes


@pytest.mark.parametrize(
    ("body", "branches"),
    [
        ("if (a) b(); else if (c) d(); else e();", 2),
        ("do { a(); } while (b);", 1),
        ("switch (a) { case 1: case'x': break; default: break; }", 2),
        ("try { a(); } catch (A &&a) {} catch (...) {}", 2),
        ("return a ?: b and c or d;", 3),
        ("if constexpr (a) {}", 1),
        ("f(a && b, c&&d); g[i](a && b); x = a ? b && c : d;", 5),
        ("x = a && *p && !q && (r) && -1 && i++ && s == t;", 6),
        ("for (i = 0; a && b; i++) {}", 2),
        ("for (auto x : a && b ? c : d) {}", 3),
        ("return (args && ...) + (... && args);", 2),
        ("each([&](int a) { return a && b; });", 1),
        ("T &&a = b; const vector<T>&& c = d; auto &&[e, f] = g; int &&h{1};", 0),
        ("forward<T &&>(a); (T &&)b; using R = T &&;", 0),
        ("for (Row &&row : rows) {}", 1),
        ("each([](A &&a, B<int> &&b) mutable {}, [](Ts &&...rest) -> int {});", 0),
        ("void *to[] = {&&one, &&two}; p = &&three;", 0),
        ("FOR_EACH(a, b) { iffy(); _if(); }", 0),
    ],
)
def test_branches_in_cpp(body, branches):
    assert only(CPP, f"void f(T &&t) {{ {body} }}").metrics.cyclomatic == 1 + branches


def test_initialisers_branch_but_signatures_do_not():
    code = "A::A(int a = b ? 1 : 2) noexcept(c && d) requires E || F : g(a ? 1 : 2) {}"
    assert only(CPP, code).metrics.cyclomatic == 2


def test_cpp_keywords_are_plain_names_in_c():
    assert only(C, "int f(int or, int and) { catch(or, and); }").metrics.cyclomatic == 1


@pytest.mark.parametrize(
    ("body", "branches"),
    [
        ("if a: pass\nelif b: pass\nelse: pass", 2),
        ("while a: pass\nelse: pass", 2),
        ("for a in b:\n  if a: pass\n  else: pass", 2),
        ("for a in b:\n  if a: pass\nelse: pass", 3),
        ("try: pass\nexcept* A: pass\nexcept* B: pass\nelse: pass\nfinally: pass", 3),
        ("try: pass\nexcept A, B: pass", 1),
        ("with a as b, c: pass", 0),
        ("assert a and b, c if d else e", 1),
        ("x = a or b; assert c or d; y = e or f", 3),
        ("x = [a for a in b if c if d for e in f]", 4),
        ("x = (a\n  if b\nelse c)", 1),
        ("x = a \\\nor b", 1),
        ("x = lambda: a if b else c", 1),
        ("match a:\n  case 1 | 2: pass\n  case [b] if b and c: pass\n  case other: pass", 3),
        ("match a:\n  case {1: b} if b: pass\n  case None: x = b if c else d", 3),
        ("match (a,\n  b):\n  case _: pass", 0),
        ("match = case = 1\nmatch(a)\ncase[a]: int = 1\ntype = if_ = 2", 0),
        ("x = 'if' \"or\" '''\nfor''' # and", 0),
        ("x = f'{a or b!r:>{c or d}} if {{e or f}} {g:or}'", 2),
        ("x = rf'\\{a or b}' F'\\N{for all} {c != d or e}' t'{f or g}' b'{h or i}'", 3),
        ("x = f'{f'{a or b}' + '}' if c else {1: 2}[1]}'", 2),
        ("x = f'{\n a # it's or\n or b}' f'''it's\n{c or d}'''", 2),
        ("x = a if'{b or c}'else d", 1),
        ("class A:\n  x = a or b", 0),
    ],
)
def test_branches_in_python(body, branches):
    code = "def f():\n " + body.replace("\n", "\n ")
    assert only(PYTHON, code).metrics.cyclomatic == 1 + branches


def test_python_decorators_and_defaults_are_nobodys_branches():
    source = read(
        PYTHON,
        """
        def outer():
            @wrap(a or b)
            def inner(c=d or e): return c or d
        """,
    )
    assert shapes(source) == [("outer", 1, 3, 1), ("outer.inner", 3, 3, 2)]


@pytest.mark.parametrize(
    ("language", "code", "nesting"),
    [
        (C, "void f() { int a[][1] = {{1}}; }", 0),
        (C, "void f() { if (a) b(); else if (c) { d(); } }", 1),
        (C, "void f() { for (;;) { switch (a) { case 1: if (b) c(); } } do {} while (a); }", 3),
        (CPP, "namespace n { struct A { A() : a{1} { try { if (a) {} } catch (B) {} } }; }", 2),
        (PYTHON, "def f():\n x = [a for a in b if c]", 0),
        (PYTHON, "def f():\n if a: pass\n elif b: pass\n else:\n  match = 1", 1),
        (PYTHON, "def f():\n with a:\n  match b:\n   case 1:\n    while c: pass", 3),
        (PYTHON, "if a:\n class B:\n  def f():\n   try: pass\n   finally: pass", 1),
    ],
)
def test_nesting_is_the_depth_of_the_deepest_control_statement(language, code, nesting):
    assert only(language, code).metrics.nesting == nesting
