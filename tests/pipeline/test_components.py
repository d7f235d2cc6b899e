import csv
import io
import math

import pytest

from defectscan import DefectscanError, scan
from defectscan.records.coverage import Coverage
from tests.coverage.reports import lcov
from tests.repos import by_name, c_function, run, run_json

CODEOWNERS = "/src/ @org/core\n/src/net/ @org/net @ann\n"


@pytest.fixture
def project(repo):
    """Each function takes 7 lines of its file."""
    files = {
        "main.c": c_function("main"),
        "src/core.c": c_function("core"),
        "src/net/tcp.c": c_function("send") + c_function("receive"),
        ".github/CODEOWNERS": CODEOWNERS,
    }
    repo.commit("Start", files)
    repo.commit("Fix a crash in core", {"src/core.c": c_function("core", 1)}, days_later=100)
    for day in range(1, 5):
        repo.commit("Add an option", {"main.c": c_function("main", day)}, days_later=100)
    both = c_function("send", 1) + c_function("receive", 1)
    repo.commit("Fix a crash in tcp", {"src/net/tcp.c": both})
    return repo


def test_each_file_counts_in_one_folder_and_is_shared_among_its_owners(project, tmp_path):
    (tmp_path / "lcov").write_text(lcov({"src/net/tcp.c": {3: 1, 10: 0}}))
    report = scan(project.path, coverage=tmp_path / "lcov")
    fixes = {name: -math.log1p(-function.score) for name, function in by_name(report).items()}
    net = fixes["send"] + fixes["receive"]

    def figures(component):
        expected = pytest.approx(component.expected_fixes, abs=1e-5)
        return expected, component.share_of_lines, component.fixes_last_year, component.coverage

    assert {folder.path: figures(folder) for folder in report.folders} == {
        ".": (fixes["main"], 0.25, 0, None),
        "src": (fixes["core"], 0.25, 0, None),
        "src/net": (net, 0.5, 2, Coverage(2, 1)),
    }
    assert {owner.owner: figures(owner) for owner in report.owners} == {
        "(unowned)": (fixes["main"], 0.25, 0, None),
        "@org/core": (fixes["core"], 0.25, 0, None),
        "@org/net": (net / 2, 0.25, 1, Coverage(2, 1)),
        "@ann": (net / 2, 0.25, 1, Coverage(2, 1)),
    }
    assert report.expected_fixes == pytest.approx(sum(fixes.values()), abs=1e-5)
    assert report.folders[0].path == "src/net"
    assert {function.qualified_name for function in report.folders[0].riskiest} == {
        "send",
        "receive",
    }


def test_every_table_lists_the_level_that_was_asked_for(project, tmp_path):
    outputs = [tmp_path / f"report.{suffix}" for suffix in ("txt", "md", "csv")]
    run(project.path, "--level", "owner", "--top", 3, *(f"--output={each}" for each in outputs))
    text, markdown, table = (output.read_text() for output in outputs)
    assert text.startswith("repo: 3 of 4 owners, by expected fixes within a year")
    assert "in the 1 not listed" in text
    assert "org/net" in markdown
    assert "@org" not in markdown  # which would notify the team
    assert [*next(csv.DictReader(io.StringIO(table)))][:2] == ["owner", "expected_fixes"]
    assert len(run_json(project.path, "--level", "folder", "--top", 2)["folders"]) == 2


def test_owners_are_those_of_the_scanned_revision(project):
    project.commit("Hand over", {".github/CODEOWNERS": "\ufeff* @new\r\n*.h no-one\r\n"})
    assert [owner.owner for owner in scan(project.path).owners] == ["@new"]
    assert len(scan(project.path, rev="HEAD~").owners) == 4
    assert scan(project.path).warnings == ()
    assert "Line 2 of .github/CODEOWNERS" in scan(project.path, level="owner").warnings[0]


def test_a_codeowners_file_that_is_missing_or_outside_matters_only_to_level_owner(
    project, tmp_path
):
    project.write({".github/CODEOWNERS": None})
    with pytest.raises(DefectscanError, match="needs a CODEOWNERS file"):
        scan(project.path, level="owner")
    (tmp_path / "private").write_text("* someone@example.org")
    (project.path / "CODEOWNERS").symlink_to(tmp_path / "private")
    assert scan(project.path).owners == ()
    with pytest.raises(DefectscanError, match="leads out of the project"):
        scan(project.path, level="owner")


def test_a_change_is_listed_by_function_whatever_the_settings_say(project):
    project.commit("Settings", {".defectscan.toml": 'level = "folder"'})
    project.write({"main.c": c_function("main", 99)})
    assert "touches 1 of 4 functions" in run(project.path, "--diff", "HEAD").stdout
    with pytest.raises(DefectscanError, match="--level folder"):
        scan(project.path, diff="HEAD", level="folder")
