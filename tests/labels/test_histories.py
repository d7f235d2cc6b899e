"""Verdicts on real repositories, through the command."""

import subprocess
from pathlib import Path

import pytest

from tests.repos import Repo, c_function, run_json

SCRIPTS = Path(__file__).with_name("histories")
WARNING = "commit messages do not tell"


@pytest.mark.parametrize(
    ("script", "fixes"),
    [
        ("chinese_subjects.sh", [False, True, True, True, False]),
        ("gitmoji_subjects.sh", [False, True, True, True, True, False, False]),
        ("fix_words_inside_identifiers.sh", [False] * 7),
    ],
)
def test_each_commit_gets_the_verdict_that_its_script_names(tmp_path, script, fixes):
    subprocess.run(["sh", SCRIPTS / script, tmp_path / "repo"], check=True)
    commits = run_json("labels", tmp_path / "repo")["commits"]
    assert [commit["fix"] for commit in reversed(commits)] == fixes


def test_the_edit_reaches_the_verdict_with_a_cold_cache_and_a_warm_one(tmp_path):
    repo = Repo(tmp_path / "repo")
    repo.commit("Start", {"a.c": c_function("copy")})
    repo.commit("Check the size before copying", {"a.c": c_function("copy", branches=2)})
    cold, warm = (run_json("labels", repo.path)["commits"] for _ in range(2))
    assert cold[0]["why"] == 'the message says "check", "before", and the edit adds a check'
    assert cold == warm


@pytest.mark.parametrize(("silent", "warned"), [(7, True), (6, False)])
def test_a_scan_warns_when_most_messages_tell_nothing(tmp_path, silent, warned):
    repo = Repo(tmp_path / "repo")
    for number in range(12):
        message = "wip" if number < silent else "Read the port first"
        repo.commit(message, {"a.c": c_function("port", number)})
    for command in (["labels"], []):
        warnings = run_json(*command, repo.path)["warnings"]
        assert any(WARNING in warning for warning in warnings) == warned
