import re

import pytest

from defectscan import languages, scan
from defectscan.languages import known_language
from tests.history.generated import Author
from tests.history.reading import changes_by_commit, commits_by_function
from tests.repos import c_function

HISTORIES = pytest.mark.parametrize(
    ("seed", "suffix"), [(1, ".c"), (2, ".c"), (3, ".cpp"), (4, ".py"), (5, ".py")]
)


@pytest.fixture
def parsed(monkeypatch):
    """Each text that is parsed for its spans."""
    texts, function_spans = [], languages.function_spans
    monkeypatch.setattr(
        languages, "function_spans", lambda *a: texts.append(a[-1]) or function_spans(*a)
    )
    return texts


def touched_by_reparsing(repo, commit, change):
    """The slow, plain way: parse both revisions, and see where git's hunks fall."""
    old, new = f"{commit}^:{change.old_path}", f"{commit}:{change.new_path}"
    hunks = re.findall(
        r"(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*) @@", repo.git("diff", "-U0", old, new)
    )
    touched = set()
    for side, blob in enumerate((old, new)):
        content = repo.git("show", blob).encode()
        for span in languages.function_spans("builtin", known_language(change.path), content):
            for hunk in hunks:
                start, size = int(hunk[2 * side]), int(hunk[2 * side + 1] or 1)
                if size and start <= span.end_line and start + size > span.start_line:
                    touched.add(span.qualified_name)
    return touched


@HISTORIES
def test_attribution_equals_reparsing_every_revision(repo, seed, suffix):
    Author(repo, seed, suffix).work(40)
    compared = 0
    for commit, changes in changes_by_commit(repo).items():
        for change in changes:
            if change.old_path and change.new_path:
                found = {touch.key for touch in (*change.touches, *change.born, *change.died)}
                found |= {old for old, _ in change.renamed}
                assert found == touched_by_reparsing(repo, commit, change)
                compared += bool(found)
    assert compared > 30


@HISTORIES
def test_functions_keep_their_edits_through_merges_renames_and_moves(repo, seed, suffix):
    author = Author(repo, seed + 10, suffix)
    author.work(40)
    all_edits = set().union(*author.edits.values())
    found = commits_by_function(repo)
    for functions in author.files.values():
        for function in functions:
            assert found[function.name] & all_edits == author.edits[function.identity]


def test_most_revisions_are_never_parsed(repo, parsed):
    commits = [
        repo.commit("Tune", {"a.c": c_function("f", value, value + 1) + c_function("g")})
        for value in range(20)
    ]
    assert commits_by_function(repo) == {"f": set(commits[1:]), "g": set()}
    assert not parsed


def test_only_the_functions_near_a_doubtful_hunk_are_parsed_again(repo, parsed):
    functions = [c_function(f"f{number}") for number in range(9)]
    repo.commit("Start", {"a.c": "".join(functions)})
    commit = repo.commit("Drop one", {"a.c": "".join(functions[:4] + functions[5:])})
    [change] = changes_by_commit(repo)[commit]
    assert [touch.key for touch in change.died] == ["f4"]
    [text] = parsed
    assert re.findall(rb"int (f\d)", text) == [b"f3", b"f4", b"f5"]


def test_the_tips_of_merged_branches_are_not_parsed(repo, parsed):
    def text(first, last):
        values = [first, *[0] * 7, last]
        return {"a.c": "".join(c_function(f"f{n}", value) for n, value in enumerate(values))}

    repo.commit("Start", text(0, 0))
    repo.git("checkout", "-qb", "side")
    on_side = repo.commit("Tune the first", text(1, 0))
    repo.git("checkout", "-q", "-")
    on_main = repo.commit("Tune the last", text(0, 1))
    repo.git("merge", "-q", "--no-edit", "side")
    after = repo.commit("Tune it again", text(1, 2))
    found = commits_by_function(repo)
    assert (found["f0"], found["f8"], parsed) == ({on_side}, {on_main, after}, [])


METHODS = "".join(f"  int {name}() {{\n    return 1;\n  }}\n" for name in "fgh")


@pytest.mark.parametrize(
    ("path", "text", "old", "new", "renamed"),
    [
        ("a.cpp", f"class A {{\n{METHODS}}};\n", "A", "B", [f"A::{name}" for name in "fgh"]),
        ("a.cpp", f"namespace {{\n{METHODS}}}\n", "namespace", "namespace n", list("fgh")),
        ("a.c", "static int\nf(int a,\n  int b)\n{\n  g();\n  h();\n}\n", "f(", "k(", ["f"]),
    ],
)
def test_a_rename_is_put_in_the_commit_that_made_it(repo, path, text, old, new, renamed):
    repo.commit("Start", {path: text})
    commit = repo.commit("Rename", {path: text.replace(old, new)})
    [change] = changes_by_commit(repo)[commit]
    assert [before for before, _ in change.renamed] == renamed


def test_a_function_dies_when_its_body_gives_way_to_a_semicolon(repo):
    text = f"class A {{\n  int k(int a,\n        int b) BODY\n{METHODS}}};\n"
    repo.commit("Start", {"a.h": text.replace("BODY", "{\n    return a;\n  }")})
    commit = repo.commit("Move it out", {"a.h": text.replace(" BODY", ";")})
    [change] = changes_by_commit(repo)[commit]
    assert [touch.key for touch in change.died] == ["A::k"]


@pytest.mark.parametrize(
    ("path", "before", "after", "counts"),
    [
        ("a.c", "int f() {\n  return 1;\n}\n", "int f()\n{\n\treturn 1;\n}\n", False),
        ("a.c", "int f() {\n  return 1;\n}\n", "int f() {\n  /* why */\n  return 1;\n}\n", False),
        ("a.c", "int f() {\n  return 1;\n}\n", "int f() {\r\n  return 1;\r\n}\r\n", False),
        ("a.py", "def f(x):\n    return x+1\n", "def f(x):\n    return x + 1  # why\n", False),
        (
            "a.py",
            "def f(x):\n    if x:\n        a()\n    b()\n",
            "def f(x):\n    if x:\n        a()\n        b()\n",
            True,
        ),
        ("a.py", "def f():\n    a()\n    b()\n\nc()\n", "def f():\n    a()\n\nc()\n", True),
    ],
)
def test_only_changes_to_code_count(repo, path, before, after, counts):
    repo.commit("Start", {path: before})
    commit = repo.commit("Change", {path: after})
    assert commits_by_function(repo) == {"f": {commit} if counts else set()}


def test_an_overload_keeps_its_history_when_another_is_added_above_it(repo):
    whole = "int f(int x)\n{\n    x += 1;\n    return x * 2;\n}\n"
    repo.commit("Start", {"a.cpp": whole})
    fix = repo.commit("Fix a crash", {"a.cpp": whole.replace("2", "3")})
    added = "int f(char c) { return c; }\n\n"
    commit = repo.commit("Add", {"a.cpp": added + whole.replace("2", "3")})
    [change] = changes_by_commit(repo)[commit]
    assert change.renamed == (("f", "f\n1 of 2"),)
    assert commits_by_function(repo)["f"] == {fix}


def test_a_new_file_at_an_old_path_inherits_nothing(repo):
    repo.commit("Start", {"a.c": c_function("f", 0, 9) + c_function("moved", 0, 9)})
    fix = repo.commit("Fix", {"a.c": c_function("f", 1, 9) + c_function("moved", 1, 9)})
    repo.git("mv", "a.c", "b.c")
    repo.commit("Move")
    repo.edit("b.c", "int f(", "int g(")
    rename = repo.commit("Rename")
    repo.commit("Add", {"a.c": c_function("f")})
    assert commits_by_function(repo) == {"f": set(), "g": {fix, rename}, "moved": {fix}}


@pytest.mark.parametrize(
    ("path", "before", "after"),
    [
        ("a.py", "@cached\ndef f():\n    a()\n", "@locked(\n    1)\ndef f():\n    a()\n"),
        ("a.py", "x = 1\n@cached\ndef f():\n    a()\n", "x = 1\ndef f():\n    a()\n"),
        ("a.c", "static int\nf(void)\n{\n}\n", "static long\nf(void)\n{\n}\n"),
        ("a.cpp", "int x;\ntemplate <int N>\nint f()\n{\n}\n", "int x;\nint f()\n{\n}\n"),
        ("a.c", "int f() {\n  a();\n  b();\n}\n", "int f() {\n/*\n  a();\n*/\n  b();\n}\n"),
    ],
)
def test_edits_to_a_declarations_first_lines_and_commenting_out_count(repo, path, before, after):
    repo.commit("Start", {path: before})
    commits = {repo.commit("Change", {path: text}) for text in (after, before)}
    assert commits_by_function(repo) == {"f": commits}


@pytest.mark.parametrize(
    ("path", "text"),
    [
        (
            "a.py",
            'def f():\n    """Sum.\n\n    Returns the WORD value.\n\n    End.\n    """\n    a()\n',
        ),
        ("a.c", "int f() {\n  /* Sum.\n     Returns the WORD value\n     always. */\n  a();\n}\n"),
        ("a.cpp", "BEGIN(WORD)\n\nint f() {\n  a();\n}\n"),
    ],
)
def test_prose_and_macros_that_stand_apart_do_not_count(repo, path, text):
    for word in ("first", "last"):
        repo.commit("Reword", {path: text.replace("WORD", word)})
    assert commits_by_function(repo) == {"f": set()}


def test_a_branchs_fix_finds_its_overload_after_the_main_line_added_another(repo):
    def overloads(*kinds):
        return "".join(
            f"int f({kind} x)\n{{\n    {kind} y = x;\n    return y;\n}}\n\n" for kind in kinds
        )

    repo.commit("Start", {"a.cpp": overloads("int", "long")})
    repo.git("checkout", "-q", "-b", "topic")
    repo.edit("a.cpp", "long y = x", "long y = -x")
    repo.commit("Fix a crash")
    repo.git("checkout", "-q", "main")
    repo.commit("Add", {"a.cpp": overloads("char", "int", "long")})
    repo.merge("topic")
    assert {f.overload: f.fix_count for f in scan(repo.path).functions} == {0: 0, 1: 0, 2: 1}


def test_a_change_of_suffix_keeps_the_history(repo):
    repo.commit("Start", {"a.cxx": c_function("f")})
    fix = repo.commit("Fix a crash", {"a.cxx": c_function("f", 1)})
    repo.commit("Rename", {"a.cxx": None, "a.cpp": c_function("f", 1)})
    assert commits_by_function(repo) == {"f": {fix}}
