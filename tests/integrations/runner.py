"""Runs action.yml's steps as GitHub's runner would. Other actions are only recorded."""

import json
import re
import subprocess
import sys

import yaml

from tests.integrations.projects import PROJECT, environment

ACTION = yaml.safe_load((PROJECT / "action.yml").read_text())
STEPS = ACTION["runs"]["steps"]
TOKEN = "ghs_madeUpForTests"


class Job:
    def __init__(self, action_path, workspace, temp, server="http://127.0.0.1"):
        temp.mkdir(exist_ok=True)
        self.workspace, self.temp = workspace, temp
        self.log, self.status, self.used = "", 0, {}
        self.context = {
            "github.token": TOKEN,
            "runner.temp": str(temp),
            "steps.python.outputs.python-path": sys.executable,
        }
        self.variables = {
            "GITHUB_ACTIONS": "true",
            "GITHUB_ACTION_PATH": str(action_path),
            "GITHUB_EVENT_PATH": str(temp / "event.json"),
            "GITHUB_REPOSITORY": "team/app",
            "GITHUB_SERVER_URL": server,
            "GITHUB_WORKSPACE": str(workspace),
            "RUNNER_OS": "Linux",
            "RUNNER_TEMP": str(temp),
        }

    def run(self, event_name="push", event=None, *, steps=STEPS, **inputs):
        (self.temp / "event.json").write_text(json.dumps(event or {}))
        self.variables["GITHUB_EVENT_NAME"] = self.context["github.event_name"] = event_name
        for name, declared in ACTION["inputs"].items():
            given = inputs.pop(name.replace("-", "_"), None)
            self.context[f"inputs.{name}"] = given or self._expand(declared["default"])
        assert not inputs, "action.yml has no such input"
        for step in steps:
            if not (self._holds(step["if"]) if "if" in step else self.status == 0):
                continue
            if "run" in step:
                self._run_script(step)
            else:
                self.used[step["uses"].partition("@")[0]] = self._expand_all(step["with"])
        return self

    @property
    def outputs(self):
        return {name: self._expand(output["value"]) for name, output in ACTION["outputs"].items()}

    def file(self, variable):
        return self.temp / variable.lower()

    def _run_script(self, step):
        files = ("GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY", "GITHUB_ENV", "GITHUB_PATH")
        self.file("GITHUB_OUTPUT").write_text("")
        variables = self.variables | {name: str(self.file(name)) for name in files}
        process = subprocess.run(
            [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
            cwd=self.workspace,
            env=environment(**variables | self._expand_all(step["env"])),
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        self.log += process.stdout
        self.status = process.returncode
        for line in self.file("GITHUB_OUTPUT").read_text().splitlines():
            name, _, value = line.partition("=")
            self.context[f"steps.{step['id']}.outputs.{name}"] = value

    def _expand(self, value):
        return re.sub(r"\$\{\{ (\S+) }}", lambda name: self.context.get(name[1], ""), str(value))

    def _expand_all(self, values):
        return {name: self._expand(value) for name, value in values.items()}

    def _holds(self, condition):
        """Understands `!cancelled() && A && B == 'x' && C != 'y'`, which runs after a failure."""
        first, *terms = condition.removeprefix("${{ ").removesuffix(" }}").split(" && ")
        assert first == "!cancelled()"
        return all(self._term_holds(*term.split()) for term in terms)

    def _term_holds(self, name, operator="!=", literal="''"):
        return (self.context.get(name, "").lower() == literal.strip("'")) == (operator == "==")
