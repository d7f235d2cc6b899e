import json

import pytest

from defectscan import find_unfixed, scan
from defectscan.reports import View, render
from tests.reports.expected import assert_as_expected
from tests.reports.schemas import check_json, check_sarif
from tests.repos import run, run_json
from tests.unfixed.samples import C, fixed_once


@pytest.fixture
def missed(repo):
    repo.git("remote", "add", "origin", "https://github.com/example/reader.git")
    repo.commit("Add more", {"third.c": C.copy.replace("trailer", "body")})
    return fixed_once(repo, C)


def test_each_format_shows_the_place_beside_the_fix(repo, missed, tmp_path):
    outputs = [tmp_path / f"unfixed.{suffix}" for suffix in ("txt", "md", "json", "sarif")]
    run("unfixed", repo.path, *(f"--output={output}" for output in outputs))
    text, markdown, report, sarif = (output.read_text() for output in outputs)
    assert_as_expected("unfixed.txt", text)
    assert_as_expected("unfixed.md", markdown)
    [found] = json.loads(report)["unfixed"]
    assert (found["path"], found["start_line"], found["end_line"]) == ("second.c", 2, 4)
    assert found["fix"]["commit"] == missed
    [result] = json.loads(sarif)["runs"][0]["results"]
    fix, other = result["relatedLocations"]
    assert missed[:10] in fix["message"]["text"]
    assert fix["physicalLocation"]["artifactLocation"]["uri"] == "first.c"
    assert other["physicalLocation"]["artifactLocation"]["uri"] == "third.c"


def test_reports_fit_their_schemas(repo, missed):
    repo.edit(C.second, C.copy_unfixed, C.copy_fixed)
    repo.write({C.first: C.original})
    change = scan(repo.path, diff="HEAD")
    assert {suspicion.kind for suspicion in change.unfixed} == {"undone", "twin"}
    for report in (change, find_unfixed(repo.path, rev="HEAD")):
        check_json(json.loads(render(report, "json", View())), type(report).__name__)
        check_sarif(json.loads(render(report, "sarif", View())))


def test_suspicions_fail_a_run_only_when_asked_to(repo, missed):
    run("unfixed", repo.path, "--fail-on-unfixed", status=1)
    repo.write({C.first: C.original})
    repo.git("add", "-A")
    assert "This change undoes a fix" in run(repo.path, "--staged").stdout
    gate = "--staged", "--fail-on-unfixed"
    annotations = run(repo.path, *gate, "--format=github", status=1).stdout.splitlines()
    [annotation] = [each for each in annotations if "undoes a fix" in each]
    assert annotation.startswith("::error file=first.c,line=4,")
    assert missed[:10] in annotation
    repo.git("checkout", "HEAD", ".")
    assert run_json(repo.path, *gate)["unfixed"] == []


def test_code_cannot_act_on_a_terminal_or_end_its_fence(repo):
    fixed_once(repo, C)
    repo.edit(C.second, "freed with the pool", "\x1b[2J\n```\n<img>")
    assert "\x1b" not in run("unfixed", repo.path).stdout
    assert "\n````text\n" in run("unfixed", repo.path, "--format=markdown").stdout
