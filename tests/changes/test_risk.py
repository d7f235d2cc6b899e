import csv
import io
import json
import math
import random
from pathlib import Path

import numpy as np
import pytest

import defectscan
from defectscan.changes.features import NAMES
from defectscan.errors import ConfigError
from defectscan.evaluation.changes import backtest_changes
from defectscan.models.prior import load_change_model, load_prior
from defectscan.models.prior_fitting import fit_change_model
from defectscan.pipeline.train import fit_prior, read_history
from defectscan.records.change_table import ChangeTable
from defectscan.records.dates import DAY, YEAR
from tests.repos import START, Repo, c_function, run, run_job

FORMAT_1 = Path(__file__).parents[1] / "models" / "priors" / "format_1.json"
SOURCE = "#define LIMIT 8000\n\n" + c_function("parse", branches=3) + c_function("send")


@pytest.fixture
def small(repo):
    repo.commit("Start", {"src/a.c": SOURCE})
    return repo


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """Three years in which new code in lib/net.c mostly needs a fix, and that in lib/ui.c never."""
    repo, rng = Repo(tmp_path_factory.mktemp("project")), random.Random(0)
    files, stream, day = {"lib/net.c": "", "lib/ui.c": ""}, [], 0

    def commit(message, path):
        nonlocal day
        day += 6
        stream.append(
            f"commit refs/heads/main\ncommitter A <a@example.org> {START + day * DAY} +0000\n"
            f"data {len(message)}\n{message}\n"
            f"M 644 inline {path}\ndata {len(files[path])}\n{files[path]}\n"
        )

    for number in range(140):
        path = rng.choice(list(files))
        files[path] += c_function(f"step{number}", 1000 + number, branches=2)
        commit(f"Add step {number}", path)
        if path == "lib/net.c" and rng.random() < 0.7:
            files[path] = files[path].replace(f"+ {1000 + number};", f"- {1000 + number};")
            commit("Fix a crash", path)
    repo.git("fast-import", "--quiet", stdin="".join(stream))
    repo.git("reset", "-q", "--hard")
    return repo


def staged(repo, files=None, **settings):
    repo.write(files or {})
    repo.git("add", "-A")
    return defectscan.scan(repo.path, staged=True, **settings)


def risks(repo, revisions):
    return {row.commit: row.risk for row in defectscan.commits(repo.path, range=revisions).commits}


def test_without_history_the_risk_is_the_priors_by_hand(small):
    change = staged(small, {"src/b.c": c_function("load", branches=2)}).change
    # A head, two conditions, two calls and a return; five of them open a parenthesis.
    # The names are int, load, x, if, load_0, load_1 and return.
    counts = {"lines": 6, "branches": 2, "calls": 5, "names": 7}
    prior = load_change_model(None)
    effects = (prior.terms[name].weight * math.log1p(count) for name, count in counts.items())
    log_odds = prior.intercept + sum(effects)
    assert change.risk == pytest.approx(1 / (1 + math.exp(-log_odds)), abs=1e-5)
    assert change.reasons == ("adds load, with 6 lines and 2 branches",)
    assert (change.files, change.lines_added, change.lines_removed) == (1, 6, 0)


def test_the_gate_stops_a_tangled_function_and_passes_a_simplification(small):
    assert staged(small, {"src/a.c": SOURCE + c_function("new", branches=100)}).change.risk > 0.4
    stopped = run(small.path, "--staged", "--fail-above", 0.4, status=1).stdout
    assert "adds new, with 202 lines and 100 branches" in stopped
    small.commit("Add it")
    small.write({"src/a.c": SOURCE + c_function("new", branches=2)})
    small.git("add", "-A")
    assert run(small.path, "--staged", "--fail-above", 0.1).stdout.count("\n") == 1


@pytest.mark.parametrize(
    ("files", "reason", "line"),
    [
        ({"src/a.c": SOURCE.replace("8000", "8")}, "changes 1 line in src/a.c", 1),
        ({"src/a.c": SOURCE.replace("x > 1", "x > 1 && y")}, "adds 1 branch to parse", 7),
        (
            {"src/a.c": SOURCE.replace("    return x + 0;\n", "", 1)},
            "removes 1 line from parse",
            11,
        ),
        ({"src/a.c": None}, "removes 13 lines from src/a.c", 0),
    ],
)
def test_any_change_to_code_has_a_risk_and_a_place(small, files, reason, line):
    change = staged(small, files).change
    assert (change.reasons, change.places[0].line) == ((reason,), line)
    assert change.risk > 0


def test_lines_after_a_nested_function_belong_to_the_outer_one(small):
    source = (
        "def outer(x):\n    def inner():\n        return 1\n    if x:\n        return inner()\n"
    )
    places = staged(small, {"src/b.py": source}).change.places
    assert [(place.function, place.line) for place in places] == [("outer", 1), ("outer.inner", 2)]


def test_the_hook_does_not_warn_of_submodules_at_every_commit(small):
    small.git("update-index", "--add", "--cacheinfo", f"160000,{'1' * 40},lib/zip")
    small.git("commit", "-qm", "Add a submodule")
    small.write({"src/b.c": c_function("load")})
    small.git("add", "src")
    assert defectscan.scan(small.path).warnings
    assert not defectscan.scan(small.path, staged=True).warnings


def test_comments_layout_and_tests_carry_no_risk(small):
    files = {"src/a.c": "/* if (x) */\n" + SOURCE.replace("    ", "\t"), "tests/data/1": "input"}
    report = staged(small, files, fail_above=0)
    assert (report.change.risk, report.change.tests_changed, report.gate.passed) == (0, True, True)


def test_an_unstaged_move_is_a_rename_and_an_untracked_file_is_new(small):
    small.write({"src/a.c": None, "src/b.c": SOURCE.replace("x > 1", "x > 10")})
    report = defectscan.scan(small.path, diff="HEAD")
    assert [(f.name, f.change.status) for f in report.functions] == [("parse", "modified")]
    assert (report.change.lines_added, report.change.lines_removed) == (1, 1)
    small.write({"src/c.py": "def load(x):\n    return x or 1\n"})
    assert defectscan.scan(small.path, diff="HEAD").change.lines_added == 3


def test_a_merge_commit_is_judged_by_what_its_committer_resolved(small):
    small.git("switch", "-qc", "topic")
    small.write({"src/b.c": c_function("big", branches=100)})
    small.commit("Theirs", {"src/a.c": SOURCE.replace("x > 1", "x > 11").replace("send_0", "go")})
    small.git("switch", "-q", "main")
    small.commit("Ours", {"src/a.c": SOURCE.replace("x > 1", "x > 12")})
    small.git("merge", "topic", check=False)
    merged = SOURCE.replace("send_0", "go")
    assert staged(small, {"src/a.c": merged.replace("x > 1", "x > 12")}).change.risk == 0
    report = staged(small, {"src/a.c": merged.replace("x > 1", "x > 13")})
    assert report.change.reasons == ("changes 1 line in parse",)
    assert [function.name for function in report.functions] == ["parse"]


def test_a_range_is_the_change_between_its_ends(small):
    small.commit("One", {"src/b.c": c_function("one")})
    small.commit("Two", {"src/c.c": c_function("two")})
    for revisions in ("HEAD~2..HEAD~", "HEAD~2...HEAD~"):
        assert [f.name for f in defectscan.scan(small.path, diff=revisions).functions] == ["one"]
    with pytest.raises(ConfigError, match="cannot go with --rev"):
        defectscan.scan(small.path, diff="HEAD~2..HEAD", rev="HEAD~")


def test_a_budget_leaves_the_headline_whole(small):
    staged(small, {"src/b.c": c_function("one", branches=20) + c_function("two")})
    assert "touches 2 of 4 functions" in run(small.path, "--staged", "--budget", 10).stdout


def test_commits_lists_the_main_line_since_the_last_tag(small):
    small.git("tag", "v1")
    small.git("switch", "-qc", "topic")
    small.commit("Load", {"src/b.c": c_function("load", 7, branches=9), "tests/t.c": "int t;"})
    small.git("switch", "-q", "main")
    small.merge("topic", "Merge pull request #4 from team/topic\n\nAdd a loader")
    small.commit("Document it", {"NEWS": "Loads\n"})
    small.edit("src/b.c", "x + 7", "x + 8")
    mend = small.commit("Fix a crash")
    small.git("tag", "v2")
    report = defectscan.commits(small.path)
    assert (report.range, report.total_commits, report.unranked_commits) == ("v1..HEAD", 2, 1)
    merge, fix = report.commits
    assert (merge.subject, merge.tests_changed) == ("Add a loader (#4)", True)
    assert merge.reasons == ("adds load, with 20 lines and 9 branches",)
    assert [each.commit for each in merge.fixed_by] == [fix.commit] == [mend]
    rows = csv.DictReader(io.StringIO(run("commits", small.path, "--format", "csv").stdout))
    assert [row["fixed_by"] for row in rows] == [mend, ""]
    for format in ("text", "markdown"):
        assert "Fix a crash" in run("commits", small.path, "--format", format).stdout


def test_commits_without_a_tag_starts_at_the_first_and_an_empty_range_is_no_error(small):
    assert defectscan.commits(small.path).total_commits == 1
    assert "No change to scanned code" in run("commits", small.path, "--range", "HEAD..").stdout
    assert "names no commit" in run("commits", small.path, "--range", "v9..", status=2).stderr


def test_a_risk_rests_only_on_what_came_before(project):
    shorter, longer = risks(project, "HEAD~60..HEAD~30"), risks(project, "HEAD~60..")
    assert len(shorter) == 30
    assert shorter == {commit: longer[commit] for commit in shorter}


def test_the_same_code_is_riskier_where_changes_have_needed_fixes(project, tmp_path):
    repo = Repo.clone(project.path, tmp_path / "clone")

    def adding_to(path):
        repo.git("reset", "-q", "--hard")
        text = (repo.path / path).read_text() + c_function("more", branches=2)
        return staged(repo, {path: text}).change

    calm, troubled = adding_to("lib/ui.c"), adding_to("lib/net.c")
    assert troubled.risk > 2 * calm.risk
    assert troubled.higher_than > 0.5 > calm.higher_than
    assert adding_to("lib/net.c") == troubled == staged(repo, cache=False).change
    commit = repo.commit("Add more", days_later=-1)
    assert risks(repo, "HEAD~..") == {commit: pytest.approx(troubled.risk, abs=0.02)}


def test_the_backtest_beats_size_where_size_says_nothing(project):
    result = run_job(backtest_changes, project.path)
    ours, by_size = result.rules
    assert ours.auc > by_size.auc + 0.1
    stopped = [limit.stopped for limit in result.limits]
    assert stopped == sorted(stopped, reverse=True)
    assert result.calibration[-1].observed == round(result.bug_introducing / result.changes, 4)
    assert "Bugs caught" in run("evaluate", project.path).stdout


def test_a_prior_from_before_change_models_opens_and_takes_the_shipped_one(small):
    assert "change" not in json.loads(FORMAT_1.read_text())
    assert load_prior(str(FORMAT_1)).models
    files = {"src/b.c": c_function("load")}
    assert staged(small, files, prior=FORMAT_1).change == staged(small).change


def test_training_fits_a_change_model_once_enough_changes_were_blamed(project, mature_origin):
    changes = run_job(read_history, project.path).changes
    history = run_job(read_history, mature_origin)._replace(changes=changes)
    assert fit_prior([history]).change is None
    assert fit_prior([history] * 4).change.terms["path_blamed"].weight > 0


def test_fitting_finds_the_feature_that_made_the_labels():
    rng = np.random.default_rng(0)
    X = rng.standard_normal((800, len(NAMES)))
    blamed = rng.random(len(X)) < 1 / (1 + np.exp(2 - X[:, NAMES.index("lines")]))
    table = ChangeTable(NAMES, X, np.zeros(len(X)), np.where(blamed, 0, np.inf), 2 * YEAR)
    model = fit_change_model([table])
    assert model.terms["lines"].weight > 0.4 > 2 * abs(model.terms["calls"].weight)
    assert model.intercept == pytest.approx(-2, abs=0.4)
    assert fit_change_model([table.as_of(DAY)]) is None
