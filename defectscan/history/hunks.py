"""Reduces a patch to line numbers, and to what each hunk could do to functions' boundaries.

A hunk is seen without its file. Where it may have moved a boundary, the revision is parsed.
"""

import re
import zlib

import msgspec

from defectscan.languages import known_language
from defectscan.records.history import FileSides, Patch
from defectscan.records.source import Hunk


class FileEdit(FileSides, frozen=True):
    old_blob: str
    new_blob: str
    packed_hunks: bytes  # packed, since a scan with a warm cache reads few of them
    fingerprint: int  # equal for equal changes to code

    @property
    def hunks(self) -> list[Hunk]:
        return _unpack(self.packed_hunks)


_unpack = msgspec.msgpack.Decoder(list[Hunk]).decode
_RANGES = re.compile(rb"\n@@ -(\d+)(?:,(\d+))? \+(\d+)(?:,(\d+))? @@[^\n]*")
_NO_NEWLINE = b"\n\\ No newline at end of file"


def summarise(patch: Patch) -> FileEdit:
    language = known_language(patch.path)
    whole_file = not (patch.old_path and patch.new_path)
    fingerprint = zlib.crc32((patch.old_blob + patch.new_blob).encode()) if whole_file else 0
    hunks = []
    parts = iter(_RANGES.split(patch.text.replace(_NO_NEWLINE, b""))[1:])
    for old_start, old_size, new_start, new_size, body in zip(*[parts] * 5, strict=True):
        lines = *_range(old_start, old_size), *_range(new_start, new_size)
        if whole_file:
            hunks.append(Hunk(*lines))
            continue
        removed, _, added = body.partition(b"\n+")
        removed, added = removed[2:].replace(b"\n-", b"\n"), added.replace(b"\n+", b"\n")
        old = language.code_of(removed) if removed else b""
        new = language.code_of(added) if added else b""
        hunks.append(language.classify_hunk(lines, old, new, removed, added))
        if hunks[-1].changes_code:
            fingerprint = zlib.crc32(b"%s\0%s\0" % (old, new), fingerprint)
    packed = msgspec.msgpack.encode(hunks)
    return FileEdit(
        patch.old_path, patch.new_path, patch.old_blob, patch.new_blob, packed, fingerprint
    )


def _range(start: bytes, size: bytes | None) -> tuple[int, int]:
    first, count = int(start), int(size or 1)
    return (first, first + count) if count else (first + 1, first + 1)
