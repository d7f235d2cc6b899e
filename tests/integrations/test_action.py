"""The Action's real `run` steps, after the depth-1 checkout that GitHub makes."""

import json
import re
import shutil
from pathlib import Path

import pytest

from defectscan.action.outputs import fit_summary
from tests.coverage.reports import lcov
from tests.integrations import projects
from tests.integrations.projects import add_branch
from tests.integrations.runner import STEPS, TOKEN, Job
from tests.integrations.server import serving
from tests.reports.schemas import check_json, check_sarif
from tests.repos import Repo

INSTALL = [step for step in STEPS if step.get("id") == "install"]
AFTER_INSTALL = STEPS[STEPS.index(INSTALL[0]) + 1 :]
PYTHON = "steps.install.outputs.python"
SAVE, UPLOAD = "actions/cache/save", "github/codeql-action/upload-sarif"


@pytest.fixture(scope="session")
def installed(shared, release):
    """The Python that the install step makes."""
    with shared("action") as temp:
        if not (temp / "python").exists():
            job = Job(release, temp, temp).run(steps=INSTALL)
            assert job.status == 0, job.log
            assert not job.file("GITHUB_PATH").exists()
            assert not job.file("GITHUB_ENV").exists()
            (temp / "python").write_text(job.context[PYTHON])
        return (temp / "python").read_text()


@pytest.fixture
def origin(tmp_path):
    return projects.create(tmp_path / "server/team/app")


@pytest.fixture
def check_out(tmp_path, origin, release, installed):
    def job_at(ref, *fetch_options, **settings):
        clone = Repo(tmp_path / "workspace")
        clone.git("remote", "add", "origin", origin.path.as_uri())
        clone.git("fetch", "-q", "--no-tags", "--depth=1", *fetch_options, "origin", ref)
        if fetch_options:
            clone.git("sparse-checkout", "set", "docs")
        clone.git("checkout", "-q", "--detach", "FETCH_HEAD", GIT_NO_LAZY_FETCH="0")
        job = Job(release, clone.path, tmp_path / "temp", **settings)
        job.context[PYTHON] = installed
        return job

    return job_at


@pytest.fixture
def pull_request(origin):
    """It changes parse_body. Since its event, someone else's change to send_one has landed."""
    origin.git("switch", "-qc", "topic")
    line = add_branch(origin, "parse_body")
    head = origin.commit("Accept short bodies")
    origin.git("switch", "-q", "main")
    origin.write({"NEWS": "News\n"})
    base = origin.commit("Add news")
    add_branch(origin, "send_one")
    origin.commit("Send less")
    origin.git("switch", "-q", "--detach")
    origin.git("merge", "-q", "--no-edit", "topic")
    origin.git("update-ref", "refs/pull/1/merge", "HEAD")
    origin.git("switch", "-q", "main")
    return {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}, "changed_line": line}


def run(job, *event, status=0, **inputs):
    job.run(*event, steps=AFTER_INSTALL, **inputs)
    assert job.status == status, job.log
    assert "Traceback" not in job.log
    return job


def report(job, format="json"):
    return json.loads(Path(job.outputs[f"{format}-report"]).read_bytes())


def fix_counts(job):
    return {function["name"]: function["fix_count"] for function in report(job)["functions"]}


def commands(job):
    """The log's workflow commands, without the part where they were stopped."""
    obeyed = re.sub(r"(?ms)^::stop-commands::(\w+)$.*^::\1::$", "", job.log)
    return [line for line in obeyed.splitlines() if line.startswith("::")]


def test_a_push_ranks_everything_with_its_whole_history_and_is_not_gated(check_out):
    job = run(check_out("main"), fail_above="0")
    assert job.outputs["risk"] == ""
    assert fix_counts(job) == {"parse_header": 4, "parse_body": 0, "send_all": 0, "send_one": 0}
    assert float(job.outputs["top-score"]) == report(job)["functions"][0]["score"]
    assert "`parse_header`" in job.file("GITHUB_STEP_SUMMARY").read_text()
    assert "file=src/parse.c,line=1," in commands(job)[0]
    assert all(Path(job.outputs[f"{name}-report"]).is_file() for name in ("html", "markdown"))
    assert list(Path(job.used[SAVE]["path"]).iterdir())
    assert UPLOAD not in job.used
    assert Repo(job.workspace).git("status", "--porcelain", "--ignored") == ""
    check_json(report(job))
    check_sarif(report(job, "sarif"))


@pytest.mark.parametrize("ref", ["refs/pull/1/merge", "topic"])
def test_a_pull_request_reports_only_what_it_touches(check_out, pull_request, ref):
    job = run(check_out(ref), "pull_request", pull_request)
    assert list(fix_counts(job)) == ["parse_body"]
    of_change, of_function = commands(job)
    assert "::Risk " in of_change
    for command in (of_change, of_function):
        assert f"file=src/parse.c,line={pull_request['changed_line']}," in command
    assert float(job.outputs["risk"]) == report(job)["change"]["risk"] > 0
    assert "complexity up from 1 to 2" in job.file("GITHUB_STEP_SUMMARY").read_text()
    check_json(report(job))
    check_sarif(report(job, "sarif"))


def test_a_pull_request_gets_a_note_on_each_added_line_that_no_test_runs(check_out, pull_request):
    job, line = check_out("refs/pull/1/merge"), pull_request["changed_line"]
    (job.workspace / "unit tests.info").write_text(lcov({"src/parse.c": {line: 0, line + 1: 0}}))
    (job.workspace / "system.info").write_text(lcov({"src/parse.c": {line + 1: 1}}))
    run(job, "pull_request", pull_request, coverage="unit tests.info\n system.info\n")
    assert report(job)["functions"][0]["coverage"] == {"lines": 2, "covered": 1}
    assert any(f"No test runs line {line}." in command for command in commands(job))
    check_json(report(job))
    check_sarif(report(job, "sarif"))


@pytest.mark.parametrize("options", [["--filter=blob:none"], ["--filter=tree:0", "--depth=99"]])
def test_a_sparse_checkout_is_made_whole(check_out, origin, pull_request, options):
    origin.git("config", "uploadpack.allowFilter", "true")
    job = run(check_out("refs/pull/1/merge", *options), "pull_request", pull_request)
    assert (list(fix_counts(job)), report(job)["warnings"]) == (["parse_body"], [])
    assert fix_counts(run(job))["parse_header"] == 4
    assert not (job.workspace / "src").exists()


def test_setup_pythons_interpreter_is_shown_its_library(tmp_path):
    python = tmp_path / "tool/bin/python"
    python.parent.mkdir(parents=True)
    # It stands in for the interpreter and for the one in the environment that it makes.
    python.write_text(
        f"""#!/bin/sh
        case "$LD_LIBRARY_PATH" in {tmp_path}/tool/lib:/own) ;; *) exit 127;; esac
        if [ "$3" = venv ]; then mkdir -p "$4/bin"; cp "$0" "$4/bin"; fi
        """
    )
    python.chmod(0o755)
    job = Job(tmp_path, tmp_path, tmp_path / "temp")
    job.context["steps.python.outputs.python-path"] = str(python)
    job.variables["LD_LIBRARY_PATH"] = "/own"
    assert job.run().status == 0


def test_a_merge_queue_reports_what_is_queued_and_uploads_nothing(check_out, origin):
    event = {"merge_group": {"base_sha": origin.git("rev-parse", "main~")}}
    job = run(check_out("main"), "merge_group", event, upload_sarif="true")
    assert (list(fix_counts(job)), UPLOAD in job.used) == (["send_all"], False)


def test_a_pull_request_can_scan_a_whole_folder_with_more_options(check_out, pull_request):
    inputs = {"scope": "all", "path": "src", "args": "--exclude 'src/send*'"}
    job = run(check_out("topic"), "pull_request", pull_request, **inputs)
    assert set(fix_counts(job)) == {"parse_header", "parse_body"}


def test_a_pull_request_without_source_passes_any_gate(check_out, origin):
    base = origin.git("rev-parse", "main")
    origin.write({"NEWS": "News\n"})
    event = {"pull_request": {"base": {"sha": base}, "head": {"sha": origin.commit("Add news")}}}
    job = run(check_out("main"), "pull_request", event, fail_above="0")
    assert (job.outputs["top-score"], commands(job)) == ("0", [])


def test_a_pull_request_that_undoes_a_fix_can_be_stopped(check_out, origin):
    base, fix = origin.git("rev-parse", "main", "main~").split()
    origin.git("revert", "--no-edit", fix)
    head = origin.git("rev-parse", "HEAD")
    event = {"pull_request": {"base": {"sha": base}, "head": {"sha": head}}}
    job = run(check_out("main"), "pull_request", event, status=1, fail_on_unfixed="true")
    [error] = [command for command in commands(job) if command.startswith("::error")]
    assert "This change undoes a fix" in error
    assert fix[:10] in job.file("GITHUB_STEP_SUMMARY").read_text()


def test_a_failed_gate_still_reports_saves_and_uploads(check_out, pull_request):
    job = check_out("refs/pull/1/merge")
    run(job, "pull_request", pull_request, status=1, fail_above="0", upload_sarif="true")
    assert commands(job)[0].startswith("::error file=src/parse.c")
    assert "above the limit" in job.file("GITHUB_STEP_SUMMARY").read_text()
    assert job.used[SAVE]["path"] == job.used["actions/cache/restore"]["path"]
    assert Path(job.used[UPLOAD]["sarif_file"]).is_file()


def test_the_token_fetches_a_private_history_and_its_issues_and_is_kept_nowhere(
    check_out, tmp_path
):
    with serving(tmp_path / "server") as server:
        job = check_out("main", server=server)
        Repo(job.workspace).git("remote", "set-url", "origin", f"{server}/team/app")
        run(job, use_issues="true")
    assert fix_counts(job) == {"parse_header": 4, "parse_body": 0, "send_all": 1, "send_one": 0}
    assert TOKEN not in job.log
    files = [file for file in tmp_path.rglob("*") if file.is_file()]
    assert not [file for file in files if TOKEN.encode() in file.read_bytes()]


def test_history_that_cannot_be_fetched_warns_a_push_and_fails_a_pull_request(
    check_out, pull_request, origin
):
    job = check_out("topic")
    shutil.rmtree(origin.path)
    assert re.match(r"::warning .*fetch-depth: 0", commands(run(job))[0])
    run(job, "pull_request", pull_request, status=2)
    assert re.match(r"::error .*fetch-depth: 0", commands(job)[-1])


def test_no_python_in_the_scanned_repository_is_run(check_out):
    job = check_out("main")
    for name in "defectscan.py", "msgspec.py", "sitecustomize.py":
        (job.workspace / name).write_text("open('ran', 'w')\n")
    job.variables["PYTHONPATH"] = str(job.workspace)
    run(job)
    assert not (job.workspace / "ran").exists()


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        ({"path": "$(touch ran)"}, "$(touch ran), which is not a folder"),
        ({"fail_above": "high"}, "`fail-above`"),
        ({"args": "--top '5"}, "`args` cannot be read"),
        ({"scope": "diff"}, "Use auto or all"),
        ({"upload_sarif": "yes"}, "Use false or true"),
    ],
)
def test_a_bad_input_fails_with_its_cause(check_out, inputs, cause):
    job = run(check_out("main"), status=2, **inputs)
    (command,) = commands(job)
    assert command.startswith("::error ")
    assert cause in command
    assert SAVE not in job.used
    assert not (job.workspace / "ran").exists()


def test_a_summary_too_long_for_github_is_cut_between_rows():
    row = "| naïve |\n".encode()
    summary = fit_summary(row * 200_000)
    assert 2**20 - 100 < len(summary) <= 2**20
    assert summary.decode().endswith(
        "|\n\nCut to fit a job summary. The Markdown report is complete.\n"
    )
