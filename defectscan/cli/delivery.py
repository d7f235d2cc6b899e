"""Runs one job on a project, and delivers its result in each format that was asked for."""

import os
import shutil
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from defectscan.cli.destinations import Destination, input_files, protect, protect_files
from defectscan.cli.output import progress, tell, write
from defectscan.config import chosen_settings
from defectscan.errors import DefectscanError
from defectscan.pipeline.projects import Project
from defectscan.pipeline.runtime import Runtime, open_runtime
from defectscan.pipeline.target import Request, Target, locate
from defectscan.records.report import Report
from defectscan.records.settings import Settings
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
    # What the settings file says of listing is about rankings, not the other commands.
    settings = target.settings if isinstance(result, Report) else target.chosen
    _deliver(result, destinations, settings, target.root)
    return result


def run_several(
    job: Callable[..., Report],
    projects: Sequence[Project],
    request: Request,
    destinations: Sequence[Destination],
) -> Report:
    chosen = chosen_settings(request.choices)
    outputs = [destination.file for destination in destinations if destination.file]
    for output in outputs:
        protect(output, input_files(chosen))
    folders = {folder.resolve() for output in outputs for folder in output.absolute().parents}
    for project in projects:
        if project.root in folders:
            with suppress(DefectscanError):  # it comes again in the scan, which lists it
                protect_files(destinations, project.target())
    with progress() as show:
        report = job(projects, chosen, progress=show)
    # Paths are shown after their project's name, so they can be opened only from a common parent.
    parent, *others = {each.root.parents[each.name.count("/")] for each in projects}
    _deliver(report, destinations, chosen, None if others else parent)
    return report


def _deliver(
    result: Result, destinations: Sequence[Destination], settings: Settings, root: Path | None
) -> None:
    for warning in result.warnings:
        tell("Warning", warning)
    if any(destination.format == "csv" for destination in destinations):  # it has no row for them
        for skip in getattr(result, "skipped", ()):
            tell("Skipped", f"{skip.path}: {skip.reason}")
    for destination in destinations:
        view = _view(destination, settings, root)
        write(render(result, destination.format, view), destination.file)


def _view(destination: Destination, settings: Settings, root: Path | None) -> View:
    on_terminal = destination.file is None and sys.stdout.isatty()
    return View(
        level=settings.module_level,
        grouping=settings.grouping,
        top=settings.top,
        colour=on_terminal and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb",
        width=min(shutil.get_terminal_size().columns, _WIDEST) if on_terminal else _PLAIN_WIDTH,
        path_prefix=_way_to(root) if on_terminal and root else "",
    )


def _way_to(root: Path) -> str:
    """The shorter way to the root from here, so that a terminal can open the paths shown."""
    here = Path.cwd()
    way = min(os.path.relpath(root, here), str(root), key=len) if root.drive == here.drive else root
    return "" if way == "." else f"{readable_path(os.fsencode(way))}/"
