"""What extractors find in source text. Lines count from 1 and ranges include both ends."""

from collections import Counter
from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

ExtractorName = Literal["builtin", "reference"]

MAX_SOURCE_BYTES = 32 * 2**20
TOO_LARGE = f"larger than the limit of {MAX_SOURCE_BYTES // 2**20} MiB"


class Metrics(Struct, frozen=True, gc=False):
    """The measures of one function or file. docs/metrics.md defines each."""

    total_lines: int
    code_lines: int
    comment_lines: int
    blank_lines: int
    cyclomatic: int
    parameters: int
    nesting: int
    distinct_operators: int
    distinct_operands: int
    total_operators: int
    total_operands: int
    halstead_length: int
    halstead_vocabulary: int
    halstead_volume: float
    halstead_level: float
    halstead_difficulty: float
    halstead_effort: float
    halstead_time: float
    halstead_bugs: float
    maintainability: float


class Constructs(Struct, frozen=True, gc=False, array_like=True):
    """How often a function uses each kind of construct. Only the ranking reads these."""

    calls: int = 0
    strings: int = 0


class Function(Struct, frozen=True, gc=False, array_like=True):
    name: str
    qualified_name: str
    start_line: int
    end_line: int
    metrics: Metrics
    constructs: Constructs
    # The CRC-32 of each distinct identifier in it, as little-endian uint32s in rising order.
    identifiers: bytes
    preamble: int = 0  # lines above `start_line` that hold its decorators or return type
    signature: str = ""  # its parameters, if another function in the file has its qualified name


class Source(Struct, frozen=True, gc=False, array_like=True):
    """One file's content, measured. Its functions are in order of their first line."""

    metrics: Metrics
    functions: tuple[Function, ...]
    # Why functions may be missing, where the file's structure could not be followed.
    doubt: str | None = None


class Span(Struct, frozen=True, gc=False, array_like=True):
    """Where a function lies, without its measures."""

    qualified_name: str
    start_line: int
    end_line: int
    preamble: int = 0


class Hunk(Struct, frozen=True, gc=False, array_like=True):
    """Lines `start` to `end - 1` were replaced. An empty range lies just before its `start`."""

    old_start: int
    old_end: int
    new_start: int
    new_end: int
    changes_code: bool = True  # not only comments and layout
    # The rest tell whether it may have moved the boundary of a function.
    reshapes: bool = True  # its sides differ in their definitions, calls or blocks
    defines: bool = False  # a function or a scope may begin in it, other than a wholly new one
    opens_block: bool = False  # its old lines do, which outside a function may define one
    braces: int = 0  # how many more its new lines leave open than its old lines did
    continues_above: bool = False  # its old lines may have belonged to an indented block above
    begins_below: bool = False  # its old lines may have begun the declaration below


class Token(Struct, frozen=True, gc=False):
    text: bytes
    line: int  # where it starts


class Skip(Struct, frozen=True):
    path: str
    reason: str


ExclusionKind = Literal["test", "documentation", "vendored", "generated", "excluded"]


class Exclusion(Struct, frozen=True, gc=False):
    """A source file that is left out of the ranking."""

    path: str
    kind: ExclusionKind
    reason: str


def count_kinds(excluded: Iterable[Exclusion]) -> dict[ExclusionKind, int]:
    return dict(Counter(each.kind for each in excluded).most_common())
