"""Code as statements, and edits to it, in the form in which they are compared."""

from typing import Literal

from msgspec import Struct

from defectscan.records.labels import PastFix
from defectscan.records.source import Token

Role = Literal[
    "head",  # begins a function or a class
    "import",  # or a preprocessor directive
    "test",  # the condition of a branch, a loop or an assertion
    "plain",
]


class Statement(Struct, frozen=True, gc=False, array_like=True):
    """A simple statement, or the header of a compound one, without comments and layout."""

    tokens: tuple[bytes, ...]
    role: Role
    line: int
    end_line: int

    @classmethod
    def of(cls, tokens: list[Token], role: Role) -> "Statement":
        return cls(tuple([token.text for token in tokens]), role, tokens[0].line, tokens[-1].line)


class Signature(Struct, frozen=True, gc=False, array_like=True):
    """One run of statements that a change replaced, with those around it in the same function."""

    old_path: str
    path: str
    above: tuple[Statement, ...]  # these three are numbered as before the change
    removed: tuple[Statement, ...]
    below: tuple[Statement, ...]
    added: tuple[Statement, ...]
    line: int  # where it is after the change
    diff: tuple[str, ...]  # the lines to show for it


class SignedFix(Struct, frozen=True, gc=False):
    """A fix, with the signatures of its edits."""

    fix: PastFix
    time: int
    signatures: tuple[Signature, ...]
