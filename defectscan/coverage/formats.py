"""Streams a coverage report in either format."""

import io
import re
from collections.abc import Iterator
from functools import partial
from itertools import chain
from json import detect_encoding
from pathlib import Path

from defectscan.coverage.cobertura import read_cobertura
from defectscan.coverage.lcov import read_lcov
from defectscan.coverage.lines import ReportedFile
from defectscan.errors import CoverageError

_CHUNK = 2**20
_LCOV = re.compile(r"^[ \t]*(?:TN|SF):", re.MULTILINE)


def read_report(file: Path) -> Iterator[ReportedFile]:
    """Raises CoverageError, with a message that continues a sentence about the file."""
    try:
        with file.open("rb") as raw:
            # PowerShell saves a program's output as UTF-16.
            encoding = detect_encoding(raw.peek())
            yield from _read(io.TextIOWrapper(raw, encoding, errors="backslashreplace"))
    except OSError as error:
        raise CoverageError(f"cannot be read: {error.strerror}. Check the path.") from error
    except OverflowError as error:
        raise CoverageError("is damaged: it has an impossible line number.") from error


def _read(stream: io.TextIOWrapper) -> Iterator[ReportedFile]:
    # Up to a line's end, and without seeking back, so that a pipe can be read too.
    head = stream.read(_CHUNK) + stream.readline(_CHUNK)
    if not head.strip():
        raise CoverageError("is empty. Check that the tests ran.")
    if head.lstrip().startswith("<"):
        return read_cobertura(chain([head.lstrip()], iter(partial(stream.read, _CHUNK), "")))
    if _LCOV.search(head):
        return read_lcov(chain(io.StringIO(head), stream))
    raise CoverageError(
        "is neither Cobertura XML nor LCOV. Write one with `coverage xml`, `gcovr --cobertura`,"
        " `lcov --capture` or `llvm-cov export -format=lcov`."
    )
