"""What becomes of a scan when git itself is killed, too old or strictly set up."""

import os
import shutil

import pytest

from defectscan import DefectscanError, scan
from tests.repos import c_function, run


@pytest.fixture
def project(repo):
    repo.commit("Start", {"src/a.c": c_function("f") + c_function("old")})
    repo.commit("Fix a crash", {"src/a.c": c_function("f", 1) + c_function("g")})
    repo.commit("Fix a leak", {"src/a.c": c_function("g") + c_function("f", 2)})
    return repo


@pytest.fixture
def wrap_git(tmp_path, monkeypatch):
    """Puts a shell script before git on the PATH. It finds the real one in $git."""
    real, script = shutil.which("git"), tmp_path / "bin/git"
    script.parent.mkdir()
    monkeypatch.setenv("PATH", f"{script.parent}{os.pathsep}{os.environ['PATH']}")

    def wrap(text):
        script.write_text(f'#!/bin/sh\ngit="{real}"\n{text}\nexec "$git" "$@"\n')
        script.chmod(0o755)

    return wrap


@pytest.mark.parametrize("options", [{}, {"diff": "HEAD~"}, {"rev": "HEAD"}], ids=str)
def test_a_scan_fails_whichever_of_its_gits_is_killed(project, wrap_git, tmp_path, options):
    calls = tmp_path / "calls"
    wrap_git(f'echo >> "{calls}"')
    scan(project.path / "src", cache=False, jobs=1, **options)
    total = calls.stat().st_size
    assert total > 5
    for victim in range(1, total + 1):
        calls.unlink()
        wrap_git(f'echo >> "{calls}"; [ $(wc -l < "{calls}") = {victim} ] && kill -KILL $$')
        with pytest.raises(DefectscanError, match="was killed by signal 9"):
            scan(project.path / "src", cache=False, jobs=1, **options)


@pytest.mark.parametrize(
    ("command", "death", "cause"),
    [
        ("diff-tree", '"$git" "$@" | head -c 290; kill -TERM $$', "killed by signal 15"),
        ("rev-list", '"$git" "$@" | head -c 5; kill -KILL $$', "killed by signal 9"),
        ("cat-file", "read id; echo $id blob 99; echo half; exit 137", "killed by signal 9"),
        ("diff-tree", "echo 'fatal: Out of memory, malloc failed' >&2; exit 128", "Out of memory"),
    ],
)
def test_a_git_that_dies_midway_is_not_taken_for_a_partial_clone(
    project, wrap_git, command, death, cause
):
    wrap_git(f'case "$*" in *" {command} "*) {death};; esac')
    with pytest.raises(DefectscanError, match=f"`git {command}` was .*{cause}"):
        scan(project.path)


def test_a_killed_git_is_not_taken_for_no_git(project, wrap_git):
    wrap_git("kill -KILL $$")
    assert "was killed" in run("metrics", project.path, status=2).stderr


def test_an_old_git_is_named(project, wrap_git):
    wrap_git(
        'case "$*" in *--config-env*) echo "unknown option: --config-env" >&2; exit 129;; esac'
    )
    with pytest.raises(DefectscanError, match=r"Install git 2\.31"):
        scan(project.path)


def test_a_bare_repository_opens_where_git_wants_it_named(project, tmp_path, monkeypatch):
    project.git("clone", "-q", "--bare", ".", tmp_path / "bare.git")
    (tmp_path / "settings").write_text("[safe]\nbareRepository = explicit\n")
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(tmp_path / "settings"))
    assert scan(tmp_path / "bare.git").functions == scan(project.path).functions
