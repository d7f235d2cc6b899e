"""What the rest of the program needs from a language."""

import re
from abc import abstractmethod
from collections.abc import Callable, Iterator
from typing import NamedTuple, Protocol

from defectscan.languages.kinds import Kind
from defectscan.languages.lexer import Lexer
from defectscan.languages.structure import ParsedFile
from defectscan.records.source import Hunk, Source, Span
from defectscan.records.statements import Statement

HunkLines = tuple[int, int, int, int]  # the first four fields of a Hunk


class ReferenceTool(Protocol):
    """Another project's measures of a language, for `--extractor reference`."""

    def measure(self, text: str) -> Source: ...

    def function_spans(self, text: str) -> tuple[Span, ...]: ...

    def doubt(self, measured: Source, builtin: Source) -> str | None:
        """Why the tool may have missed functions, given what the built-in extractor found."""


class Conventions(NamedTuple):
    """What tells a language's tests, generated files and bundled libraries from product code."""

    # Verbose patterns for file names, where this language has customs of its own.
    test_files: str
    generated_files: str
    imports: re.Pattern[bytes]  # captures what a line imports, if it may be the project's
    imported_name: Callable[[str], str]  # the file or folder that an import names
    test_framework: re.Pattern[bytes]  # an import of one
    test_case: re.Pattern[bytes]
    test_program: re.Pattern[bytes]  # the file runs on its own, as tests without a framework do


class Language(Lexer):
    name: str
    suffixes: tuple[str, ...]
    definitions_run = False  # loading a file runs the first line of each of its functions
    shebang: re.Pattern[bytes] | None = None  # how its scripts start, which may have no suffix
    conventions: Conventions
    # The tokens whose kind their first byte does not tell. Any other mark is Kind.OTHER.
    vocabulary: dict[bytes, Kind]
    string_prefix: bytes  # a pattern for what may stand before an opening quote

    @abstractmethod
    def parse(self, text: bytes) -> ParsedFile:
        """Find the functions in normalised text."""

    @abstractmethod
    def reference_tool(self) -> ReferenceTool: ...

    @abstractmethod
    def classify_hunk(self, lines: HunkLines, old: bytes, new: bytes) -> Hunk:
        """What a hunk may do to functions, from the `outline` of each side. Their code differs."""

    @abstractmethod
    def statements(self, text: bytes) -> Iterator[Statement]:
        """The statements of text that starts in code, however it is laid out."""

    @abstractmethod
    def code_start(self, fragment: bytes) -> int:
        """Where the comment or string that a fragment seems to start in ends, or 0.

        It is a guess, for hunks whose files would take too long to read for their `contexts`.
        """
