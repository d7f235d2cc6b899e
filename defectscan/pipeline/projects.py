"""Which repositories a scan of several covers: those named, and the clones in a named folder."""

import os
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from os import PathLike
from pathlib import Path
from typing import NamedTuple

from defectscan.config import chosen_settings
from defectscan.errors import ConfigError, RepositoryError
from defectscan.languages import language_of
from defectscan.pipeline.target import Request, Target, locate, root_of
from defectscan.records.tree import readable_path
from defectscan.repository.checkout import is_git_folder

# Options that name files about one repository.
_OF_ONE = ("coverage", "issues", "labels")


class _Place(NamedTuple):
    path: Path  # absolute
    clones: tuple[Path, ...] = ()  # within it, which are scanned by themselves


@dataclass(frozen=True)
class Project:
    """One path of several. Paths in one repository share its name."""

    name: str
    root: Path
    request: Request
    clones: tuple[Path, ...]

    def target(self) -> Target:
        target = locate(self.request)
        marker = Path(self.request.path, ".git")
        if marker.exists() and not (target.repository and target.root.samefile(marker.parent)):
            raise RepositoryError(f"git does not take {marker} for a repository.")
        inner = tuple(f"{_readable(clone.relative_to(target.root))}/" for clone in self.clones)
        return replace(target, tree=target.tree.only(lambda path: not path.startswith(inner)))


def find_projects(
    paths: Sequence[str | PathLike[str]], request: Request, *, even_one: bool
) -> list[Project]:
    """`request` for each path. Empty for a single one that is no folder of clones, unless asked."""
    named = [*dict.fromkeys(Path(os.path.realpath(path)) for path in paths)]
    if request.staged or request.diff is not None:
        if len(named) > 1 or even_one:
            raise ConfigError("--diff and --staged review one repository, on this machine.")
        return []
    found = {place.path: place for path in named for place in _places_at(path)}
    if len(named) == 1 and [*found.values()] == [_Place(named[0])] and not even_one:
        return []
    places = [place for path, place in found.items() if not _is_part_of_another(path, found)]
    roots = [_root(place.path) for place in places]
    names = _names(roots)
    requests = _requests(replace(request, alongside=frozenset(roots)), [p.path for p in places])
    return [
        Project(names[root], root, requests[place.path], place.clones)
        for place, root in zip(places, roots, strict=True)
    ]


def _places_at(place: Path) -> list[_Place]:
    """The clones in a folder, or else the folder itself.

    One that has source of its own is split only if it is outside git and a clone lies directly in
    it. That source is then a project too.
    """
    if _is_clone(place) or not place.is_dir():
        return [_Place(place)]
    clones: list[Path] = []
    has_source, in_git = False, any(map(_is_clone, place.parents))
    for found in _clones_and_sources(place):
        if found.is_dir():
            # A link or a bare repository can come with a project, and could lead anywhere.
            if not in_git or (not found.is_symlink() and (found / ".git").exists()):
                clones.append(found)
        elif not has_source:
            has_source = True
            if in_git or not any(clone.parent == place for clone in clones):
                return [_Place(place)]
    rest = [_Place(place, tuple(clones))] if has_source or not clones else []
    return [*(_Place(clone.resolve()) for clone in clones), *rest]


def _clones_and_sources(top: Path) -> Iterator[Path]:
    """A folder's clones come before its source files."""
    for folder, subfolders, files in os.walk(top):
        if "pyvenv.cfg" in files:  # a virtual environment
            subfolders.clear()
            continue
        visible = sorted(name for name in subfolders if not name.startswith("."))
        clones = [name for name in visible if _is_clone(Path(folder, name))]
        subfolders[:] = [name for name in visible if name not in clones]
        yield from (Path(folder, name) for name in (*clones, *filter(language_of, files)))


def _is_clone(folder: Path) -> bool:
    return os.path.exists(folder / ".git") or is_git_folder(folder)  # noqa: PTH110 (never raises)


def _is_part_of_another(place: Path, places: Container[Path]) -> bool:
    for folder in (place, *place.parents):
        if folder != place and folder in places:
            return os.path.exists(place)  # noqa: PTH110 (a mistyped path is to be reported)
        if _is_clone(folder):
            break
    return False


def _root(place: Path) -> Path:
    if not _is_clone(place):
        with suppress(RepositoryError):  # it comes again in the scan, which lists it
            return root_of(place)
    return place


def _names(roots: Sequence[Path]) -> dict[Path, str]:
    """Each folder's name, with as many of its parents as it takes to tell it from the others."""
    depths = dict.fromkeys(roots, 1)
    while True:
        names = {root: Path(*root.parts[-depth:]) for root, depth in depths.items()}
        uses = Counter(names.values())
        if not (alike := [root for root, name in names.items() if uses[name] > 1]):
            return {root: _readable(name) for root, name in names.items()}
        depths |= {root: depths[root] + 1 for root in alike}


def _requests(request: Request, places: Sequence[Path]) -> dict[Path, Request]:
    """Each gets the files that lie in it. How to list the result is for the caller alone."""
    chosen = chosen_settings(request.choices)
    if chosen.tracker not in (None, "auto"):
        raise ConfigError(
            "--tracker URL cannot serve several repositories. Use --tracker auto, or each one's"
            " settings."
        )
    shared = {name: value for name, value in request.choices.items() if name not in _OF_ONE}
    shared |= {"order": "score", "level": chosen.level}
    if chosen.prior:
        shared["prior"] = os.path.realpath(chosen.prior)
    coverage = _by_place("--coverage", chosen.coverage, places)
    issues = _by_place("--issues", chosen.issues, places)
    labels = _by_place("--labels", [chosen.labels] if chosen.labels else [], places)
    requests = {}
    for place in places:
        own = {
            "coverage": coverage[place],
            "issues": issues[place],
            "labels": "".join(labels[place]),
        }
        choices = shared | {name: value for name, value in own.items() if value}
        requests[place] = replace(request, path=place, choices=choices)
    return requests


def _by_place(option: str, files: Sequence[str], places: Sequence[Path]) -> dict[Path, list[str]]:
    found: dict[Path, list[str]] = {place: [] for place in places}
    for name in files:
        file = Path(os.path.realpath(name))
        holder = next((folder for folder in file.parents if folder in found), None)
        if holder is None:
            raise ConfigError(
                f"{option} {name} lies in none of the scanned folders, so it is not known which"
                " it is about. Put it in one."
            )
        found[holder].append(str(file))
    return found


def _readable(path: Path) -> str:
    return readable_path(os.fsencode(path.as_posix()))
