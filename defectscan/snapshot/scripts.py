"""Finds the source files that have a shebang in place of a suffix."""

import os
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import dirname

from defectscan.errors import UnreadableSourceError
from defectscan.languages import SHEBANG_BYTES, is_script
from defectscan.records.tree import TreeFile, readable_path
from defectscan.repository.checkout import SUBMODULE_MODE, ListedPath, Repository
from defectscan.snapshot.contents import content_reader

# Such as `run-tool`, `tool3.1` and `index.cgi`, but not `LICENSE` or `Makefile`.
_NAME = re.compile(rb"(?![A-Z_-]++\Z|[A-Z]\w*file\Z)[\w+\x80-\xff-]++(?:\.[\d.]++|\.f?cgi)?")
_EXECUTABLE_MODE = b"100755"
# A folder with more such names holds data, such as a fuzzer's corpus, and is slow to search.
_MOST_IN_A_FOLDER = 100


def possible_scripts(listing: Iterable[ListedPath]) -> list[ListedPath]:
    named = [each for each in listing if _has_a_scripts_name(each.path)]
    counts = Counter(dirname(each.path) for each in named)
    return [
        each
        for each in named
        if each.mode != SUBMODULE_MODE
        if each.mode == _EXECUTABLE_MODE or counts[dirname(each.path)] <= _MOST_IN_A_FOLDER
    ]


def scripts_among(files: Iterable[TreeFile], repository: Repository | None) -> Iterator[str]:
    with content_reader(repository) as read:
        for file in files:
            with suppress(UnreadableSourceError):
                if has_shebang(file.location) if file.location else is_script(read(file)):
                    yield file.path


def scripts_at(repository: Repository, commit: str, paths: Collection[str]) -> frozenset[str]:
    """Those of the paths that are scripts in a commit."""
    if not any(_has_a_scripts_name(path.encode()) for path in paths):
        return frozenset()
    possible = possible_scripts(repository.paths_in_commit(commit))
    files = (TreeFile(readable_path(each.path), each.blob) for each in possible)
    return frozenset(scripts_among((file for file in files if file.path in paths), repository))


def _has_a_scripts_name(path: bytes) -> bool:
    return bool(_NAME.fullmatch(path.rpartition(b"/")[2]))


def has_shebang(location: bytes | Path) -> bool:
    """Whether a file on disk is a script in a language that is read."""
    file = Path(os.fsdecode(location))
    with suppress(OSError):
        if file.is_file():
            with file.open("rb") as stream:
                return is_script(stream.read(SHEBANG_BYTES))
    return False
