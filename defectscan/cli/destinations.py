"""Where each report goes: `--format` and `--output`, paired and checked."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import click

from defectscan.config import SETTINGS_FILES
from defectscan.languages import language_of
from defectscan.records.settings import Settings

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


def protect_inputs(destinations: Sequence[Destination], settings: Settings) -> None:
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
