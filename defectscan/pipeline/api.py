"""What Python callers run, and the `scan` job as they and the command both run it."""

from collections.abc import Mapping
from dataclasses import replace
from os import PathLike, fspath

from msgspec import structs

from defectscan.errors import ConfigError
from defectscan.pipeline.runtime import Runtime, open_runtime
from defectscan.pipeline.target import Request, Target, locate
from defectscan.ranking.budget import Budget, planned
from defectscan.ranking.gate import gated
from defectscan.records.report import ModelSummary, Report
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import basis


def scan(
    path: str | PathLike[str] = ".",
    *,
    rev: str | None = None,
    diff: str | None = None,
    staged: bool = False,
    budget: int | str | None = None,
    **settings: object,
) -> Report:
    """Rank a repository's functions and files, as `defectscan scan` does.

    `settings` are those of the settings file, with `_` for `-`. The report's fields are those of
    the JSON format. Raises DefectscanError where the command would exit with status 2.
    """
    choices = _choices(settings)
    allowance = None if budget is None else Budget.parse(str(budget))
    target = locate(planning(Request(path, rev, diff, staged, choices), allowance))
    with open_runtime(target) as runtime:
        report = make_report(target, runtime, allowance)
    return report.abridged(target.settings.top)


def find_unfixed(
    path: str | PathLike[str] = ".",
    *,
    rev: str | None = None,
    fixes_from: str | None = None,
    **settings: object,
) -> UnfixedReport:
    """List code that lacks a fix, as `defectscan unfixed` does. The rest is as for `scan`."""
    from defectscan.pipeline.unfixed import list_unfixed

    target = locate(Request(path, rev, choices=_choices(settings)))
    with open_runtime(target) as runtime:
        report = list_unfixed(target, runtime, fixes_from)
    return structs.replace(report, unfixed=report.unfixed[: target.chosen.top])


def planning(request: Request, budget: Budget | None) -> Request:
    """A budget is spent on functions by density, whatever the settings file says."""
    if budget is None:
        return request
    if request.choices.get("level") == "file":
        raise ConfigError("--budget plans by function, so it cannot go with --level file.")
    return replace(request, choices={**request.choices, "level": "function", "order": "density"})


def make_report(target: Target, runtime: Runtime, budget: Budget | None) -> Report:
    # The gate comes before the plan, which may leave out the highest scores.
    report = gated(_ranking(target, runtime), target.settings)
    return planned(report, budget) if budget else report


def _ranking(target: Target, runtime: Runtime) -> Report:
    # These imports load numpy, which a commit that changes no source should not wait for.
    if target.change is None:
        from defectscan.pipeline.report import report_on_all

        return report_on_all(target, runtime)
    patches = target.patches_since(target.change.base)
    if any(patch.new_path and target.covers(patch.new_path) for patch in patches):
        from defectscan.pipeline.diff import report_on_change

        return report_on_change(target, runtime, target.change)
    changed = filter(target.concerns, target.tree.paths)
    excluded = tuple(filter(None, map(target.scope.exclusion, changed)))
    return Report(
        project=target.name,
        revision=target.commit,
        model=ModelSummary(target.settings.model, 0, 0, 0, basis.NO_CODE_CHANGED),
        order=target.settings.order,
        diff=target.compared_with,
        total_functions=0,
        total_files=0,
        excluded_files=len(excluded),
        excluded=excluded,
        functions=(),
        files=(),
        warnings=tuple(target.warnings()),
    )


def _choices(settings: Mapping[str, object]) -> dict[str, object]:
    return {name: _plain(value) for name, value in settings.items() if value is not None}


def _plain(value: object) -> object:
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return fspath(value) if isinstance(value, PathLike) else value
