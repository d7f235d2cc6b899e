"""Reduces a patch to what it takes to rebuild a file's old revision from its new one."""

import re
import zlib
from collections.abc import Iterator

import msgspec
from msgspec import Struct

from defectscan.records.history import FileSides, Patch
from defectscan.records.source import Hunk


class Replacement(Struct, frozen=True, gc=False, array_like=True):
    """Lines `start` to `end - 1` of one revision, and what stands for them in the other."""

    start: int
    end: int
    text: bytes
    size: int  # in lines


class FileEdit(FileSides, frozen=True):
    old_blob: str
    new_blob: str
    packed: bytes  # since a scan with a warm cache unpacks few of them
    fingerprint: int  # equal for patches that remove and add the same lines

    @property
    def is_modification(self) -> bool:
        """Whether the file exists on both sides, and the patch has hunks."""
        return bool(self.old_path and self.new_path) and self.packed != _NO_HUNKS

    @property
    def reversal(self) -> list[Replacement]:
        """What turns the new revision into the old. Only a modification's has its text."""
        return _unpack(self.packed)

    @property
    def unread_hunks(self) -> list[Hunk]:
        """The hunks, with every line taken for code."""
        hunks, shift = [], 0
        for each in self.reversal:
            old_start = each.start + shift
            hunks.append(Hunk(old_start, old_start + each.size, each.start, each.end))
            shift += each.size - (each.end - each.start)
        return hunks


_unpack = msgspec.msgpack.Decoder(list[Replacement]).decode
_NO_HUNKS = msgspec.msgpack.encode([])
_RANGES = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")
_NO_NEWLINE = b"\n\\ No newline at end of file"


def summarise(patch: Patch) -> FileEdit:
    whole_file = not (patch.old_path and patch.new_path)
    reversal, fingerprint = [], 0 if patch.text else zlib.crc32(patch.new_blob.encode())
    for (old_start, old_end), new_range, removed, added in _hunks(patch):
        text = b"" if whole_file else _unmarked(removed, b"\n-")
        reversal.append(Replacement(*new_range, text, old_end - old_start))
        fingerprint = zlib.crc32(added, zlib.crc32(removed, fingerprint))
    packed = msgspec.msgpack.encode(reversal)
    return FileEdit(
        patch.old_path, patch.new_path, patch.old_blob, patch.new_blob, packed, fingerprint
    )


def replacements(patch: Patch) -> list[Replacement]:
    """What turns the old revision into the new."""
    return [
        Replacement(*old_range, _unmarked(added, b"\n+"), new_end - new_start)
        for old_range, (new_start, new_end), _, added in _hunks(patch)
    ]


def _hunks(patch: Patch) -> Iterator[tuple[tuple[int, int], tuple[int, int], bytes, bytes]]:
    """Each hunk's old and new range, and its removed and added lines as git marks them."""
    parts = iter(_RANGES.split(patch.text.removesuffix(b"\n"))[1:])
    for old_start, old_size, new_start, new_size, body in zip(*[parts] * 5, strict=True):
        removed, mark, added = body.partition(b"\n+")
        yield _range(old_start, old_size), _range(new_start, new_size), removed, mark + added


def _range(start: bytes, size: bytes | None) -> tuple[int, int]:
    first, count = int(start), int(size or 1)
    return (first, first + count) if count else (first + 1, first + 1)


def _unmarked(lines: bytes, mark: bytes) -> bytes:
    lines = lines.removesuffix(_NO_NEWLINE) if lines.endswith(_NO_NEWLINE) else lines + b"\n"
    return lines.replace(mark, b"\n")[1:]
