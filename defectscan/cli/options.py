"""The options that several commands share."""

from collections.abc import Callable, Mapping
from functools import wraps
from pathlib import Path
from typing import Any, TypeVar, get_args

import click

from defectscan.cli.destinations import pair_up
from defectscan.cli.help import Command
from defectscan.records.settings import ModelName
from defectscan.records.source import ExtractorName

Function = TypeVar("Function", bound=Callable[..., Any])
Decorator = Callable[[Function], Function]


def together(*decorators: Decorator[Any]) -> Decorator[Any]:
    def apply(function: Any) -> Any:
        for decorator in reversed(decorators):
            function = decorator(function)
        return function

    return apply


def choice(literal: object) -> "click.Choice[str]":
    return click.Choice(get_args(literal), case_sensitive=False)


def output(*allowed: str) -> Decorator[Any]:
    """`--format` and `--output`, which reach the command paired, as `destinations`."""

    def paired(command: Callable[..., object]) -> Callable[..., object]:
        @wraps(command)
        def run(formats: tuple[str, ...], outputs: tuple[Path, ...], **others: object) -> object:
            return command(destinations=pair_up(formats, outputs, allowed), **others)

        return run

    return together(
        click.option(
            "--format",
            "formats",
            type=click.Choice(allowed, case_sensitive=False),
            multiple=True,
            help="The default is text, or what the --output's suffix implies.",
        ),
        click.option(
            "--output",
            "outputs",
            type=click.Path(dir_okay=False, allow_dash=True, readable=False, path_type=Path),
            multiple=True,
            help="Write to this file. Repeat --format and --output in pairs to write several.",
        ),
        paired,
    )


command = click.command(cls=Command)
# Paths that need not exist, as under --rev. The type lets a shell complete them.
PATH = click.Path(readable=False)
path = click.argument("path", type=PATH, default=".")
top = click.option("--top", type=click.IntRange(1), metavar="N", help="List only the first N.")

prior = click.option(
    "--prior", type=PATH, metavar="FILE", help="Start from this prior, not the shipped one."
)
model = together(
    click.option("--model", type=choice(ModelName), help="The engine; rocus by default."),
    prior,
)

code = together(
    click.option("--rev", metavar="REV", help="Read this commit instead of the working tree."),
    click.option(
        "--include", metavar="GLOB", multiple=True, help="Bring back files that are left out."
    ),
    click.option("--exclude", metavar="GLOB", multiple=True, help="Leave these files out."),
    click.option(
        "--extractor", type=choice(ExtractorName), help="reference uses lizard and radon."
    ),
    click.option(
        "--jobs", type=click.IntRange(1), metavar="N", help="Processes; one a core by default."
    ),
    click.option(
        "--no-cache",
        "cache",
        flag_value=False,
        default=None,
        help="Neither read nor write the cache.",
    ),
)

history = together(
    click.option("--tracker", metavar="URL", help="The defect tracker, or auto for the remote's."),
    click.option(
        "--issues", type=PATH, metavar="FILE", multiple=True, help="An export from the tracker."
    ),
    click.option(
        "--history-years", type=float, metavar="N", help="How far back to read; 4 by default."
    ),
)

scheduler = click.option(
    "--scheduler", metavar="ADDRESS", help="Run the work on this Dask cluster."
)

judged = click.option(
    "--labels",
    type=PATH,
    metavar="FILE",
    help="A table of modules that you judged defective or clean.",
)


def choices(options: Mapping[str, object]) -> dict[str, object]:
    """The options that were given. Each has the name of its setting."""
    return {name: value for name, value in options.items() if value not in (None, ())}
