"""`defectscan commits`."""

from functools import partial

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination


@options.command
@options.path
@click.option(
    "--range",
    "revisions",
    metavar="A..B",
    help="The changes after A, up to B or HEAD. By default, those since the last tag.",
)
@options.output("text", "json", "csv", "markdown", "html")
@options.top
@options.prior
@options.history
@options.code
def commits(
    path: str,
    revisions: str | None,
    rev: str | None,
    destinations: list[Destination],
    **settings: object,
) -> None:
    """List the main line's changes by their risk of having introduced a bug."""
    from defectscan.cli.delivery import run
    from defectscan.pipeline.commits import rank_commits
    from defectscan.pipeline.target import Request, split_range

    start, end = split_range(revisions, rev)
    request = Request(path, end, choices=options.choices(settings))
    run(partial(rank_commits, start=start, end=end), request, destinations)
