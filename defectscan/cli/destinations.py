"""Where each report goes: `--format` and `--output`, paired and checked."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import click

from defectscan.config import SETTINGS_FILES
from defectscan.languages import language_of
from defectscan.records.settings import Settings
from defectscan.repository.checkout import is_git_folder
from defectscan.snapshot.scripts import has_shebang

if TYPE_CHECKING:
    from defectscan.pipeline.target import Target

_RULES = (*SETTINGS_FILES, ".mailmap")
_FORMAT_OF_SUFFIX = {
    ".json": "json",
    ".csv": "csv",
    ".sarif": "sarif",
    ".md": "markdown",
    ".html": "html",
}


class Destination(NamedTuple):
    format: str
    file: Path | None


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
    named = [file.resolve() for file in files if file and not file.is_char_device()]
    if len(set(named)) < len(named):
        raise click.UsageError("Two reports have the same --output. Give each its own file.")
    return [Destination(format, file) for format, file in zip(formats, files, strict=False)]


def protect_files(destinations: Sequence[Destination], target: "Target") -> None:
    """Refuse an --output that would replace what the project or the scan needs."""
    for file in (destination.file for destination in destinations if destination.file):
        if link := _projects_link(file, target):
            raise click.UsageError(
                f"--output would follow {link}, a symbolic link in the project. Name another file."
            )
        protect(file, input_files(target.settings))


def input_files(settings: Settings) -> list[Path]:
    names = (*settings.issues, *settings.coverage, settings.labels, settings.prior)
    return [Path(name) for name in names if name]


def protect(output: Path, inputs: Iterable[Path]) -> None:
    file = output.resolve()
    is_report = file.suffix in (*_FORMAT_OF_SUFFIX, ".txt")
    # A report may lie at the top of a bare repository, where none of git's files has such a name.
    if file.name == ".git" or any(map(is_git_folder, file.parents[is_report:])):
        raise click.UsageError(f"--output {output} is among git's own files. Name another file.")
    is_source = language_of(file.name) or has_shebang(file)
    is_protected = is_source or file.name.startswith(".git") or file.name in _RULES
    if file.is_file() and (is_protected or any(i.exists() and file.samefile(i) for i in inputs)):
        raise click.UsageError(f"--output would overwrite {output}. Name another file.")


def _projects_link(file: Path, target: "Target") -> Path | None:
    """A link that came with the project could lead anywhere. One that git ignores is the user's."""
    for place in (file.absolute(), *file.absolute().parents):
        link = place.parent.resolve() / place.name
        if link.is_symlink() and link.is_relative_to(target.root):
            inside = link.relative_to(target.root)
            if not (target.repository and target.repository.ignores(inside)):
                return inside
    return None
