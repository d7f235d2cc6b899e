"""What a tree's own git files say: its attributes, its mailmap, and the commits to ignore."""

import re
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.records.tree import TreeFile, readable_path
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import content_reader
from defectscan.snapshot.listing import ATTRIBUTES_FILE, IGNORED_REVISIONS_FILE, MAILMAP_FILE

_COMMIT_ID = re.compile(r"(?m)^\s*([0-9a-f]{40,64})\b")


class GitFiles(Struct, frozen=True):
    # Each .gitattributes that mentions linguist: its folder as a prefix, and its text.
    attributes: tuple[tuple[str, str], ...]
    ignored_commits: frozenset[str]
    mailmap: str


def read_git_files(repository: Repository | None, files: Iterable[TreeFile]) -> GitFiles:
    attributes, ignored, mailmap = [], set(), ""
    with content_reader(repository) as read:
        for file in files:
            with suppress(UnreadableSourceError):
                name, text = file.path.rpartition("/")[2], readable_path(read(file))
                if name == ATTRIBUTES_FILE and "linguist-" in text:
                    attributes.append((file.path.removesuffix(name), text))
                elif name == IGNORED_REVISIONS_FILE:
                    ignored.update(_COMMIT_ID.findall(text.lower()))
                elif file.path == MAILMAP_FILE:
                    mailmap = text
    return GitFiles(tuple(sorted(attributes)), frozenset(ignored), mailmap)
