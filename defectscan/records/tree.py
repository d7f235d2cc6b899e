"""The files of a working tree, an index or a commit."""

from collections.abc import Callable, Collection, Container

from msgspec import Struct
from msgspec.structs import replace

from defectscan.records.source import Exclusion, Skip, Source


def readable_path(raw: bytes) -> str:
    """A path as text. Bytes that are not UTF-8 become escapes, whatever the locale."""
    return raw.decode(errors="backslashreplace")


class TreeFile(Struct, frozen=True, gc=False, array_like=True):
    path: str  # from the root, with `/`
    blob: str = ""  # git's id for its content; empty for a file on disk that was not hashed
    location: bytes | None = None  # where it is on disk; None if its content comes from git
    kept: bool = False  # it is ranked, whatever its name or its text suggests


class Tree(Struct, frozen=True):
    sources: tuple[TreeFile, ...]  # in order of path
    git_files: tuple[TreeFile, ...] = ()  # such as .gitattributes
    licences: tuple[TreeFile, ...] = ()
    others: tuple[str, ...] = ()  # the paths of all files that are none of those
    unsuffixed: tuple[TreeFile, ...] = ()  # those others that a shebang would make source
    former_scripts: tuple[str, ...] = ()  # the paths that were scripts before a change
    skipped: tuple[Skip, ...] = ()
    conflicts: tuple[str, ...] = ()
    submodules: tuple[str, ...] = ()  # and other nested repositories
    untracked: tuple[str, ...] = ()

    @property
    def paths(self) -> list[str]:
        """Of the source files, those that cannot be read included."""
        return [file.path for file in self.sources] + [skip.path for skip in self.skipped]

    def keeping(self, paths: Container[str]) -> "Tree":
        sources = (
            replace(file, kept=True) if file.path in paths else file for file in self.sources
        )
        return replace(self, sources=tuple(sources))

    def with_former_scripts(self, paths: Collection[str]) -> "Tree":
        sources = (*self.sources, *(file for file in self.unsuffixed if file.path in paths))
        in_order = tuple(sorted(sources, key=lambda file: file.path))
        return replace(self, sources=in_order, former_scripts=tuple(sorted(paths)))

    def only(self, wanted: Callable[[str], bool]) -> "Tree":
        sources = tuple(file for file in self.sources if wanted(file.path))
        skipped = tuple(skip for skip in self.skipped if wanted(skip.path))
        submodules = tuple(filter(wanted, self.submodules))
        return replace(self, sources=sources, skipped=skipped, submodules=submodules)


class FolderVerdicts(Struct, frozen=True):
    """What the evidence in folders says, where their names do not tell."""

    own: tuple[str, ...] = ()  # named like vendored code, but the project's own
    left_out: tuple[Exclusion, ...] = ()  # each path ends in `/`


class Reading(Struct, frozen=True, gc=False, array_like=True):
    """What came of reading one file: its measures, or why there are none."""

    source: Source | None
    problem: str = ""
    sign: Exclusion | None = None  # if its text says that it is not product code


class Snapshot(Struct, frozen=True):
    """A tree, measured."""

    sources: dict[str, Source]  # in order of path
    blobs: dict[str, str]
    excluded: tuple[Exclusion, ...] = ()
    skipped: tuple[Skip, ...] = ()
    warnings: tuple[str, ...] = ()

    def doubts(self, wanted: Callable[[str], bool]) -> list[str]:
        """A warning for each file whose structure could not be followed throughout."""
        return [
            f"{path}: {source.doubt}"
            for path, source in self.sources.items()
            if source.doubt and wanted(path)
        ]
