"""`defectscan study`: the papers' experiments on ARFF or CSV tables."""

import shutil
import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click

from defectscan.cli import options
from defectscan.cli.destinations import Destination, protect
from defectscan.cli.output import progress, write
from defectscan.errors import ConfigError
from defectscan.extras import require
from defectscan.study.design import Columns, Design, LearnerName, ProtocolName

if TYPE_CHECKING:
    from defectscan.study.results import Study

FORMATS = ("text", "markdown", "json")
FILE_WIDTH = 120  # Wide enough for all of the Rocus protocol's methods.


@options.command
@click.argument(
    "datasets",
    metavar="DATASET...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
)
@click.option(
    "--protocol",
    type=options.choice(ProtocolName),
    help="Default: rocus if every table has two classes and lines of code, else cst-voting.",
)
@click.option(
    "--labelled",
    "percents",
    metavar="PERCENT",
    multiple=True,
    type=click.IntRange(1, 100),
    help="Training rows that keep labels; repeatable. Default: 10, 20, 30 and, for rocus, 40.",
)
@click.option(
    "--learner",
    "learners",
    multiple=True,
    type=options.choice(LearnerName),
    help="Base learner for cst-voting; repeatable. Default: ripper, c45 and 3nn.",
)
@click.option(
    "--splits",
    metavar="N",
    type=click.IntRange(1, 1000),
    help="Random splits for rocus (default 20), or folds for cst-voting (default 10).",
)
@click.option("--seed", metavar="N", type=click.IntRange(0, 2**32), default=0, help="Default: 0.")
@click.option("--target", metavar="COLUMN", help="The class. Default: by name, or else the last.")
@click.option("--defective", metavar="CLASS", help="For rocus. Default: by name, or the rarer.")
@click.option("--size", metavar="COLUMN", help="Lines of code, for rocus. Default: by name.")
@click.option("--nominal", metavar="COLUMN", multiple=True, help="Read numbers as categories.")
@options.output(*FORMATS)
@click.option(
    "--figures",
    type=click.Path(file_okay=False, writable=True, path_type=Path),
    help="Also draw SVG charts into this folder.",
)
@click.option("--jobs", metavar="N", type=click.IntRange(1), help="Default: one for each core.")
@options.scheduler
def study(
    datasets: tuple[Path, ...],
    protocol: ProtocolName | None,
    percents: tuple[int, ...],
    learners: tuple[LearnerName, ...],
    splits: int | None,
    seed: int,
    target: str | None,
    defective: str | None,
    size: str | None,
    nominal: tuple[str, ...],
    destinations: list[Destination],
    figures: Path | None,
    jobs: int | None,
    scheduler: str | None,
) -> None:
    """Run the Rocus or CST-Voting paper's experiment on ARFF or CSV tables."""
    # A study can take an hour, so what would fail at its end is checked first.
    for _, file in destinations:
        if file:
            protect(file, datasets)
            _make_folder(file.parent)
    if figures:
        require("matplotlib", "--figures")
        _make_folder(figures)
    from defectscan.study.runner import run_study

    columns = Columns(target=target, defective=defective, size=size, nominal=nominal)
    design = Design(
        protocol=protocol,
        percents=percents,
        learners=learners,
        splits=splits,
        seed=seed,
        columns=columns,
    )
    with progress() as show:
        result = run_study(datasets, design, jobs=jobs, scheduler=scheduler, progress=show)
    for style, file in destinations:
        write(_rendered(result, style, is_terminal=not file and sys.stdout.isatty()), file)
    if figures:
        from defectscan.study.charts import draw

        for name, content in draw(result).items():
            write(content, figures / name)


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise ConfigError(f"Cannot write in {folder}: {error.strerror}. Name another.") from error


def _rendered(result: "Study", style: str, *, is_terminal: bool) -> bytes:
    from defectscan.reports import View
    from defectscan.study import report

    if style == "text":
        width = shutil.get_terminal_size().columns if is_terminal else FILE_WIDTH
        return report.as_text(result, View(width=width))
    return report.as_json(result) if style == "json" else report.as_markdown(result)
