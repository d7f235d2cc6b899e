"""`defectscan scan`."""

from functools import partial

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination
from defectscan.records.report import Level, Order

LIMIT_CROSSED = 1


@click.command()
@options.path
@options.output("text", "json", "csv", "sarif", "markdown", "html", "github", "gitlab")
@options.top
@click.option("--level", type=options.choice(Level), help="What to list; function by default.")
@click.option(
    "--order",
    type=options.choice(Order),
    help="By chance of a fix (the default), or by expected fixes per line.",
)
@click.option("--budget", metavar="LINES|N%", help="List what is most worth reading within this.")
@click.option("--diff", metavar="BASE", help="List only what changed since the merge base.")
@click.option("--staged", is_flag=True, help="List only what the staged change touches.")
@click.option(
    "--fail-above",
    type=click.FloatRange(0, 1),
    metavar="SCORE",
    help="Exit with status 1 if a score is above this, from 0 to 1.",
)
@click.option(
    "--fail-on-unfixed",
    is_flag=True,
    default=None,
    help="Exit with status 1 if a change undoes a fix, copies its fault or leaves a twin.",
)
@options.model
@options.history
@options.judged
@options.code
def scan(
    path: str,
    rev: str | None,
    diff: str | None,
    staged: bool,
    budget: str | None,
    destinations: list[Destination],
    **settings: object,
) -> int:
    """Rank the functions and files most likely to need a bug fix.

    PATH is a repository, or a folder or file in one; by default, the current folder.
    """
    from defectscan.cli.delivery import run
    from defectscan.cli.output import tell
    from defectscan.pipeline.api import make_report, planning
    from defectscan.pipeline.target import Request
    from defectscan.ranking.budget import Budget
    from defectscan.reports.unfixed_wording import unfixed_gate_note
    from defectscan.reports.wording import gate_note

    allowance = None if budget is None else Budget.parse(budget)
    request = planning(Request(path, rev, diff, staged, options.choices(settings)), allowance)
    report = run(partial(make_report, budget=allowance), request, destinations)
    failures = list(filter(None, (gate_note(report), unfixed_gate_note(report))))
    for failure in failures:
        tell("Limit crossed", failure)
    return LIMIT_CROSSED if failures else 0
