"""Reads what the search for unfixed code compares, in the workers and through the cache."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, partial
from typing import TypeVar, cast

from defectscan.languages import known_language
from defectscan.languages.text import normalise
from defectscan.pipeline.cache_keys import scope_key
from defectscan.pipeline.runtime import Pending, Runtime
from defectscan.pipeline.target import Target
from defectscan.records.statements import Signature, Statement
from defectscan.records.tree import Snapshot, TreeFile
from defectscan.repository import patches
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import content_reader
from defectscan.snapshot.scope import Scope
from defectscan.unfixed.hunks import CONTEXT_LINES
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.signatures import signatures_of_fix

Item = TypeVar("Item")
Value = TypeVar("Value")

_FIXES_WORTH_A_WORKER = 100
_FILES_WORTH_A_WORKER = 24


def start_reading_signatures(
    target: Target, runtime: Runtime, commits: Sequence[str]
) -> Pending[dict[str, tuple[Signature, ...]]]:
    """By commit. One whose objects the clone lacks is left out."""
    work = partial(_signatures, target.need_repository("Reading fixes"), target.scope)
    kind, newest_first = f"signatures {scope_key(target)}", {c: c for c in reversed(commits)}
    return _start(runtime, kind, newest_first, work, tuple[Signature, ...], _FIXES_WORTH_A_WORKER)


def start_reading_statements(
    target: Target, runtime: Runtime, code: Snapshot
) -> Pending[dict[str, list[Statement]]]:
    """By path, for every measured file."""
    files = _measured_files(target, code)
    keys = {path: f"{known_language(path).name} {file.blob}" for path, file in files.items()}
    wanted = {keys[path]: file for path, file in files.items()}
    work = partial(_statements, target.repository)
    read = _start(runtime, "statements", wanted, work, list[Statement], _FILES_WORTH_A_WORKER)
    return Pending(lambda: {path: read.result().get(key, []) for path, key in keys.items()})


@contextmanager
def text_reader(target: Target, code: Snapshot) -> Iterator[Callable[[str], bytes]]:
    """A function from a path to its text, which is empty unless the file was measured."""
    files = _measured_files(target, code)
    with content_reader(target.repository) as read:
        yield cache(lambda path: normalise(read(files[path])) if path in files else b"")


def _measured_files(target: Target, code: Snapshot) -> dict[str, TreeFile]:
    return {
        file.path: TreeFile(file.path, code.blobs[file.path], file.location)
        for file in target.tree.sources
        if file.path in code.sources
    }


def _start(
    runtime: Runtime,
    kind: str,
    items: Mapping[str, Item],
    work: Callable[[Sequence[Item]], list[Value | None]],
    shape: type[Value],
    worthwhile: int,
) -> Pending[dict[str, Value]]:
    """The value for each item's key, from the cache or else from the work, unless that fails."""
    known = runtime.cache.get_many(kind, items, shape)
    missing = [key for key in items if key not in known]
    optional = cast("type[Value | None]", shape | None)
    results = runtime.workers.map(work, [items[key] for key in missing], optional, worthwhile)

    def collect() -> dict[str, Value]:
        fresh = {
            key: value for key, value in zip(missing, results, strict=True) if value is not None
        }
        runtime.cache.put_many(kind, fresh)
        return known | fresh

    return Pending(collect)


def _signatures(
    repository: Repository, scope: Scope, commits: Sequence[str]
) -> list[tuple[Signature, ...] | None]:
    fixes = patches.summarise_commits(repository.git, commits, scope, lambda p: p, CONTEXT_LINES)
    return [None if fix is None else tuple(signatures_of_fix(fix)) for fix in fixes]


def _statements(
    repository: Repository | None, files: Sequence[TreeFile]
) -> list[list[Statement] | None]:
    with content_reader(repository) as read:
        return [statements_in(known_language(f.path), normalise(read(f))) for f in files]
