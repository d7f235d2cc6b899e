"""`defectscan unfixed`."""

from functools import partial

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination
from defectscan.cli.scan import LIMIT_CROSSED


@options.command
@options.path
@options.output("text", "json", "sarif", "markdown", "html")
@options.top
@click.option(
    "--fixes-from",
    metavar="REV",
    help="List the fixes of this branch or fetched remote that the code lacks.",
)
@click.option(
    "--fail-on-unfixed", is_flag=True, default=None, help="Exit with status 1 if any is found."
)
@options.history
@options.code
def unfixed(
    path: str,
    rev: str | None,
    fixes_from: str | None,
    destinations: list[Destination],
    **settings: object,
) -> int:
    """List code that still reads as other code did before it was fixed.

    These are suspicions, likeliest first, each shown beside its fix.
    """
    from defectscan.cli.delivery import run
    from defectscan.cli.output import tell
    from defectscan.pipeline.target import Request
    from defectscan.pipeline.unfixed import list_unfixed
    from defectscan.reports.unfixed_wording import unfixed_gate_note

    request = Request(path, rev, choices=options.choices(settings))
    report = run(partial(list_unfixed, fixes_from=fixes_from), request, destinations)
    if failure := unfixed_gate_note(report):
        tell("Limit crossed", failure)
        return LIMIT_CROSSED
    return 0
