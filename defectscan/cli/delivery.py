"""Runs one job on a project, and delivers its result in each format that was asked for."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

from defectscan.cli.destinations import Destination, protect_files
from defectscan.cli.output import progress, tell, write
from defectscan.pipeline.runtime import Runtime, open_runtime
from defectscan.pipeline.target import Request, Target, locate
from defectscan.records.report import Report
from defectscan.records.tree import readable_path
from defectscan.reports import Result, View, render

AnyResult = TypeVar("AnyResult", bound=Result)

_PLAIN_WIDTH = 80
_WIDEST = 120


def run(
    job: Callable[[Target, Runtime], AnyResult],
    request: Request,
    destinations: Sequence[Destination],
) -> AnyResult:
    target = locate(request)
    protect_files(destinations, target)
    with progress() as show, open_runtime(target, show) as runtime:
        result = job(target, runtime)
    for warning in result.warnings:
        tell("Warning", warning)
    if any(destination.format == "csv" for destination in destinations):  # it has no row for them
        for skip in getattr(result, "skipped", ()):
            tell("Skipped", f"{skip.path}: {skip.reason}")
    for destination in destinations:
        view = _view(target, destination, result)
        write(render(result, destination.format, view), destination.file)
    return result


def _view(target: Target, destination: Destination, result: Result) -> View:
    # What the settings file says of listing is about rankings, not the other commands.
    settings = target.settings if isinstance(result, Report) else target.chosen
    on_terminal = destination.file is None and sys.stdout.isatty()
    return View(
        level=settings.level,
        top=settings.top,
        colour=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        width=min(shutil.get_terminal_size().columns, _WIDEST) if on_terminal else _PLAIN_WIDTH,
        path_prefix=_way_to(target.root) if on_terminal else "",
    )


def _way_to(root: Path) -> str:
    """The shorter way to the root from here, so that a terminal can open the paths shown."""
    here = Path.cwd()
    way = min(os.path.relpath(root, here), str(root), key=len) if root.drive == here.drive else root
    return "" if way == "." else f"{readable_path(os.fsencode(way))}/"
