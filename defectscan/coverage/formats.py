"""Streams a coverage report in either format."""

import io
import re
from collections.abc import Callable, Iterator
from itertools import chain
from json import detect_encoding
from pathlib import Path

from defectscan.coverage.cobertura import read_cobertura
from defectscan.coverage.lcov import read_lcov
from defectscan.coverage.lines import ReportedFile
from defectscan.errors import CoverageError

_CHUNK = 2**20
_LCOV = re.compile(r"^[ \t]*(?:TN|SF):", re.MULTILINE)


def read_report(file: Path, wanted: Callable[[str], bool]) -> Iterator[ReportedFile]:
    """Files whose paths are not `wanted` come without their lines, to save time and memory.

    Raises CoverageError, with a message that continues a sentence about the report.
    """
    try:
        with file.open("rb") as raw:
            # PowerShell saves a program's output as UTF-16.
            stream = io.TextIOWrapper(raw, detect_encoding(raw.peek()), errors="backslashreplace")
            chunks = iter(lambda: stream.read(_CHUNK) + stream.readline(_CHUNK), "")
            head = next(chunks, "").lstrip()
            yield from _reader(head)(chain([head], chunks), wanted)
    except OSError as error:
        raise CoverageError(f"cannot be read: {error.strerror}. Check the path.") from error


def _reader(head: str) -> Callable[..., Iterator[ReportedFile]]:
    if not head:
        raise CoverageError("is empty. Check that the tests ran.")
    if head.startswith("<"):
        return read_cobertura
    if _LCOV.search(head):
        return read_lcov
    raise CoverageError(
        "is neither Cobertura XML nor LCOV. Write one with `coverage xml`, `gcovr --cobertura`,"
        " `lcov --capture` or `llvm-cov export -format=lcov`."
    )
