from random import Random

import pytest

from defectscan import scan
from defectscan.history import attribution
from defectscan.history.revisions import Revision, undo
from defectscan.repository import patches
from tests.history.reading import changes_by_commit, commits_by_function

C = "int f(int x)\n{\n%s\n    return x;\n}\n"
PYTHON = "def f(x):\n%s\n    return x\n"
# The path, the middle of a function, and whether rewording it changes the code.
REWORDINGS = [
    ("a.py", '    """Sum.\n\n    WORD (int): The size.\n    """', False),
    ("a.py", "    r'''Sum.\n\n    >>> y = f(WORD);\n    '''", False),
    ("a.py", "    'Sum the WORD.'", False),
    ("a.py", "    'Sum \\\n    y = WORD \\\n    always.'", False),
    ("a.py", '    run("""\n        select the WORD from a table\n    """)', True),
    ("a.py", '    run(\n        """\n        # WORD\n        """\n    )', True),
    ("a.py", "    run(\n        'one'\n        'WORD'\n    )", True),
    ("a.py", "    y = \\\n        'WORD'", True),
    ("a.py", '    f"""\n    {WORD()}\n    """', True),
    ("a.c", "    x = 2\n        * sizeof WORD\n        + 1;", True),
    ("a.c", "    /*\n    x = WORD(1);\n    */", False),
    ("a.c", "    // see \\\n    x = WORD(1);", False),
    ("a.c", '    puts("a \\\n    /* WORD */ \\\n    ");', True),
    ("a.c", '    puts("/*");\n    WORD();\n    puts("*/");', True),
    ("a.cpp", '    run(R"sql(\n    )"\n    // WORD\n    )sql");', True),
]


@pytest.mark.parametrize(("path", "middle", "counts"), REWORDINGS)
def test_a_line_is_read_as_it_stands_in_its_file(repo, path, middle, counts):
    text = (PYTHON if path == "a.py" else C) % middle
    repo.commit("Start", {path: text.replace("WORD", "one")})
    commits = {repo.commit("Reword", {path: text.replace("WORD", w)}) for w in ("two", "six")}
    assert commits_by_function(repo) == {"f": commits if counts else set()}
    repo.write({path: text.replace("WORD", "ten")})
    assert len(scan(repo.path, diff="HEAD").functions) == counts


@pytest.mark.parametrize(
    ("path", "before", "after", "counts"),
    [
        ("a.c", "    // off\n    a();\n    // on", "    /* off\n    a();\n    on */", True),
        ("a.c", "    // off\n    a();", "    // off \\\n    a();", True),
        ("a.c", "    /* a\n     b\n     c */", "    /* z\n     a\n     b\n     c\n     */", False),
        ("a.py", "    a()\n    b()", '    a()\n    """\n    b()\n    """', True),
        ("a.py", "    a(1,\n      2)", "    a(1,\n        2)", False),
        ("a.py", "    a(1, 2)", "    a(\n        1, 2\n    )", False),
        ("a.py", '    a("""1\n    2""")', '    a("""1\n\n    2""")', True),
    ],
)
def test_moving_the_ends_of_comments_strings_and_lines(repo, path, before, after, counts):
    frame = PYTHON if path == "a.py" else C
    repo.commit("Start", {path: frame % before})
    commits = {repo.commit("Change", {path: frame % middle}) for middle in (after, before)}
    assert commits_by_function(repo) == {"f": commits if counts else set()}


@pytest.mark.parametrize(("opening", "closing"), [("/*", "*/"), ("#if 0", "#endif")])
def test_a_function_that_is_commented_out_dies(repo, opening, closing):
    repo.commit("Start", {"a.c": C % ""})
    commit = repo.commit("Disable", {"a.c": f"{opening}\n{C % ''}{closing}\n"})
    [change] = changes_by_commit(repo)[commit]
    assert [touch.key for touch in change.died] == ["f"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_comment_is_a_comment_however_the_file_is_saved(repo, encoding):
    text = (C % "    /* Caf\xe9\n    WORD();\n    */").replace("\n", "\r\n")
    for word in ("one", "two"):
        repo.commit("Reword", {"a.c": text.replace("WORD", word).encode(encoding)})
    assert commits_by_function(repo) == {"f": set()}


LINES = {
    "a.cpp": '/*|*/|a(); /* b|c */ d();|// e \\|f(R"x(|)x");|g("h \\|i");|j();||} int k() {',
    "a.py": '"""|\'\'\'|a(|)|b = """|c = \\|"d"|# (|e()||def f():|class G:',
}


@pytest.mark.parametrize("path", LINES)
def test_carrying_revisions_back_equals_reading_each_whole(repo, monkeypatch, path):
    random, choices = Random(0), [f"    {line}\n" for line in LINES[path].split("|")]
    lines, contents = random.choices(choices, k=40), []
    for number in range(60):
        for _ in range(3):
            at = random.randrange(len(lines))
            lines[at : at + random.randint(0, 2)] = random.choices(choices, k=random.randint(0, 2))
        contents.append("".join(lines) + f"last{number // 2}" + random.choice(["", "\n"]))
        repo.commit("Edit", {path: contents[-1]})

    rebuilt = []

    def checked(new, reversal):
        old, hunks = undo(new, reversal)
        assert old.contexts == Revision.of(old.language, old.content).contexts
        if not any(hunk.changes_code for hunk in hunks):
            assert old.language.code_of(old.content) == new.language.code_of(new.content)
        rebuilt.append(old.content.decode())
        return old, hunks

    monkeypatch.setattr(attribution, "undo", checked)
    changes_by_commit(repo)
    assert rebuilt[::-1] == contents[:-1]


@pytest.mark.parametrize("read_size", [1, 7, 100, 2**18])
@pytest.mark.parametrize("line_end", ["", "\n"])
def test_a_huge_patch_is_passed_over_and_costs_no_other(repo, monkeypatch, read_size, line_end):
    monkeypatch.setattr(patches, "_LARGEST_PATCH", 1000)
    monkeypatch.setattr(patches, "_READ_SIZE", read_size)
    table = "int t[] = {\n" + f"1,{line_end}" * 1000 + "};\n"
    repo.commit("Start", {"a.c": C % "", "b.c": C.replace("f(", "g(") % ""})
    before = repo.commit("Tune", {"a.c": C % "a();"})
    huge = repo.commit("Tune", {"a.c": table + C % "b();", "b.c": C.replace("f(", "g(") % "b();"})
    after = repo.commit("Tune", {"a.c": table + C % "c();"})
    assert commits_by_function(repo) == {"f": {before, after}, "g": {huge}}
