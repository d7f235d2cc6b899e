import csv
import io
import json
import math

import pytest

from defectscan import DefectscanError, scan
from defectscan.records.coverage import Coverage, UntestedLines
from tests.coverage.reports import cobertura, lcov
from tests.repos import by_name, c_function, run, run_json

# Functions start at lines 1, 8 and 21.
NET = c_function("run") + c_function("half", branches=4).rstrip() + "\n\n" + c_function("never")
HITS = {3: 1, 4: 1, 5: 1, 10: 1, 11: 0, 12: 1, 13: 0, 23: 0, 24: 0, 25: 0}


def fixes(module):
    return -math.log1p(-module.score)


@pytest.fixture
def project(repo):
    files = {"src/net.c": NET, "src/other.c": c_function("unknown"), ".gitignore": "*.info\n"}
    repo.commit("Start", files)
    repo.write({"tests.info": lcov({"/ci/src/net.c": HITS})})
    return repo


@pytest.fixture
def report_file(project):
    return project.path / "tests.info"


def test_coverage_stands_beside_the_score_and_no_data_is_null(project, report_file):
    plain = run_json(project.path)
    report = run_json(project.path, "--coverage", report_file)
    assert {f["name"]: f["coverage"] for f in report["functions"]} == {
        "run": {"lines": 3, "covered": 3},
        "half": {"lines": 4, "covered": 2},
        "never": {"lines": 3, "covered": 0},
        "unknown": None,
    }
    assert {file["path"]: file["coverage"] for file in report["files"]} == {
        "src/net.c": {"lines": 10, "covered": 5},
        "src/other.c": None,
    }
    for before, after in zip(plain["functions"], report["functions"], strict=True):
        assert before.items() <= after.items()


def test_the_order_untested_ranks_by_expected_fixes_in_lines_not_run(project, report_file):
    report = scan(project.path, coverage=report_file, order="untested")
    named = by_name(report)
    untested = {"half": fixes(named["half"]) / 2, "never": fixes(named["never"])}
    order = [*sorted(untested, key=untested.get, reverse=True), "unknown", "run"]
    assert [(f.rank, f.name) for f in report.functions] == list(enumerate(order, 1))
    everything = sum(map(fixes, report.functions))
    share = sum(untested.values()) / everything
    assert report.coverage.untested_share == pytest.approx(share, abs=1e-4)
    assert report.coverage.unknown_share == pytest.approx(
        fixes(named["unknown"]) / everything, 1e-4
    )
    assert report.files[0].untested_fixes == report.coverage.untested_fixes

    text = run(project.path, "--coverage", report_file, "--order", "untested").stdout
    assert text.startswith(f"repo: {share:.0%} of the expected fixes are in code that no test runs")
    assert "no data" in text


def test_a_test_plan_holds_only_untested_code_that_fits(project, report_file):
    def plan(budget):
        return scan(project.path, coverage=report_file, order="untested", budget=budget)

    assert {function.name for function in plan(1000).functions} == {"half", "never"}
    assert plan(1000).plan.share_of_fixes == 1
    small = plan(7)
    assert ([function.name for function in small.functions], small.plan.lines) == (["never"], 6)


def test_several_reports_add_up(project, report_file, tmp_path):
    second = tmp_path / "windows.xml"
    second.write_text(cobertura({"src\\net.c": {3: 0, 23: 2}}, roots=["D:\\a\\project"]))
    named = by_name(scan(project.path, coverage=[report_file, second]))
    assert (named["run"].coverage, named["never"].coverage) == (Coverage(3, 3), Coverage(3, 1))


@pytest.mark.parametrize(
    ("hits", "cause"),
    [
        ({"/ci/lib/else.c": {1: 1}}, "matches no ranked file. It names /ci/lib/else.c"),
        ({"src/net.c": {3: 1, 99: 1}}, "another revision.*line 99, but the file ends at line 27"),
        ({"src/net.c": {7: 1}}, "another revision.*line 7, which is blank"),
        ({"other.c": {3: 1}}, "more than one file.*src/other.c or tests/other.c"),
        ({"tests/other.c": {3: 1}}, "matches no ranked file"),
    ],
)
def test_a_report_of_no_use_stops_the_scan_with_the_cause(project, report_file, hits, cause):
    project.write({"tests.info": lcov(hits), "tests/other.c": c_function("test")})
    with pytest.raises(DefectscanError, match=cause):
        scan(project.path, coverage=report_file)


@pytest.mark.parametrize(
    ("text", "sign"),
    [
        ("// one\n// two\n// three\n" + c_function("unknown"), "line 3, which is a comment"),
        (c_function("first") + c_function("unknown"), "has unknown at line 1, not 8"),
    ],
)
def test_a_file_edited_since_the_tests_ran_loses_its_data(project, report_file, text, sign):
    with report_file.open("a") as stream:
        stream.write("SF:/ci/src/other.c\nFN:1,unknown\nDA:3,1\nend_of_record\n")
    project.write({"src/other.c": text})
    report = scan(project.path, coverage=report_file)
    assert (by_name(report)["unknown"].coverage, by_name(report)["run"].coverage.share) == (None, 1)
    assert sign in report.warnings[0]
    assert by_name(scan(project.path, rev="HEAD", coverage=report_file))["unknown"].coverage


def test_a_report_that_the_settings_name_is_used_but_may_be_missing(project, report_file):
    project.commit("Settings", {".defectscan.toml": 'coverage = "tests.info"'})
    assert scan(project.path).coverage.lines == 10
    report_file.unlink()
    report = scan(project.path)
    assert report.coverage is None
    assert "tests.info cannot be read" in report.warnings[0]
    with pytest.raises(DefectscanError, match="cannot be read"):
        scan(project.path, order="untested")


def test_options_that_cannot_work_are_refused(project, report_file):
    assert "needs --coverage" in run(project.path, "--order", "untested", status=2).stderr
    done = run(project.path, "--coverage", report_file, "--output", report_file, status=2)
    assert "would overwrite" in done.stderr


def test_a_change_lists_the_added_lines_that_no_test_runs(project, report_file, tmp_path):
    project.edit(
        "src/net.c", "    return", "    x++;\n    x--;\n    /* so */\n    x++;\n    return"
    )
    project.write({"src/new.c": c_function("added", branches=9)})
    moved = {line + 4 * (line > 4): count for line, count in HITS.items()}
    net, new = moved | {5: 1, 6: 0, 8: 0}, {3: 0, 4: 1, 5: 0, 6: 0}
    report_file.write_text(lcov({"src/net.c": net, "src/new.c": new}))

    report = scan(project.path, diff="HEAD", coverage=report_file)
    score = {function.name: function.score for function in report.functions}
    assert score["added"] > score["run"]
    assert report.untested_lines == (
        UntestedLines("src/new.c", 3, 3, "added", score["added"]),
        UntestedLines("src/new.c", 5, 6, "added", score["added"]),
        UntestedLines("src/net.c", 6, 8, "run", score["run"]),
    )

    project.git("add", "-A")
    outputs = [tmp_path / f"report.{suffix}" for suffix in ("txt", "md", "sarif", "csv")]
    run(project.path, "--staged", "--coverage", report_file, *(f"--output={o}" for o in outputs))
    text, markdown, sarif, table = (output.read_text() for output in outputs)
    assert "src/net.c:6-8" in text
    assert "src/net.c:6-8" in markdown
    results = [
        r for r in json.loads(sarif)["runs"][0]["results"] if r["ruleId"] == "untested-lines"
    ]
    assert [r["locations"][0]["physicalLocation"]["region"]["startLine"] for r in results] == [
        3,
        5,
        6,
    ]
    rows = {row["name"]: row for row in csv.DictReader(io.StringIO(table))}
    assert (rows["added"]["coverage_lines"], rows["added"]["coverage_covered"]) == ("4", "1")
