"""What the rest of the program needs from a language."""

from abc import abstractmethod
from typing import Protocol

from defectscan.languages.kinds import Kind
from defectscan.languages.lexer import Lexer
from defectscan.languages.structure import ParsedFile
from defectscan.records.source import Hunk, Source, Span

HunkLines = tuple[int, int, int, int]  # the first four fields of a Hunk


class ReferenceTool(Protocol):
    """Another project's measures of a language, for `--extractor reference`."""

    def measure(self, text: str) -> Source: ...

    def function_spans(self, text: str) -> tuple[Span, ...]: ...

    def doubt(self, measured: Source, builtin: Source) -> str | None:
        """Why the tool may have missed functions, given what the built-in extractor found."""


class Language(Lexer):
    name: str
    suffixes: tuple[str, ...]
    # Verbose patterns for file names, where this language has conventions of its own.
    test_files: str
    generated_files: str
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
        """What a hunk may do to functions, from the `code_of` its two sides, which differ."""
