"""`defectscan scan`."""

from functools import partial
from typing import Literal

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination
from defectscan.cli.program import FAILED
from defectscan.records.report import Grouping, Level, Order

LIMIT_CROSSED = 1


@options.command
@click.argument("paths", type=options.PATH, metavar="[PATH]...", nargs=-1)
@options.output("text", "json", "csv", "sarif", "markdown", "html", "github", "gitlab")
@options.top
@click.option(
    "--level",
    type=options.choice(Literal[Level, Grouping]),
    help="What to list; function by default.",
)
@click.option(
    "--order",
    type=options.choice(Order),
    help="By chance of a fix (the default), expected fixes per line, or those in untested code.",
)
@click.option(
    "--coverage",
    type=options.PATH,
    metavar="FILE",
    multiple=True,
    help="What tests run, in Cobertura XML or LCOV.",
)
@click.option(
    "--budget", metavar="LINES|N%", help="List what is best read, or tested, within this."
)
@click.option(
    "--diff", metavar="BASE|A..B", help="Judge the change since the merge base with BASE or A."
)
@click.option("--staged", is_flag=True, help="Judge the staged change.")
@click.option(
    "--fail-above",
    type=click.FloatRange(0, 1),
    metavar="LIMIT",
    help="Exit with status 1 if the change's risk is above this, from 0 to 1. Without a change,"
    " if a score is.",
)
@click.option(
    "--fail-on-unfixed",
    is_flag=True,
    default=None,
    help="Exit with status 1 if a change undoes a fix, copies its fault or leaves a twin.",
)
@click.option(
    "--list-excluded", is_flag=True, default=None, help="List each left-out file, and why."
)
@options.model
@options.history
@options.judged
@options.code
@options.scheduler
def scan(
    paths: tuple[str, ...],
    rev: str | None,
    diff: str | None,
    staged: bool,
    budget: str | None,
    scheduler: str | None,
    destinations: list[Destination],
    **settings: object,
) -> int:
    """Rank the functions and files most likely to need a bug fix.

    PATH is a repository, or a folder or file in one; by default, the current folder. Several
    paths, or a folder of clones, give one ranking.
    """
    from defectscan.cli.delivery import run, run_several
    from defectscan.cli.output import tell
    from defectscan.pipeline.api import make_joint_report, make_report, with_budget_settings
    from defectscan.pipeline.projects import find_projects
    from defectscan.pipeline.target import Request
    from defectscan.ranking.budget import Budget
    from defectscan.reports.unfixed_wording import unfixed_gate_note
    from defectscan.reports.wording import gate_note

    allowance = None if budget is None else Budget.parse(budget)
    paths = paths or (".",)
    request = with_budget_settings(
        Request(paths[0], rev, diff, staged, options.choices(settings)), allowance
    )
    if projects := find_projects(paths, request, even_one=scheduler is not None):
        job = partial(make_joint_report, budget=allowance, scheduler=scheduler)
        report = run_several(job, projects, request, destinations)
    else:
        report = run(partial(make_report, budget=allowance), request, destinations)
    for failed in report.failures:
        tell("Error", f"{failed.project}: {failed.reason}")
    crossed = list(filter(None, (gate_note(report), unfixed_gate_note(report))))
    for note in crossed:
        tell("Limit crossed", note)
    return FAILED if report.failures else LIMIT_CROSSED if crossed else 0
