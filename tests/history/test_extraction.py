import pytest

from defectscan import scan
from tests.history.reading import commits_by_function
from tests.repos import c_function

BODY = c_function("f", 1, 6)
HELPER = BODY.replace("int f(", "static int helper(")
WRAPPER = "int f(int x)\n{\n    lock();\n    return helper(x);\n}\n\n"
BETWEEN = c_function("g", 0, 12)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (BODY, HELPER + WRAPPER),
        (BODY, WRAPPER + HELPER),
        (BETWEEN + BODY, HELPER.replace("    ", "\t") + BETWEEN + WRAPPER),
    ],
)
def test_an_extracted_body_takes_its_history_along(repo, before, after):
    repo.commit("Start", {"a.c": before.replace("x + 1", "x + 0")})
    fix = repo.commit("Fix a crash", {"a.c": before})
    repo.write({"a.c": after})
    assert [f.name for f in scan(repo.path).functions if f.fix_count] == ["helper"]
    repo.commit("Take the lock")
    found = commits_by_function(repo)
    assert (fix in found["helper"], found["f"]) == (True, set())


@pytest.mark.parametrize(
    "after",
    [
        HELPER + BODY,  # a copy
        c_function("f", 1, 2).replace("int f(", "int helper(")
        + BODY.replace("    if (x > 0)\n        x += f_0();\n", "    helper(x);\n"),
    ],
)
def test_a_function_that_keeps_most_of_its_body_keeps_its_history(repo, after):
    repo.commit("Start", {"a.c": c_function("f", 0, 6)})
    fix = repo.commit("Fix a crash", {"a.c": BODY})
    repo.commit("Add a helper", {"a.c": after})
    found = commits_by_function(repo)
    assert (fix in found["f"], found["helper"]) == (True, set())
