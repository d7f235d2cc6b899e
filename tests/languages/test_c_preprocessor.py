import pytest

from defectscan.languages.c import CPP
from tests.languages.reading import read, shapes

# In each, " | " stands for a line end.
ARMS = {
    "whole functions in both arms": (
        "#ifdef A | void f() {} | #else | void f() {} | #endif",
        [("f", 2, 2, 1), ("f", 4, 4, 1)],
    ),
    "whole statements in both arms": (
        "void f() { | #if A | if (a) b(); | #elif B | while (a) b(); | #endif | }",
        [("f", 1, 7, 3)],
    ),
    "rival signatures": (
        "#ifdef W | int wmain(int a) | #else | int main(int a) | #endif | { | }",
        [("wmain", 2, 7, 1)],
    ),
    "rival signatures with the brace": (
        "#if A | int f(int a) { | #else | int f() { | #endif | }",
        [("f", 2, 6, 1)],
    ),
    "rival starts of a parameter list": (
        "#if A | int f(int a, | #else | int f( | #endif | int b) { | }",
        [("f", 2, 7, 1)],
    ),
    "rival ends of a parameter list": (
        "int f(int a | #if A | , int b) | #else | ) | #endif | { | }",
        [("f", 1, 8, 1)],
    ),
    "old and new style": (
        "#if STDC | int f(int a) | #else | int f(a) int a; | #endif | { | }",
        [("f", 2, 7, 1)],
    ),
    "rival bodies": (
        "int f() | #if A | { return a ? 1 : 2; } | #else | { return 0; } | #endif",
        [("f", 1, 5, 2)],
    ),
    "rival initialisers with bodies": (
        "A::A() : | #if A | a(1) {} | #else | a(2) {} | #endif",
        [("A::A", 1, 3, 1)],
    ),
    "a split condition": (
        "void f() { | #if A | if (a && | #else | if (b || c || | #endif | d) {} | }",
        [("f", 1, 8, 3)],
    ),
    "a block opened and closed under one condition": (
        "void f() { | #if A | if (a) { | #endif | b(); | #if A | } | #endif | }",
        [("f", 1, 9, 2)],
    ),
    "opposite conditions": (
        "void f() { | #ifdef A | if (a) { | #endif | b(); | #if !A | for (;;) { | #endif | }}",
        [("f", 1, 9, 2)],
    ),
    "a block closed in the #else of the opposite condition": (
        "void f() { | #if A | do { | #endif | #if !A | b(); | #else | } while (0); | #endif | }",
        [("f", 1, 10, 2)],
    ),
    "lone arms that are rivals": (
        "#ifdef A | void f(A a) { | #endif | #ifdef B | void f(B b) { | #endif | }",
        [("f", 2, 7, 1)],
    ),
    "a conjunction that an earlier choice rules out": (
        "#ifdef A | #elif B | union { | #endif | A f() {} | #if !defined A && B | } | #endif",
        [("f", 5, 5, 1)],
    ),
    "whole functions beside a rival signature": (
        "#if A | int f(int a) { | #else | int g() {} | int f() { | #endif | }",
        [("f", 2, 7, 1)],
    ),
    "dead arms": (
        "#if 0 /* no */ | void a() { | #elif (0) && B | void b() {} | #else | void f() {} | #endif",
        [("f", 6, 6, 1)],
    ),
    "the arm after #if 1": (
        "#if 1 | void f() {} | #else | void g() {} | #endif",
        [("f", 2, 2, 1)],
    ),
    "a live alternative to 0": ("#if 0 || A | void f() {} | #endif", [("f", 2, 2, 1)]),
    "groups inside a dead arm": (
        "#if 0 | #ifndef A | it's { | #else | void g() {} | #endif | #endif | void f() {}",
        [("f", 8, 8, 1)],
    ),
    "spaced and continued directives": (
        "  #  if \\ | 0 | void g() { | \t# endif // 0 | void f() {}",
        [("f", 5, 5, 1)],
    ),
}


@pytest.mark.parametrize(("lines", "expected"), ARMS.values(), ids=ARMS)
def test_arms_are_chosen_so_that_the_code_balances(lines, expected):
    source = read(CPP, f"{lines} | void last() {{}}".replace(" | ", "\n").encode())
    *functions, last = shapes(source)
    assert (functions, last[0], source.doubt) == (expected, "last", None)
