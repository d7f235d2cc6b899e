import random
import subprocess

import pytest

from defectscan.languages import known_language
from defectscan.unfixed.hunks import CONTEXT_LINES, split_hunks, with_context
from defectscan.unfixed.passages import statements_in


def split(suffix, text, first_line=1):
    statements = statements_in(known_language(suffix), text.encode(), first_line)
    return [(each.line, each.role, b" ".join(each.tokens).decode()) for each in statements]


def test_statements_of_c():
    text = """#include <a.h>
static int f(int a,
             int b) {
  for (i = 0; i < a; i++) if (g(i)) break; else { h(a, b); }
  each_item(list) { case 1: x = a ? 1 : 2; }
out: if (std::max(a)) {}
}"""
    assert split(".c", text) == [
        (1, "import", "# include < a . h >"),
        (2, "head", "static int f ( int a , int b )"),
        (4, "test", "for ( i = 0 ; i < a ; i ++ )"),
        (4, "test", "if ( g ( i ) )"),
        (4, "plain", "break"),
        (4, "plain", "else"),
        (4, "plain", "h ( a , b )"),
        (5, "plain", "each_item ( list )"),
        (5, "plain", "case 1"),
        (5, "plain", "x = a ? 1 : 2"),
        (6, "plain", "out :"),
        (6, "test", "if ( std : : max ( a ) )"),
    ]


def test_statements_of_python():
    text = '''import os
async def f(a: int,
            b,):
    """Its docstring."""
    if a[1:]: x = {1: 2}; y = lambda: \\
        3
    z = """one
    two""".strip()
'''
    assert split(".py", text) == [
        (1, "import", "import os"),
        (2, "head", "async def f ( a : int , b )"),
        (5, "test", "if a [ 1 : ]"),
        (5, "plain", "x = { 1 : 2 }"),
        (5, "plain", "y = lambda : 3"),
        (7, "plain", 'z = """one\n    two""" . strip ( )'),
    ]


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".c", " * it's the end\n */\nf();"),
        (".c", "/* a whole\n comment */\nf();"),
        (".py", '    it\'s the end\n    """\n    f()'),
        (".py", '    """A whole\n    docstring."""\n    f()'),
    ],
)
def test_a_hunk_may_start_inside_a_comment(suffix, text):
    assert split(suffix, text, first_line=10) == [(12, "plain", "f ( )")]


@pytest.mark.parametrize("seed", range(20))
def test_the_layout_of_c_does_not_matter(seed):
    rng = random.Random(seed)
    tokens = rng.choices(["if", "else", "for", "case", "do", *"()[]{};,:=ab1"], k=200)
    spread = "".join(token + rng.choice([" ", "\n", " /* ; */ ", " // }\n"]) for token in tokens)
    assert [s[1:] for s in split(".c", spread)] == [s[1:] for s in split(".c", " ".join(tokens))]


@pytest.mark.parametrize("seed", range(20))
def test_context_is_added_as_git_adds_it(tmp_path, seed):
    rng = random.Random(seed)
    old = [b"line %d" % number for number in range(rng.randrange(1, 150))]
    new = old.copy()
    for edit in range(rng.randrange(1, 6)):
        at = rng.randrange(len(new) + 1)
        new[at : at + rng.randrange(3)] = [
            b"new %d.%d" % (edit, n) for n in range(rng.randrange(3))
        ]
    for name, lines in (("old", old), ("new", new)):
        (tmp_path / name).write_bytes(b"".join(line + b"\n" for line in lines))

    def diff(context):
        command = ["git", "diff", "--no-index", f"-U{context}", "old", "new"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True).stdout

    assert list(with_context(diff(0), new)) == list(split_hunks(diff(CONTEXT_LINES)))
