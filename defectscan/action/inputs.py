"""The Action's inputs, checked."""

import re
import shlex
from collections.abc import Mapping
from pathlib import Path

from msgspec import Struct

from defectscan.errors import ConfigError

_CHANGE_EVENTS = ("pull_request", "merge_group")


class ActionInputs(Struct, frozen=True):
    path: Path
    scans_change: bool
    options: list[str]
    use_issues: bool
    token: str


def read_inputs(job: Mapping[str, str]) -> ActionInputs:
    path = Path(job.get("INPUT_PATH") or ".").absolute()
    if not path.is_dir():
        raise ConfigError(f"The input `path` names {path}, which is not a folder.")
    try:
        options = shlex.split(job.get("INPUT_ARGS", ""))
    except ValueError as error:
        raise ConfigError(f"The input `args` cannot be read: {error}. Check its quotes.") from None
    if limit := job.get("INPUT_FAIL_ABOVE", "").strip():
        if not re.fullmatch(r"0?\.\d+|[01](?:\.0*)?", limit):
            raise ConfigError(f"The input `fail-above` is {limit!r}. Give a number from 0 to 1.")
        options.append(f"--fail-above={limit}")
    if _choice(job, "fail-on-unfixed", "false", "true") == "true":
        options.append("--fail-on-unfixed")
    reports = filter(None, map(str.strip, job.get("INPUT_COVERAGE", "").splitlines()))
    options += (f"--coverage={Path(report).absolute()}" for report in reports)
    # Only action.yml acts on this one, and it would take a misspelling for "false".
    _choice(job, "upload-sarif", "false", "true")
    of_changes = _choice(job, "scope", "auto", "all") == "auto"
    scans_change = of_changes and job.get("GITHUB_EVENT_NAME") in _CHANGE_EVENTS
    if of_changes and not scans_change:
        # A limit on the risk of pull requests must not fail each push by its functions' scores.
        options.append("--fail-above=1")
    return ActionInputs(
        path=path,
        scans_change=scans_change,
        options=options,
        use_issues=_choice(job, "use-issues", "false", "true") == "true",
        token=job.get("INPUT_TOKEN", ""),
    )


def _choice(job: Mapping[str, str], name: str, default: str, other: str) -> str:
    value = job.get(f"INPUT_{name.upper().replace('-', '_')}") or default
    if value.lower() not in (default, other):
        raise ConfigError(f"The input `{name}` is {value!r}. Use {default} or {other}.")
    return value.lower()
