"""What a language's parser finds in a file before anything is counted."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from msgspec import Struct

from defectscan.errors import UnreadableSourceError
from defectscan.languages import masks
from defectscan.languages.text import line_at

if TYPE_CHECKING:  # these need numpy
    from defectscan.languages.tokens import Indexes, Tokens

# Each function repeats the names around it, so unbounded nesting would cost quadratic memory.
MAX_SCOPE_NAME = 1000
# These keep any file's measuring within 600 MB.
MAX_FUNCTIONS = 100_000
MAX_TOKENS_AND_LINES = 7_000_000


class Definition(Struct, gc=False):
    """A function, by offsets into the text."""

    name: str
    qualified_name: str
    head: int  # its first decorator, or its template line or return type
    start: int  # its name in C and C++; its `def` in Python
    body: int  # where its signature ends
    end: int  # just past its last token
    parameters: int

    def preamble(self, text: bytes) -> int:
        return text.count(b"\n", self.head, self.start)


class Flow(Struct, frozen=True):
    """Control flow by owner: first the code outside all functions, then each function."""

    branches: list[int]
    nesting: list[int]


class Doubts:
    """Keeps the first reason to distrust the reading of a file; later ones tend to follow it."""

    def __init__(self, text: bytes) -> None:
        self._text = text
        self.first: str | None = None

    def note(self, offset: int, what: str, fault: str) -> None:
        if self.first is None:
            line = line_at(self._text, offset)
            self.first = f"the {what} on line {line} {fault}, so functions may be missing"


class ParsedFile(ABC):
    """A file's text, its masked code and its functions, in order."""

    code: bytes

    def __init__(self, text: bytes) -> None:
        self.text = text
        self.doubts = Doubts(text)
        self.definitions: list[Definition] = []

    def add(self, definition: Definition) -> None:
        if len(self.definitions) == MAX_FUNCTIONS:
            raise UnreadableSourceError(f"more than the limit of {MAX_FUNCTIONS:,} functions")
        self.definitions.append(definition)

    def counted_code(self) -> bytes:
        """The code whose lines and tokens are counted."""
        return self.code

    @abstractmethod
    def flow(self, tokens: "Tokens", owners: "Indexes", bodies: "Indexes") -> Flow:
        """`owners` numbers each token's function, and `bodies` is where each one's body starts."""


def within_limit(code: bytes) -> bytes:
    """Masked code, unless it has too many words, marks and lines."""
    if len(code) > MAX_TOKENS_AND_LINES:
        shapes = code.translate(masks.AS_SHAPE)
        if shapes.count(b".") + shapes.count(b" w") + shapes.count(b".w") > MAX_TOKENS_AND_LINES:
            raise UnreadableSourceError(
                f"more than the limit of {MAX_TOKENS_AND_LINES:,} tokens and lines"
            )
    return code


def scope_prefix(qualified_name: str, separator: str) -> str:
    """What the names of a scope's members begin with."""
    if len(qualified_name) > MAX_SCOPE_NAME:
        raise UnreadableSourceError(
            f"nested too deeply: a scope's full name passes {MAX_SCOPE_NAME} characters"
        )
    return qualified_name + separator
