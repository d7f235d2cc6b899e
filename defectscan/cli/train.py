"""`defectscan train`."""

from pathlib import Path

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination, protect_files
from defectscan.cli.output import progress, tell, write


@options.command
@click.argument("clones", type=options.PATH, metavar="CLONE...", nargs=-1, required=True)
@click.option(
    "--output",
    metavar="FILE",
    required=True,
    type=click.Path(dir_okay=False, readable=False, path_type=Path),
    help="Write the prior to this file.",
)
@options.code
def train(clones: tuple[str, ...], output: Path, rev: str | None, **settings: object) -> None:
    """Fit a prior for --prior on the last ten years of these repositories.

    Each is read with its own settings.
    """
    from defectscan.pipeline.runtime import open_runtime
    from defectscan.pipeline.target import Request, locate
    from defectscan.pipeline.train import fit_prior, read_history

    targets = [locate(Request(clone, rev, choices=options.choices(settings))) for clone in clones]
    for target in targets:
        protect_files([Destination("json", output)], target)
    histories = []
    for target in targets:
        with progress() as show, open_runtime(target, show) as runtime:
            histories.append(read_history(target, runtime))
        for warning in histories[-1].warnings:
            tell("Warning", f"{target.name}: {warning}")
    write(fit_prior(histories).encode(), output)
