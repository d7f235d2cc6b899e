"""The hook, as the real pre-commit installs and runs it."""

import re
import subprocess
import sys

import pytest
import yaml

from defectscan.languages import LANGUAGES
from tests.integrations import projects
from tests.integrations.projects import PROJECT, add_branch, environment
from tests.repos import Repo

PRE_COMMIT = (sys.executable, "-m", "pre_commit")
COMMIT = (
    "git",
    "-c",
    "user.name=Author",
    "-c",
    "user.email=author@example.org",
    "commit",
    "-qm",
    "Check more",
)


@pytest.fixture
def run(shared, release, tmp_path):
    """Runs a command in a repository that has the hook, and gives what was printed."""

    def in_repository(repo, *command, args=("--top", "9"), status=0):
        hook = {"id": "defectscan", "args": list(args)}
        source = {
            "repo": str(release),
            "rev": Repo(release).git("rev-parse", "HEAD"),
            "hooks": [hook],
        }
        # Outside the repository, since pre-commit refuses a configuration with unstaged changes.
        config = tmp_path / "pre-commit.yaml"
        config.write_text(yaml.safe_dump({"repos": [source]}))
        with shared("pre-commit") as home:
            variables = environment(PRE_COMMIT_HOME=str(home))
            install = [*PRE_COMMIT, "install", "--install-hooks", "--config", config]
            subprocess.run(install, cwd=repo.path, env=variables, check=True)
        if command[0] == "run":
            command = (*PRE_COMMIT, *command, "--config", config)
        process = subprocess.run(
            command, cwd=repo.path, env=variables, capture_output=True, text=True
        )
        assert process.returncode == status, process.stdout + process.stderr
        return process.stdout + process.stderr

    return in_repository


@pytest.fixture
def repository(tmp_path):
    return projects.create(tmp_path / "app")


def named(output):
    return re.findall(r"src/\w+\.c:\d+ +(\w+)", output)


def test_a_commit_shows_its_staged_functions_the_riskiest_first(run, repository):
    add_branch(repository, "send_one")
    add_branch(repository, "parse_header")
    repository.git("add", "src")
    add_branch(repository, "parse_body")
    output = run(repository, *COMMIT)
    assert named(output) == ["parse_header", "send_one"]
    assert "Fix a crash on a header of 4 bytes" in " ".join(output.split())
    assert repository.git("status", "--porcelain", "--ignored") == "M src/parse.c"


@pytest.mark.parametrize("what", ["--all", "src/send.c"])
def test_a_commit_that_stages_for_itself_is_seen(run, repository, what):
    add_branch(repository, "send_one")
    assert named(run(repository, *COMMIT, what)) == ["send_one"]


def test_a_linked_worktree_is_scanned_rather_than_the_main_one(run, repository, tmp_path):
    repository.git("worktree", "add", "-q", tmp_path / "linked")
    linked = Repo(tmp_path / "linked")
    add_branch(repository, "parse_body")
    repository.git("add", "src")
    add_branch(linked, "send_one")
    assert named(run(linked, *COMMIT, "--all")) == ["send_one"]


def test_a_first_commit_is_all_new(run, repo):
    repo.write(projects.SOURCES)
    repo.git("add", "src")
    output = run(repo, *COMMIT)
    assert output.count("new, with complexity 1") == 4


def test_a_gate_stops_the_commit(run, repository):
    before = repository.git("rev-parse", "HEAD")
    add_branch(repository, "send_one")
    output = run(repository, *COMMIT, "--all", args=["--fail-above", "0"], status=1)
    assert "is above the limit of 0%" in output
    assert repository.git("rev-parse", "HEAD") == before


def test_a_commit_without_source_skips_the_hook(run, repository):
    repository.write({"NEWS": "News\n"})
    repository.git("add", "NEWS")
    assert "Skipped" in run(repository, *COMMIT, args=["--fail-above", "0"])


def test_all_files_ranks_everything_and_holds_no_score_to_a_limit_on_risk(run, repository):
    assert len(named(run(repository, "run", "--all-files", args=["--fail-above", "0"]))) == 4


def test_a_range_of_commits_shows_what_it_touches(run, repository):
    add_branch(repository, "send_one")
    repository.commit("Send less")
    output = run(repository, "run", "--from-ref", "HEAD~2", "--to-ref", "HEAD~")
    assert named(output) == ["send_all"]


def test_the_hook_runs_for_the_files_that_are_scanned():
    (hook,) = yaml.safe_load((PROJECT / ".pre-commit-hooks.yaml").read_text())
    scanned = [f"src/a{suffix}" for language in LANGUAGES for suffix in language.suffixes]
    names = [*scanned, "bin/tool", "README.md", "a.pyc", "a.inc", ".gitignore"]
    assert [name for name in names if re.search(hook["files"], name)] == [*scanned, "bin/tool"]
