import pytest

from defectscan import scan
from defectscan.errors import ConfigError, RepositoryError
from tests.repos import by_name, c_function, run

UNIT = "src/part0/unit1.c"


def complicate(repo, path=UNIT):
    repo.edit(path, "    return value;", "    if (a && b && c) log_it(a, b, c);\n    return value;")


def test_staged_lists_only_the_touched_function_as_a_full_scan_ranks_it(mature):
    before = by_name(scan(mature.path))["step_1_0"]
    complicate(mature)
    mature.git("add", "-A")
    after = by_name(scan(mature.path, cache=False))["step_1_0"]
    complicate(mature, "src/part0/unit2.c")
    [touched] = scan(mature.path, staged=True, cache=False).functions
    assert (touched.name, touched.rank, touched.score) == ("step_1_0", after.rank, after.score)
    assert touched.change.previous_cyclomatic == touched.metrics.cyclomatic - 3
    assert touched.change.previous_score == pytest.approx(before.score, rel=0.02)
    assert touched.score > touched.change.previous_score
    assert "log_it" in (mature.path / UNIT).read_text().splitlines()[touched.change.line - 1]


def test_staged_carries_the_last_scan_over_new_commits(mature):
    fixes = by_name(scan(mature.path))["step_1_0"].fix_count
    complicate(mature)
    fix = mature.commit("Fix a crash")
    complicate(mature)
    mature.git("add", "-A")
    [exact] = scan(mature.path, staged=True, cache=False).functions
    [quick] = scan(mature.path, staged=True).functions
    assert (quick.fix_count, quick.fixes[0].commit) == (fixes + 1, fix)
    assert quick.score == pytest.approx(exact.score, rel=0.1)


def test_staged_forgets_a_commit_that_was_undone(mature):
    complicate(mature)
    fix = mature.commit("Fix a crash")
    scan(mature.path)
    mature.git("reset", "-q", "--soft", "HEAD~1")
    [touched] = scan(mature.path, staged=True).functions
    assert fix not in [past.commit for past in touched.fixes]


def test_the_hook_and_a_scan_import_no_scikit_learn_and_an_idle_hook_no_numpy(mature):
    idle = run(mature.path, "--staged", PYTHONPROFILEIMPORTTIME="1").stderr
    complicate(mature)
    mature.git("add", "-A")
    busy = run(mature.path, "--staged", PYTHONPROFILEIMPORTTIME="1").stderr
    assert ("numpy" in idle, "numpy" in busy, "sklearn" in busy) == (False, True, False)


def test_diff_counts_from_the_merge_base_and_includes_the_working_tree(mature):
    base = mature.git("rev-parse", "HEAD~5")
    mature.git("checkout", "-q", "-b", "topic", base)
    complicate(mature)
    mature.commit("Extend")
    mature.write({"src/new.c": c_function("fresh")})
    report = scan(mature.path, diff="main")
    statuses = {name: function.change.status for name, function in by_name(report).items()}
    assert (report.diff, statuses) == (base, {"step_1_0": "modified", "fresh": "added"})
    assert list(by_name(scan(mature.path, diff="main", rev="topic"))) == ["step_1_0"]
    assert report.total_functions == 721


def test_renamed_moved_and_deleted_code(repo):
    kept, mover = c_function("kept", 0, 9), c_function("mover", 0, 2)
    repo.commit("Start", {"a.c": kept + c_function("f") + mover, "gone.c": c_function("gone")})
    repo.commit("Fix a crash", {"a.c": kept + c_function("f", 1) + mover})
    repo.write({"a.c": None, "gone.c": None, "b.c": kept + c_function("f", 1, 2), "c.c": mover})
    repo.git("add", "-A")
    report = scan(repo.path, staged=True)
    found = by_name(report)
    assert {name: f.change.previous_cyclomatic for name, f in found.items()} == {"f": 2, "mover": 3}
    assert (found["f"].path, found["f"].fix_count) == ("b.c", 1)
    assert {f.path: f.change.status for f in report.files} == {"b.c": "modified", "c.c": "added"}


def test_a_deletion_inside_a_function_touches_it_and_a_comment_does_not(repo):
    repo.commit("Start", {"a.c": c_function("f", 0, 2) + c_function("g")})
    commented = c_function("g").replace("{\n", "{\n    /* why */\n")
    repo.write({"a.c": c_function("f", 0, 1) + commented})
    [touched] = scan(repo.path, diff="HEAD").functions
    assert touched.name == "f"
    assert touched.start_line <= touched.change.line <= touched.end_line


def test_a_repositorys_first_commit(repo):
    repo.write({"a.c": c_function("f"), "unstaged.c": c_function("g")})
    repo.git("add", "a.c")
    [touched] = scan(repo.path, staged=True).functions
    assert (touched.name, touched.change.status) == ("f", "added")


def test_the_gate_looks_only_at_touched_functions(repo):
    repo.commit("Start", {"a.c": c_function("big", 0, 40), "b.c": c_function("small")})
    repo.write({"b.c": c_function("small", 1), "NOTES": "x"})
    repo.git("add", "NOTES")
    run(repo.path, "--staged", "--fail-above", 0)
    repo.git("add", "b.c")
    limit = by_name(scan(repo.path))["big"].score * 0.9
    run(repo.path, "--fail-above", limit, status=1)
    run(repo.path, "--staged", "--fail-above", limit)
    run(repo.path, "--staged", "--fail-above", 0, status=1)


def test_impossible_requests_are_refused(repo, tmp_path_factory):
    repo.commit("Start", {"a.c": c_function("f")})
    with pytest.raises(ConfigError, match="--staged"):
        scan(repo.path, staged=True, diff="main")
    with pytest.raises(RepositoryError, match="'nowhere' names no commit"):
        scan(repo.path, diff="nowhere")
    with pytest.raises(RepositoryError, match="needs a git repository"):
        scan(tmp_path_factory.mktemp("plain"), staged=True)


def test_new_code_scores_much_the_same_before_and_after_its_commit(mature):
    text = (mature.path / UNIT).read_text()
    mature.write({UNIT: text + c_function("fresh", 0, 9)})
    mature.git("add", "-A")
    [staged] = scan(mature.path, staged=True).functions
    mature.commit("Add", days_later=0)
    [committed] = scan(mature.path, diff="HEAD~1").functions
    assert staged.score == pytest.approx(committed.score, rel=0.15)
    assert "added in the last month" in staged.reasons


def test_staged_judges_new_commits_by_the_export_too(mature, tmp_path):
    export = tmp_path / "issues.csv"
    export.write_text("id,type\n12,bug\n")
    scan(mature.path, issues=[export])
    complicate(mature)
    fix = mature.commit("Adjust a step, closes #12")
    complicate(mature)
    mature.git("add", "-A")
    assert scan(mature.path, staged=True, issues=[export]).functions[0].fixes[0].commit == fix


def test_a_review_of_a_subfolder_ranks_in_the_whole_repository(mature):
    complicate(mature)
    whole, part = (scan(path, diff="HEAD") for path in (mature.path, mature.path / "src/part0"))
    assert (part.functions, part.total_functions) == (whole.functions, 720)
