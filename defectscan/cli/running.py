"""Runs one job on a project, and delivers its result in each format that was asked for."""

import os
import shutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import click

from defectscan.cli.options import choices
from defectscan.cli.output import progress, tell, write
from defectscan.config import SETTINGS_FILES
from defectscan.languages import language_of
from defectscan.pipeline.project import Project, Request, open_project
from defectscan.records.report import Report
from defectscan.records.tree import readable_path
from defectscan.reports import FORMATS, Result, View, render

AnyResult = TypeVar("AnyResult", bound=Result)

_FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".csv": "csv",
    ".sarif": "sarif",
    ".md": "markdown",
    ".html": "html",
}
_PLAIN_WIDTH = 80
_WIDEST = 120


class Destination(NamedTuple):
    format: str
    file: Path | None


def run(
    job: Callable[[Project], AnyResult],
    kind: type[AnyResult],
    options: dict[str, Any],
    *,
    needs_history: bool = True,
) -> None:
    destinations = pair_up(options.pop("formats"), options.pop("outputs"), FORMATS[kind])
    path, rev = options.pop("path"), options.pop("rev")
    with (
        progress() as show,
        open_project(Request(path, rev, choices(options), show), needs_history) as project,
    ):
        _protect_inputs(destinations, project)
        result = job(project)
    for warning in result.warnings:
        tell("Warning", warning)
    if any(destination.format == "csv" for destination in destinations):  # it has no row for them
        for skip in getattr(result, "skipped", ()):
            tell("Skipped", f"{skip.path}: {skip.reason}")
    for destination in destinations:
        write(
            render(result, destination.format, _view(project, destination, kind)), destination.file
        )


def pair_up(
    formats: tuple[str, ...], outputs: tuple[Path, ...], allowed: tuple[str, ...]
) -> list[Destination]:
    if not formats:
        implied = (_FORMAT_OF_SUFFIX.get(output.suffix.lower()) for output in outputs)
        formats = tuple(name if name and name in allowed else "text" for name in implied)
    formats = formats or ("text",)
    if not len(formats) - 1 <= len(outputs) <= len(formats):
        raise click.UsageError("Give one --output for each --format; the last may go without.")
    files = [None if str(output) == "-" else output for output in outputs] + [None]
    destinations = [Destination(*pair) for pair in zip(formats, files, strict=False)]
    named = [file.resolve() for file in files if file and not file.is_char_device()]
    if len(set(named)) < len(named):
        raise click.UsageError("Two reports have the same --output. Give each its own file.")
    return destinations


def _protect_inputs(destinations: list[Destination], project: Project) -> None:
    settings = project.settings
    inputs = {
        Path(name).resolve() for name in (*settings.issues, settings.labels, settings.prior) if name
    }
    for _, file in destinations:
        if (
            file
            and file.exists()
            and (file.resolve() in inputs or language_of(file.name) or file.name in SETTINGS_FILES)
        ):
            raise click.UsageError(f"--output would overwrite {file}. Name another file.")


def _view(project: Project, destination: Destination, kind: type) -> View:
    # What the settings file says of listing is about rankings, not the other commands.
    settings = project.settings if kind is Report else project.chosen
    on_terminal = destination.file is None and sys.stdout.isatty()
    return View(
        level=settings.level,
        top=settings.top,
        fail_above=settings.fail_above,
        colour=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        width=min(shutil.get_terminal_size().columns, _WIDEST) if on_terminal else _PLAIN_WIDTH,
        path_prefix=_way_to(project.root) if on_terminal else "",
    )


def _way_to(root: Path) -> str:
    """The shorter way to the root from here, so that a terminal can open the paths shown."""
    here = Path.cwd()
    way = min(os.path.relpath(root, here), str(root), key=len) if root.drive == here.drive else root
    return "" if way == "." else f"{readable_path(os.fsencode(way))}/"
