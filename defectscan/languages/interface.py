"""What the rest of the program needs from a language."""

import re
from abc import ABC, abstractmethod
from typing import Protocol

from defectscan.languages.kinds import Kind
from defectscan.languages.structure import ParsedFile
from defectscan.records.source import Hunk, Source, Span, Token

HunkLines = tuple[int, int, int, int]  # the first four fields of a Hunk


class ReferenceTool(Protocol):
    """Another project's measures of a language, for `--extractor reference`."""

    def measure(self, text: str) -> Source: ...

    def function_spans(self, text: str) -> tuple[Span, ...]: ...

    def doubt(self, measured: Source, builtin: Source) -> str | None:
        """Why the tool may have missed functions, given what the built-in extractor found."""


class Language(ABC):
    name: str
    suffixes: tuple[str, ...]
    # Verbose patterns for file names, where this language has conventions of its own.
    test_files: str
    generated_files: str
    # The tokens whose kind their first byte does not tell. Any other mark is Kind.OTHER.
    vocabulary: dict[bytes, Kind]
    string_prefix: bytes  # a pattern for what may stand before an opening quote
    token_pattern: re.Pattern[bytes]  # matches comments too, but captures only tokens

    @abstractmethod
    def parse(self, text: bytes) -> ParsedFile:
        """Find the functions in normalised text."""

    @abstractmethod
    def reference_tool(self) -> ReferenceTool: ...

    @abstractmethod
    def code_of(self, fragment: bytes) -> bytes:
        """Tokens joined by spaces: equal for fragments that differ only in comments and layout."""

    @abstractmethod
    def classify_hunk(
        self, lines: HunkLines, old: bytes, new: bytes, removed: bytes, added: bytes
    ) -> Hunk:
        """What a hunk may do to functions. `old` and `new` are the `code_of` its two sides."""

    def tokens(self, text: bytes) -> list[Token]:
        """The text without its comments, docstrings and layout."""
        tokens, line, counted = [], 1, 0
        for found in self.token_pattern.finditer(text):
            if found[1] and not found[1].isspace():
                line += text.count(b"\n", counted, found.start(1))
                counted = found.start(1)
                tokens.append(Token(found[1], line))
        return tokens
