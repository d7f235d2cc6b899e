"""What a tree's own git files say: its attributes, and the commits to ignore."""

import re
from contextlib import suppress

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.records.tree import Tree, readable_path
from defectscan.repository.checkout import Repository
from defectscan.snapshot.contents import content_reader
from defectscan.snapshot.listing import ATTRIBUTES_FILE, IGNORED_REVISIONS_FILE

_COMMIT_ID = re.compile(r"(?m)^\s*([0-9a-f]{40,64})\b")


class GitFiles(Struct, frozen=True):
    # Each .gitattributes that mentions linguist: its folder as a prefix, and its text.
    attributes: tuple[tuple[str, str], ...]
    ignored_commits: frozenset[str]


def read_git_files(repository: Repository | None, tree: Tree) -> GitFiles:
    attributes, ignored = [], set()
    with content_reader(repository) as read:
        for file in tree.git_files:
            with suppress(UnreadableSourceError):
                name, text = file.path.rpartition("/")[2], readable_path(read(file))
                if name == ATTRIBUTES_FILE and "linguist-" in text:
                    attributes.append((file.path.removesuffix(name), text))
                elif name == IGNORED_REVISIONS_FILE:
                    ignored.update(_COMMIT_ID.findall(text.lower()))
    return GitFiles(tuple(attributes), frozenset(ignored))
