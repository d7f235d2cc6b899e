"""The commands that show what lies behind a ranking."""

from functools import partial

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination
from defectscan.records.report import Level, Order


@options.command
@click.argument("path", type=options.PATH)
@click.argument("module", metavar="FILE[:FUNCTION|:LINE]")
@options.output("text", "json")
@click.option("--order", type=options.choice(Order), help="The order that its rank is in.")
@options.model
@options.history
@options.judged
@options.code
def explain(
    module: str, path: str, rev: str | None, destinations: list[Destination], **settings: object
) -> None:
    """Show one function's or file's score, factors and past fixes."""
    from defectscan.cli.delivery import run
    from defectscan.pipeline.explain import explain_module
    from defectscan.pipeline.target import Request

    run(
        partial(explain_module, spelled=module),
        Request(path, rev, choices=options.choices(settings)),
        destinations,
    )


@options.command
@options.path
@options.output("text", "json", "html")
@options.model
@options.history
@options.code
def evaluate(
    path: str, rev: str | None, destinations: list[Destination], **settings: object
) -> None:
    """Backtest the ranking on this repository, beside simple rules."""
    from defectscan.cli.delivery import run
    from defectscan.evaluation.backtest import backtest
    from defectscan.pipeline.target import Request

    run(backtest, Request(path, rev, choices=options.choices(settings)), destinations)


@options.command
@options.path
@options.output("text", "json", "csv")
@click.option("--top", type=click.IntRange(1), metavar="N", help="List the N most complex.")
@click.option("--level", type=options.choice(Level), help="What to list; function by default.")
@options.code
def metrics(
    path: str, rev: str | None, destinations: list[Destination], **settings: object
) -> None:
    """Measure lines, McCabe and Halstead of every source file.

    Tests, examples and vendored code are measured too, and no git is needed.
    """
    from defectscan.cli.delivery import run
    from defectscan.pipeline.metrics import measure_all
    from defectscan.pipeline.target import Request

    run(
        measure_all,
        Request(path, rev, choices=options.choices(settings), needs_history=False),
        destinations,
    )


@options.command
@options.path
@options.output("text", "json", "csv")
@options.top
@options.history
@options.code
def labels(path: str, rev: str | None, destinations: list[Destination], **settings: object) -> None:
    """List which commits count as bug fixes, and why."""
    from defectscan.cli.delivery import run
    from defectscan.pipeline.labels import list_labels
    from defectscan.pipeline.target import Request

    run(list_labels, Request(path, rev, choices=options.choices(settings)), destinations)
