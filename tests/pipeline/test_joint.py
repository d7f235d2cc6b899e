import csv
import io
import json
import os
import shutil

import pytest

from defectscan import DefectscanError, cache, scan
from defectscan.cluster import open_cluster
from tests.coverage.reports import lcov
from tests.repos import Repo, c_function, run
from tests.study.test_execution import loopback_cluster


@pytest.fixture(scope="module")
def origins(tmp_path_factory):
    """Two repositories with the same edits. Only one says that they are fixes."""
    folder = tmp_path_factory.mktemp("origins")
    for name, message in (("plain", "Fix a crash"), ("terse", "wip")):
        repo = Repo(folder / name)
        repo.git("remote", "add", "origin", f"https://github.com/org/{name}")
        files = {
            "src/a.c": c_function("edited"),
            "src/b.c": c_function("still"),
            "c.c": c_function("c"),
        }
        repo.commit("Start", files)
        for number in range(1, 12):
            repo.commit(message, {"src/a.c": c_function("edited", number)}, days_later=40)
    return folder


@pytest.fixture
def clones(origins, tmp_path):
    return shutil.copytree(origins, tmp_path / "clones")


def scores(report, project=None):
    return {f.name: f.score for f in report.functions if f.project == project}


def projects(report):
    return sorted(repository.project for repository in report.repositories)


def test_each_repository_keeps_its_settings_and_the_scores_that_it_has_alone(clones):
    (clones / "terse/.defectscan.toml").write_text('exclude = ["c.c"]\ntop = 1')
    report = scan([clones / "terse", clones / "plain"])
    for repository in report.repositories:
        alone = scan(clones / repository.project, top=9)
        assert scores(report, repository.project) == scores(alone)
        assert (repository.expected_fixes, repository.revision) == (
            alone.expected_fixes,
            alone.revision,
        )
    assert [function.rank for function in report.functions] == [1, 2, 3, 4, 5]
    assert [f.score for f in report.functions] == sorted(f.score for f in report.functions)[::-1]
    for parts in (report.repositories, report.folders):
        total = sum(part.expected_fixes for part in parts)
        assert total == pytest.approx(report.expected_fixes, abs=1e-5)
    assert scan(clones) == report


def test_a_repository_whose_fixes_are_not_recognised_is_pointed_out(clones):
    notes = {repository.project: repository.note for repository in scan(clones).repositories}
    assert notes["plain"] is None
    assert "None of its 12 commits is recognised as a fix" in notes["terse"]


def test_one_that_fails_is_listed_in_every_format_and_the_rest_finish(clones, tmp_path):
    (clones / "broken/.git").mkdir(parents=True)
    Repo(clones / "misset").commit("Start", {".defectscan.toml": "topp = 1"})
    outputs = [tmp_path / f"report.{suffix}" for suffix in ("json", "txt", "md", "sarif", "csv")]
    options = [f"--output={output}" for output in outputs]
    done = run(clones, tmp_path / "gone", "--fail-above", 0, *options, status=2)
    report, text, markdown, sarif, table = (output.read_text() for output in outputs)
    assert [each["project"] for each in json.loads(report)["failures"]] == [
        "broken",
        "gone",
        "misset",
    ]
    for content in (done.stderr, text, markdown, sarif):
        assert "unknown setting 'topp'" in content
    assert "plain/src/a.c:1" in text
    assert "https://github.com/org/terse/blob/" in markdown
    (sarif_run,) = json.loads(sarif)["runs"]
    assert not sarif_run["invocations"][0]["executionSuccessful"]
    assert len({str(result["partialFingerprints"]) for result in sarif_run["results"]}) == 6
    assert {row["project"] for row in csv.DictReader(io.StringIO(table))} == {"plain", "terse"}


def test_it_is_an_error_if_all_fail(tmp_path):
    with pytest.raises(DefectscanError, match="no repository could be scanned"):
        scan([tmp_path / "a", tmp_path / "b"])


def test_namesakes_are_told_apart_and_no_code_counts_twice(clones):
    shutil.copytree(clones / "plain", clones / "fork/plain")
    report = scan([clones, clones / "terse", clones / "terse/src"])
    assert projects(report) == ["clones/plain", "fork/plain", "terse"]
    assert report.total_functions == 9


def test_two_parts_of_one_repository_are_one_project(clones):
    report = scan([clones / "plain/src", clones / "plain/c.c"])
    assert projects(report) == ["plain"]
    assert scores(report, "plain") == scores(scan(clones / "plain"))


def test_source_beside_the_clones_is_a_project_of_its_own(clones):
    (clones / "update.py").write_text("def update():\n    pass\n")
    report = scan(clones)
    assert projects(report) == ["clones", "plain", "terse"]
    assert [*scores(report, "clones")] == ["update"]


def test_a_clone_deep_in_a_plain_project_does_not_make_it_a_folder_of_clones(clones):
    (clones.parent / "main.c").write_text(c_function("main"))
    assert scan(clones.parent).repositories == ()


def test_a_coverage_report_is_about_the_repository_that_it_lies_in(clones, tmp_path):
    for folder in (clones / "terse", tmp_path):
        (folder / "lcov").write_text(lcov({"src/a.c": {3: 0}}))
    plan = scan(clones, coverage=clones / "terse/lcov", order="untested", budget=100)
    assert [(f.project, f.name) for f in plan.functions] == [("terse", "edited")]
    with pytest.raises(DefectscanError, match="lies in none of the scanned folders"):
        scan(clones, coverage=tmp_path / "lcov")


def test_a_plan_does_not_take_two_repositories_files_for_one(clones):
    assert len(scan(clones, budget="100%").functions) == 6


def test_repositories_do_not_evict_each_others_caches(clones, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 1)
    scan(clones)
    assert len(cache.stores()) == 2
    (clones / "plain/c.c").write_text(c_function("changed"))
    scan(clones / "plain")
    assert len(cache.stores()) == 1


def test_a_dask_cluster_gives_the_same_report_and_outlives_a_task_that_kills_its_worker(clones):
    (clones / "broken/.git").mkdir(parents=True)
    with loopback_cluster(1) as cluster:
        address = cluster.scheduler_address
        done = run(".", "--scheduler", address, "--format", "json", cwd=clones, status=2)
        assert cluster.scheduler.n_tasks >= 3
        cluster.scheduler.allowed_failures = 0
        with open_cluster(address) as opened:
            assert [*opened.run(os._exit, [(9,)], if_killed=str)] == ["9"]
    assert done.stdout == run(clones, "--no-cache", "--format", "json", status=2).stdout


@pytest.mark.parametrize("option", [{"diff": "HEAD"}, {"tracker": "https://example.org/org/app"}])
def test_an_option_that_is_about_one_repository_is_refused(clones, option):
    with pytest.raises(DefectscanError, match=f"--{next(iter(option))}"):
        scan([clones / "plain", clones / "terse"], **option)


def test_no_output_follows_a_link_that_came_with_a_repository(clones, tmp_path):
    (clones / "plain/report.html").symlink_to(tmp_path / "victim")
    assert "symbolic link" in run(clones, "--output", clones / "plain/report.html", status=2).stderr
    assert not (tmp_path / "victim").exists()


def test_a_link_inside_a_repository_does_not_lead_the_scan_to_another(clones):
    (clones / "plain/links").mkdir()
    (clones / "plain/links/other").symlink_to(clones / "terse")
    assert scan(clones / "plain/links").functions == ()
