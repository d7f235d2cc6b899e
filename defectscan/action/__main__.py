"""Prepares the job's clone, scans it, and publishes the reports."""

import os
import secrets
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

from msgspec import json

from defectscan.action.inputs import ActionInputs, read_inputs
from defectscan.action.outputs import log, publish
from defectscan.errors import DefectscanError, RepositoryError
from defectscan.reports.github import annotation
from defectscan.repository.job_clone import JobClone

_FILES = {
    "json": "defectscan.json",
    "sarif": "defectscan.sarif",
    "html": "defectscan.html",
    "markdown": "defectscan.md",
    "github": "annotations.txt",
}


def main() -> int:
    try:
        inputs = read_inputs(os.environ)
        os.environ.pop("INPUT_TOKEN", None)  # so that no other program inherits it
        return _run(inputs, os.environ)
    except DefectscanError as error:
        log(annotation("error", str(error), title="defectscan"))
        return 2


def _run(inputs: ActionInputs, job: Mapping[str, str]) -> int:
    clone = JobClone(inputs.path, job.get("GITHUB_SERVER_URL"), inputs.token)
    options = [*inputs.options, *_prepare(clone, inputs, job)]
    environment = {**job, **clone.variables}
    if inputs.use_issues:
        options.append(f"--tracker=github+{job['GITHUB_SERVER_URL']}/{job['GITHUB_REPOSITORY']}")
        environment |= {"GITHUB_TOKEN": inputs.token, "GH_TOKEN": inputs.token}
    folder = Path(tempfile.mkdtemp(prefix="defectscan-reports-", dir=job["RUNNER_TEMP"]))
    reports = {format: folder / name for format, name in _FILES.items()}
    status = _scan(inputs.path, options, reports, environment)
    publish(reports, job)
    return status


def _prepare(clone: JobClone, inputs: ActionInputs, job: Mapping[str, str]) -> list[str]:
    """Fetch what the scan needs, and give the options that name the change, if there is one."""
    try:
        clone.complete()
    except RepositoryError as error:
        if inputs.scans_change:
            raise
        log(annotation("warning", f"Scanning without history. {error}", title="defectscan"))
    if not inputs.scans_change:
        return []
    event = json.decode(Path(job["GITHUB_EVENT_PATH"]).read_bytes())
    if queued := event.get("merge_group"):
        return [f"--diff={clone.obtain(queued['base_sha'])}"]
    request = event["pull_request"]
    # The usual checkout is a trial merge. Its first parent can be newer than the event's base,
    # and what lies between the two is other people's work.
    parents = clone.parents()
    if parents[1:] == [request["head"]["sha"]]:
        return [f"--diff={parents[0]}"]
    return [f"--diff={clone.obtain(request['base']['sha'])}"]


def _scan(
    path: Path, options: list[str], reports: Mapping[str, Path], environment: Mapping[str, str]
) -> int:
    command = [sys.executable, "-I", "-m", "defectscan", "scan", str(path)]
    for format, file in reports.items():
        command += ["--format", format, "--output", str(file)]
    command += ["--format", "text", "--output", "-", *options]
    scan = subprocess.run(
        command, env=environment, capture_output=True, encoding="utf-8", errors="replace"
    )
    # Names and commit subjects are about to be logged, and none may act as a workflow command.
    resume = secrets.token_hex(16)
    log(f"::stop-commands::{resume}\n{scan.stderr}{scan.stdout}\n::{resume}::")
    if scan.returncode not in (0, 1) or not all(file.exists() for file in reports.values()):
        raise DefectscanError(scan.stderr.strip() or f"The scan ended with {scan.returncode}.")
    return scan.returncode


if __name__ == "__main__":
    sys.exit(main())
