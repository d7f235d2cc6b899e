import csv
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from benchmarks.synthetic import generate
from defectscan.cli.output import write
from defectscan.errors import DefectscanError
from tests.repos import c_function, command, run, run_json

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs /proc and a pseudo-terminal")


@pytest.fixture
def small(repo):
    repo.commit("Start", {"a.c": c_function("f", 0, 9) + c_function("g"), "tests/t.c": ""})
    return repo.path


def test_the_default_report_is_twenty_functions_within_80_columns(mature_origin):
    done = run(cwd=mature_origin)
    assert done.stderr == ""
    assert max(map(len, done.stdout.splitlines())) <= 80
    assert done.stdout.count(".c:") == 20
    assert done.stdout == run("scan", mature_origin).stdout


def test_json_follows_the_contract(small):
    report = run_json(small)
    assert report["schema_version"] == 1
    assert {"name", "labelled", "defective", "unlabelled"} <= set(report["model"])
    assert (report["skipped"], report["warnings"], len(report["revision"])) == ([], [], 40)
    shared = {"path", "rank", "score", "density", "metrics", "reasons"}
    assert shared <= set(report["files"][0])
    assert shared | {"name", "qualified_name", "start_line", "end_line"} <= set(
        report["functions"][0]
    )
    assert len(run_json(small, "--top", 1)["functions"]) == 1


def test_metrics_needs_no_git_and_loads_nothing_heavy(tmp_path):
    (tmp_path / "a.c").write_text(c_function("f", 0, 2))
    done = run("metrics", tmp_path / "a.c", "--format", "csv", PYTHONPROFILEIMPORTTIME="1")
    [row] = csv.DictReader(done.stdout.splitlines())
    assert (row["path"], row["name"], row["cyclomatic"]) == ("a.c", "f", "3")
    assert not any(name in done.stderr for name in ("sklearn", "multiprocessing", "rich"))


@pytest.mark.parametrize("option", ["--help", "--version"])
def test_help_and_version_load_no_numpy(option):
    done = run(option, PYTHONPROFILEIMPORTTIME="1")
    assert "defectscan" in done.stdout
    assert "numpy" not in done.stderr


def test_one_scan_writes_several_formats_even_when_the_gate_fails(small, tmp_path):
    sarif, table = tmp_path / "new/out.sarif", tmp_path / "out.txt"
    pairs = "--format", "sarif", "--output", sarif, "--format", "csv", "--output", table
    assert run_json(small, *pairs, "--fail-above", 0, status=1)["functions"]
    assert json.loads(sarif.read_text())["version"] == "2.1.0"
    assert len(table.read_text().splitlines()) == 3


def test_an_outputs_suffix_implies_its_format(small, tmp_path):
    assert run(small, "--output", tmp_path / "out.json").stdout == ""
    assert json.loads((tmp_path / "out.json").read_text())["total_functions"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["nowhere"], "cannot open nowhere"),
        (["--rev", "nope"], "'nope' names no commit"),
        (["--rev=--all"], "names no commit"),
        (["--format", "xml"], "xml"),
        (["--top", "0"], "--top"),
        (["--fail-above", "nan"], "fail-above"),
        (["--history-years", "0"], "history-years"),
        (["--output", "a.c"], "would overwrite a.c"),
        (["--output", "a.c/out"], "cannot write to a.c/out"),
        (["--format", "csv", "--format", "json"], "one --output for each"),
        (["--issues", "none.csv"], "none.csv"),
        (["--labels", "none.csv"], "none.csv"),
        (["--include", "!"], "--include"),
        (["\x1b[2J"], "\\x1b[2J"),
    ],
)
def test_bad_input_exits_2_with_the_cause(small, arguments, cause):
    done = run(*arguments, cwd=small, status=2)
    assert (done.stdout, cause in done.stderr) == ("", True)


def test_a_failed_write_keeps_the_old_report(tmp_path, monkeypatch):
    def fill_the_disk(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    file = tmp_path / "report"
    file.write_text("old")
    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(DefectscanError, match="No space left"):
        write("new", file)
    assert [item.read_text() for item in tmp_path.iterdir()] == ["old"]


def test_a_closed_pipe_is_no_failure(mature_origin):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command(mature_origin, "--format", "json"), **pipes) as process:
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("large") / "repo", files=400, commits=6000)


def living_members(session):
    found = []
    for file in Path("/proc").glob("[0-9]*/stat"):
        try:
            state, _, _, its_session = file.read_text().rpartition(")")[2].split()[:4]
        except OSError:
            continue
        found += [file] * (int(its_session) == session and state != "Z")
    return found


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


@on_linux
@pytest.mark.parametrize(
    ("send", "number", "status"),
    [("killpg", "SIGINT", 130), ("kill", "SIGINT", 130), ("kill", "SIGKILL", -9)],
)
def test_an_interrupt_leaves_no_workers(large, send, number, status):
    with subprocess.Popen(
        command(large, "--jobs", 2),
        stderr=subprocess.PIPE,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        wait_until(lambda: len(living_members(process.pid)) >= 4)
        getattr(os, send)(process.pid, getattr(signal, number))
        assert process.wait(timeout=30) == status
        wait_until(lambda: not living_members(process.pid))
        assert process.stderr.read().strip() == b""


@on_linux
def test_progress_shows_on_a_terminal(large):
    screen, terminal = os.openpty()
    streams = {"stdout": subprocess.DEVNULL, "stderr": terminal}
    with subprocess.Popen(command(large), env=os.environ | {"TERM": "xterm"}, **streams) as process:
        os.close(terminal)
        shown = b""
        while b"Learning" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert process.returncode == 0


@pytest.mark.parametrize(
    "output", ["link.txt", "out/new.txt", ".git/config", ".git/hooks/pre-commit", ".gitignore"]
)
def test_an_output_never_replaces_the_projects_files(small, tmp_path, output):
    (tmp_path / "elsewhere").mkdir()
    (small / "link.txt").symlink_to("a.c")
    (small / "out").symlink_to(tmp_path / "elsewhere")
    (small / ".gitignore").write_text("build/\n")
    before = {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()}
    assert "--output" in run("--output", output, cwd=small, status=2).stderr
    assert {file: file.read_bytes() for file in tmp_path.rglob("*") if file.is_file()} == before


def test_an_output_may_follow_a_link_that_git_ignores(small, tmp_path):
    (small / "build").symlink_to(tmp_path)
    (small / ".gitignore").write_text("build\n")
    run("--output", "build/report.json", cwd=small)
    assert json.loads((tmp_path / "report.json").read_text())["functions"]


def test_help_groups_the_options_by_job():
    text = run("scan", "--help").stdout
    assert text.index("Gates:") < text.index("--fail-above") < text.index("Output:")
    assert "Options:" not in text


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("ev", "plain,evaluate"),
        ("--sta", "plain,--staged"),
        ("src/", "file,src/"),
        (". --level fo", "plain,folder"),
        ("unfixed --fixes", "plain,--fixes-from"),
    ],
)
def test_a_shell_completes_commands_options_and_paths(words, expected):
    variables = {"COMP_WORDS": f"defectscan {words}", "COMP_CWORD": str(len(words.split()))}
    assert run(_DEFECTSCAN_COMPLETE="bash_complete", **variables).stdout.split() == [expected]
