"""action.yml and the documented workflows: linted for GitHub, and run for GitLab."""

import json
import os
import re
import shutil
import subprocess
import sysconfig

import pytest
import yaml

from tests.integrations.projects import PROJECT, create, environment
from tests.integrations.runner import ACTION, STEPS
from tests.repos import Repo

MANUAL = (PROJECT / "docs/integrations.md").read_text()
*GITHUB_WORKFLOWS, GITLAB_JOB, _ = re.findall(r"(?s)```yaml\n(.*?)```", MANUAL)


def lint(program, *arguments, folder=PROJECT):
    if not shutil.which(program):
        pytest.skip(f"{program} is not on PATH")
    linter = subprocess.run([program, *arguments], cwd=folder, capture_output=True, text=True)
    assert linter.returncode == 0, linter.stdout + linter.stderr


def lint_workflow(folder, workflow):
    action = (PROJECT / "action.yml").read_text()
    Repo(folder).write({"action.yml": action, ".github/workflows/scan.yml": workflow})
    lint("actionlint", folder=folder)


def test_zizmor_finds_nothing():
    lint("zizmor", "--offline", "--strict-collection", "--persona=pedantic", "action.yml")


def test_actionlint_accepts_the_steps(tmp_path):
    # It reads the steps of workflows only, so they are put into one.
    inputs = {name: {"type": "string"} for name in ACTION["inputs"]}
    outputs = {name: output["value"] for name, output in ACTION["outputs"].items()}
    job = {"runs-on": "ubuntu-latest", "steps": STEPS, "outputs": outputs}
    workflow = {"on": {"workflow_call": {"inputs": inputs}}, "jobs": {"scan": job}}
    lint_workflow(tmp_path, yaml.safe_dump(workflow))


@pytest.mark.parametrize("workflow", GITHUB_WORKFLOWS, ids=["least", "most"])
def test_actionlint_accepts_the_documented_workflows(tmp_path, workflow):
    # As a local action, its inputs and outputs are checked too.
    workflow, found = re.subn(r"uses: OWNER/defectscan@\S+", "uses: ./", workflow)
    assert found
    lint_workflow(tmp_path, workflow)


def test_nothing_is_pasted_into_a_script():
    assert not [step for step in STEPS if "${{" in step.get("run", "")]


def test_the_manual_lists_every_input_and_output():
    assert not [name for name in ACTION["inputs"] | ACTION["outputs"] if f"`{name}`" not in MANUAL]


@pytest.mark.parametrize(("base", "findings"), [("", 4), ("HEAD~", 2)])
def test_the_documented_gitlab_script_writes_the_report_that_it_declares(tmp_path, base, findings):
    job = yaml.safe_load(GITLAB_JOB)["defectscan"]
    project = create(tmp_path / "app").path
    variables = environment(
        PATH=os.pathsep.join((sysconfig.get_path("scripts"), os.environ["PATH"])),
        DEFECTSCAN_CACHE_DIR=str(project / job["cache"]["paths"][0]),
        CI_MERGE_REQUEST_DIFF_BASE_SHA=base,
    )
    subprocess.run(
        ["bash", "-ec", "\n".join(job["script"])], cwd=project, env=variables, check=True
    )
    report = project / job["artifacts"]["reports"]["codequality"]
    assert len(json.loads(report.read_bytes())) == findings
