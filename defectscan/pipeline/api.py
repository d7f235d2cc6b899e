"""What Python callers run, and the `scan` job as they and the command both run it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike, fspath

from msgspec import structs

from defectscan.config import chosen_settings
from defectscan.errors import ConfigError
from defectscan.pipeline.projects import Project, find_projects
from defectscan.pipeline.runtime import Progress, Runtime, open_runtime
from defectscan.pipeline.target import Request, Target, locate, split_range
from defectscan.ranking.budget import Budget, planned
from defectscan.ranking.gate import gated
from defectscan.ranking.reordering import reordered
from defectscan.records.commits import CommitsReport
from defectscan.records.report import ModelSummary, Report
from defectscan.records.risk import no_risk
from defectscan.records.settings import Settings
from defectscan.records.source import count_kinds
from defectscan.records.unfixed import UnfixedReport
from defectscan.reports import basis

_NO_COVERAGE = "--order untested needs --coverage FILE, a report in Cobertura XML or LCOV."


def scan(
    path: str | PathLike[str] | Sequence[str | PathLike[str]] = ".",
    *,
    rev: str | None = None,
    diff: str | None = None,
    staged: bool = False,
    budget: int | str | None = None,
    scheduler: str | None = None,
    **settings: object,
) -> Report:
    """Rank a repository's functions and files, as `defectscan scan` does.

    `settings` are those of the settings file, with `_` for `-`. The report's fields are those of
    the JSON format. Raises DefectscanError where the command would exit with status 2, unless
    only some of several repositories fail: the report lists those.
    """
    choices = _choices(settings)
    allowance = None if budget is None else Budget.parse(str(budget))
    paths = [path] if isinstance(path, str | PathLike) else path
    if not paths:
        raise ConfigError("there is no path to scan.")
    request = with_budget_settings(Request(paths[0], rev, diff, staged, choices), allowance)
    if projects := find_projects(paths, request, even_one=scheduler is not None):
        chosen = chosen_settings(request.choices)
        return make_joint_report(projects, chosen, allowance, scheduler).abridged(chosen.top)
    target = locate(request)
    with open_runtime(target) as runtime:
        report = make_report(target, runtime, allowance)
    return report.abridged(target.settings.top)


def commits(
    path: str | PathLike[str] = ".",
    *,
    range: str | None = None,
    rev: str | None = None,
    **settings: object,
) -> CommitsReport:
    """List a range's changes by risk, as `defectscan commits` does. The rest is as for `scan`."""
    from defectscan.pipeline.commits import rank_commits

    start, end = split_range(range, rev)
    target = locate(Request(path, end, choices=_choices(settings)))
    with open_runtime(target) as runtime:
        report = rank_commits(target, runtime, start, end)
    return structs.replace(report, commits=report.commits[: target.chosen.top])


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


def with_budget_settings(request: Request, budget: Budget | None) -> Request:
    """A budget is spent on functions, for review or for tests, whatever the settings file says."""
    if budget is None:
        return request
    if (level := request.choices.get("level", "function")) != "function":
        raise ConfigError(f"--budget plans by function, so it cannot go with --level {level}.")
    order = "untested" if request.choices.get("order") == "untested" else "density"
    return replace(request, choices={**request.choices, "level": "function", "order": order})


def make_report(target: Target, runtime: Runtime, budget: Budget | None) -> Report:
    settings = target.settings
    if target.change and (grouping := target.chosen.grouping):
        raise ConfigError(f"--level {grouping} sums all code, so it cannot go with a change.")
    if settings.order == "untested" and not settings.coverage:
        raise ConfigError(_NO_COVERAGE)
    report = _bare_report(target, runtime)
    if report.order == "untested":
        report = reordered(report, per_line=budget is not None)
    if target.change is None:
        from defectscan.components.totals import with_totals

        report = with_totals(report)
    return _decided(report, settings, budget)


def make_joint_report(
    projects: Sequence[Project],
    chosen: Settings,
    budget: Budget | None,
    scheduler: str | None,
    progress: Progress = lambda status: None,
) -> Report:
    from defectscan.components.totals import with_totals
    from defectscan.pipeline.joint import joint_report

    report, repositories = joint_report(projects, scheduler, progress)
    report = reordered(structs.replace(report, order=chosen.order), per_line=budget is not None)
    report = with_totals(report, repositories)
    if report.order == "untested" and not report.coverage:
        raise ConfigError(_NO_COVERAGE)
    return _decided(report, chosen, budget)


def _decided(report: Report, settings: Settings, budget: Budget | None) -> Report:
    if settings.level == "owner" and report.folders and not report.owners:
        raise ConfigError(
            "--level owner needs a CODEOWNERS file that gives some ranked file an owner. It may lie"
            " at the root, or in .github/, .gitlab/ or docs/."
        )
    # The gate comes before the plan, which may leave out the highest scores.
    report = gated(report, settings)
    return planned(report, budget) if budget else report


def _bare_report(target: Target, runtime: Runtime) -> Report:
    if target.change is None:
        from defectscan.pipeline.tree_report import report_on_tree

        return report_on_tree(target, runtime).report
    patches = target.patches_since(target.change.base)
    if any(target.covers(patch.path) and target.change.judges(patch.path) for patch in patches):
        # This loads numpy, which a commit that changes no source should not wait for.
        from defectscan.pipeline.change_report import report_on_change

        return report_on_change(target, runtime, target.change)
    changed = filter(target.concerns, target.tree.paths)
    excluded = tuple(filter(None, map(target.scope.exclusion, changed)))
    return Report(
        project=target.name,
        revision=target.commit,
        model=ModelSummary(target.settings.model, 0, 0, 0, basis.NO_CODE_CHANGED),
        order=target.settings.order,
        diff=target.compared_with,
        change=no_risk(target.scope.has_tests(target.change.paths)),
        total_functions=0,
        total_files=0,
        excluded_files=len(excluded),
        excluded_kinds=count_kinds(excluded),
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
