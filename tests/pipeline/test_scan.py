import re
import subprocess
import sys

import msgspec
import numpy as np
import pytest

from benchmarks.synthetic import generate
from defectscan import scan
from defectscan.errors import ConfigError
from defectscan.models.prior import SHIPPED, load_prior
from tests.repos import by_name, c_function, run, run_json


@pytest.fixture(scope="module")
def report(mature_origin):
    return scan(mature_origin, cache=False)


def test_it_learns_from_the_past_and_ranks_today(report):
    assert report.model.name == "rocus"
    assert (report.model.labelled, report.model.unlabelled) == (2 * 720, 720)
    assert 50 < report.model.defective < 400
    assert report.model.basis.startswith("Learned from")
    for modules in (report.functions, report.files):
        scores = [module.score for module in modules]
        assert scores == sorted(scores, reverse=True)
        assert 0 < scores[-1] < scores[0] < 1
        assert [module.rank for module in modules] == list(range(1, len(modules) + 1))
        assert all(module.reasons for module in modules)


def test_the_most_fixed_functions_come_first(report):
    counts = np.array([function.fix_count for function in report.functions])
    assert counts[:20].mean() > 5 * counts[20:].mean()


def test_a_file_is_at_least_as_risky_as_its_functions(report):
    of_file = {file.path: file.score for file in report.files}
    assert all(function.score <= of_file[function.path] for function in report.functions)


def test_reasons_quote_true_counts(report, mature_origin):
    log = ["git", "-C", mature_origin, "log", "--format=%s", "--since=@1668464001"]
    last_year = subprocess.run(log, capture_output=True, text=True, check=True).stdout.splitlines()
    quoted = {
        function.name: int(count[1])
        for function in report.functions
        if (count := re.search(r"fixed (\d+) times in the last year", ";".join(function.reasons)))
    }
    assert quoted
    assert quoted == {name: last_year.count(f"Fix a crash in {name}") for name in quoted}


def test_density_orders_by_expected_fixes_per_line(mature_origin):
    functions = scan(mature_origin, order="density", top=50).functions
    assert [f.density for f in functions] == sorted((f.density for f in functions), reverse=True)
    for function in functions:
        expected = -np.log1p(-function.score) / (function.metrics.total_lines + 1)
        assert function.density == pytest.approx(expected, rel=1e-3)


def test_the_command_gives_the_same_report_with_any_number_of_jobs(report, mature_origin):
    expected = msgspec.json.decode(msgspec.json.encode(report))
    for jobs in (1, 3):
        assert run_json(mature_origin, "--jobs", jobs, "--no-cache") == expected


def test_spawned_workers_give_the_same_report_from_an_unguarded_script(report, mature, tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import multiprocessing, sys, defectscan\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print([f.score for f in defectscan.scan(sys.argv[1], jobs=2).functions])\n"
    )
    done = subprocess.run([sys.executable, script, mature.path], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == (f"{[f.score for f in report.functions]}\n", "")


def test_an_old_revision_is_ranked_as_if_nothing_came_after(mature):
    then = scan(mature.path, rev="HEAD~200")
    mature.git("reset", "-q", "--hard", "HEAD~200")
    assert scan(mature.path, cache=False) == then


def test_a_week_old_project_is_ranked_by_the_prior_and_says_so(tmp_path):
    report = scan(generate(tmp_path / "young", files=4, commits=30, years=7 / 365))
    assert "Too little to learn from" in report.model.basis
    lines = [function.metrics.code_lines for function in report.functions]
    assert np.mean(lines[:10]) > 2 * np.mean(lines[-10:])


def test_a_folder_without_git_is_ranked_by_its_code_and_says_so(tmp_path):
    (tmp_path / "a.c").write_text(c_function("brief") + c_function("lengthy", branches=9))
    report = scan(tmp_path)
    assert (list(by_name(report)), report.revision) == (["lengthy", "brief"], None)
    assert "not in a git repository" in report.model.basis


def test_own_labels_move_the_model_away_from_the_prior(mature_origin, report, monkeypatch):
    monkeypatch.setattr("defectscan.models.engines.adapt", lambda prior, **rest: prior)
    assert [f.name for f in scan(mature_origin).functions] != [f.name for f in report.functions]


def test_judged_functions_teach_about_those_like_them(tmp_path):
    (tmp_path / "a.c").write_text("".join(c_function(f"f{n}", 0, 1 + n // 2) for n in range(40)))
    rows = [f"a.c,f{n},{'defective' if n < 20 else 'clean'}" for n in range(0, 40, 2)]
    table = tmp_path / "labels.csv"
    table.write_text("\n".join(["path,function,label", *rows, "a.c,gone,clean"]))
    plain, taught = scan(tmp_path), scan(tmp_path, labels=table)
    assert (taught.model.labelled, taught.model.defective, taught.model.unlabelled) == (20, 10, 20)
    assert by_name(taught)["f3"].score > 2 * by_name(plain)["f3"].score
    assert by_name(taught)["f39"].score < by_name(plain)["f39"].score
    assert "Line 22 of labels.csv matches no ranked function: a.c, gone" in taught.warnings


def test_an_export_overrules_messages_in_a_scan(repo, tmp_path):
    repo.commit("Start", {"a.c": c_function("f"), "b.c": c_function("g")})
    repo.commit("Rework the loop (#1)", {"a.c": c_function("f", 1)})
    repo.commit("Fix a crash (#2)", {"b.c": c_function("g", 1)})
    export = tmp_path / "issues.csv"
    export.write_text("id,type\n1,bug\n2,feature\n")
    found = by_name(scan(repo.path, issues=[export]))
    assert (found["f"].fixes[0].issues, found["g"].fixes) == (("#1",), ())
    summary = run_json("labels", repo.path, "--issues", export)["summary"]
    assert (summary["fixes_by_tracker"], summary["overruled_by_tracker"]) == (1, 1)


@pytest.mark.parametrize(
    "model", ["cst-voting", "self-training", "co-training", "tri-training", "rocus-paper"]
)
def test_every_engine_ranks_and_reviews(mature_origin, report, model):
    other = scan(mature_origin, model=model)
    assert other.model.name == model
    assert [f.score for f in other.functions] != [f.score for f in report.functions]
    counts = np.array([function.fix_count for function in other.functions])
    assert counts[:50].mean() > 2 * counts[50:].mean()
    [touched] = scan(mature_origin, model=model, diff="HEAD~1").functions
    assert touched.score == by_name(other)[touched.name].score


def test_the_reference_extractor_ranks_the_same_functions(tmp_path):
    folder = generate(tmp_path / "small", files=3, commits=40)
    builtin, reference = (
        by_name(scan(folder, extractor=name)) for name in ("builtin", "reference")
    )
    assert {n: f.fix_count for n, f in builtin.items()} == {
        n: f.fix_count for n, f in reference.items()
    }


def test_a_prior_of_a_later_format_is_refused(tmp_path):
    file = tmp_path / "prior.json"
    file.write_text(SHIPPED.read_text().replace('"version": 1', '"version": 2'))
    with pytest.raises(ConfigError, match="format 2"):
        load_prior(str(file))


def test_an_unknown_keyword_is_named(tmp_path):
    with pytest.raises(ConfigError, match="unknown setting 'levle'"):
        scan(tmp_path, levle="file")


def test_overloads_are_told_apart_by_their_parameters(tmp_path):
    (tmp_path / "a.cpp").write_text(
        "void V::visit(const Add &node /* why */) const { }\n"
        "void V::visit(\n    Call *node,\n    void (*then)(int)\n) { }\n"
        "int V::operator()(int a) { }\nint V::operator()(long a) { }\n"
        "V::V() : depth(0) { }\nV::V(int depth) : depth(depth) { }\nvoid alone(int a) { }\n"
    )
    functions = sorted(scan(tmp_path).functions, key=lambda function: function.start_line)
    assert [function.signature for function in functions] == [
        *("(const Add &node) const", "(Call *node, void (*then)(int))", "(int a)", "(long a)"),
        *("()", "(int depth)", ""),
    ]
    assert "V::visit(const Add &node) const" in run(tmp_path).stdout
