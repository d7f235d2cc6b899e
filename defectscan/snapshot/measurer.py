"""Measures trees, reading each distinct content once."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from msgspec.structs import replace

from defectscan.cache import Cache
from defectscan.errors import UnreadableSourceError
from defectscan.languages import known_language
from defectscan.languages.interface import Language
from defectscan.records.source import Skip, Source
from defectscan.records.tree import Reading, Snapshot, Tree, TreeFile
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import blob_id, content_reader, read_disk
from defectscan.snapshot.markers import sign_in
from defectscan.snapshot.scope import Scope
from defectscan.workers import Workers

Extract = Callable[[Language, bytes], Source]

_FILES_WORTH_A_WORKER = 24
_LFS_POINTER = b"version https://git-lfs."


@dataclass(frozen=True)
class Measurer:
    repository: Repository | None
    extract: Extract
    cache_kind: str  # differs between extractors
    cache: Cache
    workers: Workers

    def measure(self, trees: Sequence[Tree], scope: Scope) -> Iterator[Snapshot]:
        """Workers begin at once, so the caller may do other things before it reads the results."""
        chosen = [[file for file in tree.sources if _is_read(file, scope)] for tree in trees]
        wanted = {_key(file): file for files in chosen for file in files}
        readings = self.cache.get_many(self.cache_kind, wanted, Reading)
        # A file's revisions stay together, so that one worker remembers what they share.
        missing = {key: wanted[key] for key in sorted(wanted) if key not in readings}
        work = partial(_read, self.repository, self.extract)
        results = self.workers.map(work, list(missing.values()), Reading, _FILES_WORTH_A_WORKER)

        def collected() -> Iterator[Snapshot]:
            readings.update(zip(missing, results, strict=True))
            # A failure may be the fault of the moment, such as a missing object.
            lasting = [key for key, file in missing.items() if file.blob and readings[key].source]
            self.cache.put_many(self.cache_kind, {key: readings[key] for key in lasting})
            yield from (_snapshot(tree, scope, readings) for tree in trees)

        return collected()


def identified(repository: Repository | None, tree: Tree, scope: Scope) -> Tree:
    """The tree with an id for each file on disk, which lets its measures be cached."""

    def with_id(file: TreeFile) -> TreeFile:
        if not file.blob and _is_read(file, scope):
            with suppress(UnreadableSourceError):  # measuring will report it
                return replace(file, blob=blob_id(repository, read_disk(file)))
        return file

    return replace(tree, sources=tuple(map(with_id, tree.sources)))


def _is_read(file: TreeFile, scope: Scope) -> bool:
    return file.kept or file.path in scope


def _key(file: TreeFile) -> str:
    """The name is part of it, since it decides the language and is a sign of a test."""
    return f"{file.path.rpartition('/')[2]} {file.blob or file.path}"


def _read(
    repository: Repository | None, extract: Extract, files: Sequence[TreeFile]
) -> list[Reading]:
    readings = []
    with content_reader(repository) as read:
        for file in files:
            try:
                content = read(file)
                if content.startswith(_LFS_POINTER):
                    raise UnreadableSourceError("a Git LFS pointer stands in for its content")
                source = extract(known_language(file.path), content)
            except UnreadableSourceError as error:
                readings.append(Reading(None, str(error)))
            else:
                readings.append(Reading(source, sign=sign_in(file.path, content)))
    return readings


def _snapshot(tree: Tree, scope: Scope, readings: dict[str, Reading]) -> Snapshot:
    sources, blobs = {}, {}
    skipped = [skip for skip in tree.skipped if not scope.exclusion(skip.path)]
    excluded = [found for skip in tree.skipped if (found := scope.exclusion(skip.path))]
    for file in tree.sources:
        if not file.kept and (exclusion := scope.exclusion(file.path)):
            excluded.append(exclusion)
            continue
        if not _is_read(file, scope):  # a script of the past, whose history is not read
            continue
        reading = readings[_key(file)]
        if reading.sign and not (file.kept or scope.insists_on(file.path, reading.sign.kind)):
            # Files with the same name and content share a reading, which names only one of them.
            excluded.append(replace(reading.sign, path=file.path))
        elif reading.source is None:
            skipped.append(Skip(file.path, reading.problem))
        else:
            sources[file.path], blobs[file.path] = reading.source, file.blob
    skipped.sort(key=lambda skip: skip.path)
    submodules = [path for path in tree.submodules if not scope.exclusion(f"{path}/")]
    warnings = (
        *_naming("Submodules and nested repositories need scans of their own", submodules),
        *_naming("Unresolved merge conflicts may distort these files", tree.conflicts),
    )
    return Snapshot(
        sources,
        blobs,
        tuple(sorted(excluded, key=lambda each: each.path)),
        tuple(skipped),
        warnings,
    )


def _naming(statement: str, paths: Sequence[str]) -> list[str]:
    more = f" and {len(paths) - 5} more" if len(paths) > 5 else ""
    return [f"{statement}: {', '.join(paths[:5])}{more}."] if paths else []
