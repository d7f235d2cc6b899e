"""Suspicions that code lacks a fix. Their JSON form is published, so names here are a contract."""

from typing import Literal

from msgspec import Struct

from defectscan.records.labels import PastFix

# The first two come from `defectscan unfixed`, and the others from a change under review.
SuspicionKind = Literal[
    "missed",  # reads as other code did before it was fixed
    "lacking",  # lacks a fix that another branch has
    "twin",  # reads as code that the change edits, and stays as it was
    "copied",  # added by the change, and reads as other code did before it was fixed
    "undone",  # the change takes a fix back
]


class Place(Struct, frozen=True, kw_only=True):
    """Some lines of the scanned code."""

    path: str
    start_line: int
    end_line: int
    function: str | None = None
    excerpt: tuple[str, ...] = ()  # those lines and a few around them
    excerpt_line: int = 1  # the number of the first of them


class Edit(Struct, frozen=True, kw_only=True):
    """The part of a fix, or of the change under review, that a suspicion rests on."""

    path: str
    line: int  # its first changed line, in the file as it was just afterwards
    diff: tuple[str, ...]  # as in a unified diff, each line starts with a space, `-` or `+`


class Suspicion(Place, frozen=True, kw_only=True):
    """The likeliest of the places that lack one edit."""

    kind: SuspicionKind
    fix: PastFix | None  # None for a twin, whose edit is the change's own
    edit: Edit
    id: str  # dismisses it in the settings, and stays the same when its lines move
    also: tuple[Place, ...] = ()  # the other places
