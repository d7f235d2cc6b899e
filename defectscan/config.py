"""Settings: the project's file, with the caller's choices laid over it."""

import os
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

import msgspec

from defectscan.errors import ConfigError
from defectscan.records.settings import Settings

SHARED_SETTINGS_FILE = "pyproject.toml"
SETTINGS_FILES = (".defectscan.toml", SHARED_SETTINGS_FILE)

_FIELDS = msgspec.structs.fields(Settings)
_KEYS = [field.encode_name for field in _FIELDS]
_LISTS = [field.encode_name for field in _FIELDS if field.default == ()]
_PATTERNS = ("include", "exclude")


# From a file's path in the project to a file that holds its content; None if it does not exist.
Find = Callable[[Path], Path | None]


def on_disk(file: Path) -> Path | None:
    return file if file.is_file() else None


def load_settings(
    root: Path, start: Path, choices: Mapping[str, object], find: Find = on_disk
) -> Settings:
    """Use the settings file nearest to `start`, looking no higher than `root`."""
    chosen = _checked(choices, "the options")
    stored = _stored(root, start, find)
    for key in _PATTERNS:
        chosen[key] = [*stored.get(key, ()), *chosen.get(key, ())]
    return msgspec.convert(stored | chosen, Settings)


def chosen_settings(choices: Mapping[str, object]) -> Settings:
    return msgspec.convert(_checked(choices, "the options"), Settings)


def _stored(root: Path, start: Path, find: Find) -> dict[str, Any]:
    folders = (folder for folder in (start, *start.parents) if folder.is_relative_to(root))
    for file in (folder / name for folder in folders for name in SETTINGS_FILES):
        found = find(file)
        try:
            table = found and table_in(file, found.read_bytes())
        except OSError as error:
            raise ConfigError(f"cannot read {file}: {error.strerror}.") from error
        if table is not None:
            return _with_full_paths(_checked(table, str(file)), file, root, find)
    return {}


def table_in(file: Path, content: bytes) -> object:
    """A settings file's table for defectscan, unchecked; None if it has none."""
    shared = file.name == SHARED_SETTINGS_FILE
    try:
        if shared and b"defectscan" not in content:
            return None  # faults in other tools' settings are not ours to report
        import tomllib

        document = tomllib.loads(content.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"cannot read {file}: {error}. It must be TOML, in UTF-8.") from error
    tools = document.get("tool")
    if isinstance(tools, dict) and "defectscan" in tools and (shared or len(document) == 1):
        return tools["defectscan"]
    return None if shared else document


def _checked(table: object, origin: str) -> dict[str, Any]:
    if not isinstance(table, Mapping):
        raise ConfigError(f"the defectscan settings in {origin} must be a table of keys.")
    for key in table:
        if key.replace("_", "-") not in _KEYS:
            from difflib import get_close_matches

            close = get_close_matches(key.lower(), _KEYS, n=1)
            advice = f"Did you mean '{close[0]}'?" if close else f"Use {', '.join(_KEYS)}."
            raise ConfigError(f"unknown setting '{key}' in {origin}. {advice}")
    values = {key.replace("_", "-"): value for key, value in table.items()}
    values |= {key: [values[key]] for key in _LISTS if isinstance(values.get(key), str)}
    try:
        msgspec.convert(values, Settings)
    except msgspec.ValidationError as error:
        raise ConfigError(f"bad setting in {origin}: {str(error).replace('$.', '')}") from error
    return values


def _with_full_paths(values: dict[str, Any], file: Path, root: Path, find: Find) -> dict[str, Any]:
    """Paths count from the settings file, and a project may not point at files outside it."""

    def full(name: str, find: Find = find) -> str:
        path = Path(os.path.normpath(file.parent / name.replace("\0", "")))
        if not (path.is_relative_to(root) and path.resolve().is_relative_to(root)):
            raise ConfigError(f"{file} names {name}, outside the project. Pass it as an option.")
        found = find(path)
        if found is None and path.exists():
            raise ConfigError(
                f"{file} names {name}, which the commit that they are read from lacks."
            )
        return str(found or path)

    single = {key: full(values[key]) for key in ("labels", "prior") if values.get(key)}
    folder = file.parent.relative_to(root).as_posix()
    patterns = {key: [_from_root(p, folder) for p in values.get(key, ())] for key in _PATTERNS}
    several = {
        "issues": [full(name) for name in values.get("issues", ())],
        # Coverage is of the code under review, so an earlier commit's copy is of no use.
        "coverage": [full(name, lambda path: path) for name in values.get("coverage", ())],
    }
    return values | single | patterns | several


def _from_root(pattern: str, folder: str) -> str:
    """As in a .gitignore there: a pattern without an inner `/` matches at any depth below it."""
    if folder == ".":
        return pattern
    body = pattern.removeprefix("!")
    depth = "" if "/" in body.rstrip("/") else "**/"
    return f"{'!' * (body != pattern)}/{folder}/{depth}{body.removeprefix('./').lstrip('/')}"
