import subprocess
from pathlib import Path

import pytest

from defectscan import scan
from tests.history.reading import commits_by_function
from tests.repos import Repo, c_function, run_json

SCRIPTS = Path(__file__).with_name("histories")


def fix_counts(path):
    return {(f.path, f.qualified_name): f.fix_count for f in scan(path).functions}


def on_branch(repo, *commits, start="main"):
    """Make commits on `topic`, which has no parent if `start` is None, and return to main."""
    if start:
        repo.git("checkout", "-q", "-B", "topic", start)
    else:
        repo.git("checkout", "-q", "--orphan", "topic")
        repo.git("rm", "-qrf", ".")
    made = [repo.commit(*commit) for commit in commits]
    repo.git("checkout", "-q", "main")
    return made


def begin_merge(repo, *options):
    repo.git("merge", "--no-ff", "--no-commit", "--allow-unrelated-histories", *options, "topic")


def add_subtree(repo, folder):
    begin_merge(repo, "-s", "ours")
    repo.git("read-tree", f"--prefix={folder}/", "-u", "topic")
    repo.commit("Add the library")


def test_a_subtree_brings_its_fixes(tmp_path):
    subprocess.run(["sh", SCRIPTS / "subtree_merge.sh", tmp_path / "repo"], check=True)
    assert fix_counts(tmp_path / "repo") == {("lib/ring.c", "ring_push"): 3, ("main.c", "run"): 0}


@pytest.mark.parametrize(("folder", "found"), [("a/b", {("a/b/util.c", "f"): 2}), ("vendor", {})])
def test_a_subtrees_fixes_never_go_to_the_hosts_file_of_the_same_name(repo, folder, found):
    repo.commit("Start", {"util.c": c_function("f"), "old.c": c_function("f", 7)})
    on_branch(
        repo,
        ("Start", {"old.c": c_function("f", 0, 9)}),
        ("Fix a crash", {"old.c": c_function("f", 1, 9)}),
        ("Rename", {"old.c": None, "util.c": c_function("f", 1, 9)}),
        start=None,
    )
    add_subtree(repo, folder)
    on_branch(repo, ("Fix a leak", {"util.c": c_function("f", 2, 9)}), start="topic")
    begin_merge(repo, f"-Xsubtree={folder}")
    repo.commit("Update the library")
    assert fix_counts(repo.path) == {("util.c", "f"): 0, ("old.c", "f"): 0, **found}


@pytest.mark.parametrize("edited", ["a.c", "other.c"])
@pytest.mark.parametrize("value", [2, 3])
def test_a_file_renamed_in_a_merge_keeps_its_history(repo, edited, value):
    repo.commit("Start", {"a.c": c_function("f", 0, 9), "other.c": c_function("g")})
    repo.commit("Fix a crash", {"a.c": c_function("f", 1, 9)})
    on_branch(repo, ("Fix a leak", {edited: c_function("f" if edited == "a.c" else "g", 2, 9)}))
    begin_merge(repo)
    repo.commit("Merge", {"a.c": None, "b.c": c_function("f", value, 9)})
    assert fix_counts(repo.path)["b.c", "f"] == 1 + (edited == "a.c")


@pytest.mark.parametrize(("path", "value"), [("b.c", 1), ("src/a.c", 2), ("b.c", 2)])
def test_a_branchs_new_file_may_be_renamed_in_the_merge(repo, path, value):
    repo.commit("Start", {"other.c": c_function("g")})
    on_branch(
        repo,
        ("Add", {"a.c": c_function("f", 0, 9)}),
        ("Fix a crash", {"a.c": c_function("f", 1, 9)}),
    )
    begin_merge(repo)
    repo.commit("Merge", {"a.c": None, path: c_function("f", value, 9)})
    assert fix_counts(repo.path)[path, "f"] == 1


def test_fixes_that_a_merge_discards_do_not_count(repo):
    repo.commit("Start", {"a.c": c_function("f", 0, 9)})
    [fix, _] = on_branch(
        repo,
        ("Fix a crash", {"a.c": c_function("f", 1, 9)}),
        ("Rename", {"a.c": None, "b.c": c_function("f", 1, 9)}),
    )
    begin_merge(repo, "-s", "ours")
    merge = repo.commit("Merge")
    assert commits_by_function(repo) == {"f": set()}
    [label] = [each for each in run_json("labels", repo.path)["commits"] if each["commit"] == fix]
    assert not label["fix"]
    assert f"the merge {merge[:10]} took none" in str(label)


def test_a_merge_may_discard_one_file_and_take_another(repo):
    repo.commit("Start", {"a.c": c_function("f"), "b.c": c_function("g")})
    on_branch(repo, ("Fix a crash", {"a.c": c_function("f", 1), "b.c": c_function("g", 1)}))
    begin_merge(repo)
    repo.commit("Merge", {"a.c": c_function("f")})
    assert fix_counts(repo.path) == {("a.c", "f"): 0, ("b.c", "g"): 1}


def test_a_branch_that_ignores_the_main_line_discards_nothing_that_has_landed(repo):
    repo.commit("Start", {"a.c": c_function("f"), "b.c": c_function("g")})
    on_branch(repo, ("Tune", {"b.c": c_function("g", 1)}))
    repo.commit("Fix a crash", {"a.c": c_function("f", 1)})
    repo.git("checkout", "-q", "topic")
    repo.git("merge", "-s", "ours", "-m", "Catch up", "main")
    repo.git("checkout", "-q", "main")
    repo.merge("topic")
    assert fix_counts(repo.path)["a.c", "f"] == 1


@pytest.mark.parametrize("message", ["Fix a crash", "Raise the limit"])
def test_a_cherry_pick_that_is_merged_back_is_one_change(repo, message):
    def text(f, g):
        return {"a.c": c_function("f", f, 3) + c_function("g", g, 3)}

    repo.commit("Start", text(0, 0))
    [_, other] = on_branch(repo, (message, text(1, 0)), ("Tune", text(1, 1)))
    picked = repo.commit(message, text(1, 0))
    repo.merge("topic")
    assert commits_by_function(repo) == {"f": {picked}, "g": {other}}
    assert fix_counts(repo.path)["a.c", "f"] == (message == "Fix a crash")


def test_an_edit_made_again_after_its_revert_is_another_change(repo):
    repo.commit("Start", {"a.c": c_function("f")})
    commits = {repo.commit("Tune", {"a.c": c_function("f", value)}) for value in (1, 0, 1)}
    assert commits_by_function(repo) == {"f": commits}


def test_history_that_git_replace_joins_on_counts_and_leaves_no_trace_in_the_cache(repo):
    repo.commit("Start", {"a.c": c_function("f")})
    old = repo.commit("Fix a crash", {"a.c": c_function("f", 1)})
    repo.git("checkout", "-q", "--orphan", "anew")
    root = repo.commit("Import")
    repo.commit("Fix a leak", {"a.c": c_function("f", 2)})
    assert fix_counts(repo.path) == {("a.c", "f"): 1}
    repo.git("replace", root, old)
    assert fix_counts(repo.path) == {("a.c", "f"): 2}
    repo.git("replace", "-d", root)
    assert fix_counts(repo.path) == {("a.c", "f"): 1}


def test_co_authors_count_as_people(tmp_path):
    script = SCRIPTS / "coauthors_in_squash_merges.sh"
    subprocess.run(["sh", script, tmp_path / "repo"], check=True)
    trailers = "co-authored-by: Two <2@example.org>\nCo-authored-by: Copilot <1+Copilot@x.org>"
    assert "changed 3 times by 4 people" in str(run_json("explain", tmp_path / "repo", "a.c:clamp"))
    repo = Repo(tmp_path / "repo")
    repo.edit("a.c", "v * 2", "v * 3")
    repo.day = 2300
    repo.commit(f"Raise it\n\n{trailers}", GIT_AUTHOR_NAME="One")
    assert "changed 4 times by 4 people" in str(run_json("explain", repo.path, "a.c:clamp"))


def test_a_subject_is_the_first_paragraph(repo):
    repo.commit("Start", {"a.c": c_function("f")})
    repo.commit("Fix a crash in\nthe parser\n\nIt overran.", {"a.c": c_function("f", 1)})
    [function] = scan(repo.path).functions
    assert function.fixes[0].subject == repo.git("log", "-1", "--format=%s")
