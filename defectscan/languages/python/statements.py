"""Joins the lines of masked Python into statements, a whole file at a time."""

import re

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from defectscan.languages import masks
from defectscan.languages.structure import Doubts
from defectscan.languages.tokens import Indexes

_SCOPE = re.compile(rb"(?:(?:async[ \t]++)?(?P<def>def)|class)[ \t]++(?P<name>%s)" % masks.NAME)
_MAY_START_SCOPE = np.array([byte in b"acd" for byte in range(256)])
_IS_VISIBLE = bytes(not bytes([byte]).isspace() for byte in range(256))
_DEPTH_STEP = bytes.maketrans(b"([{)]}\n", np.array([1, 1, 1, -1, -1, -1, 0], np.int8).tobytes())
_NOT_BRACKET_OR_LINE_END = bytes(set(range(256)) - set(b"([{)]}\n"))


class Statements(Struct, frozen=True):
    """The logical lines of a file. Statements that share a line count as one."""

    starts: Indexes
    ends: Indexes
    indents: Indexes  # in columns
    scopes: dict[int, re.Match[bytes]]  # each `def` and `class`, by its statement's index

    def rows(self, chosen: NDArray[np.bool_]) -> list[list[int]]:
        """The start, end and indentation of the chosen statements."""
        rows: list[list[int]] = np.array([self.starts, self.ends, self.indents]).T[chosen].tolist()
        return rows


def find_statements(code: bytes, doubts: Doubts) -> Statements:
    """Lines are joined while a bracket is open. A `def` or `class` ends one that is left open."""
    padded = b"\n%s\n" % code
    margins = (np.frombuffer(padded, np.uint8) == ord("\n")).nonzero()[0]
    lines, starts, ends = _visible_lines(padded, margins)
    candidates = _MAY_START_SCOPE.take(np.frombuffer(code, np.uint8).take(starts)).nonzero()[0]
    scopes = {
        line: found
        for line, start in zip(candidates.tolist(), starts[candidates].tolist(), strict=True)
        if (found := _SCOPE.match(code, start))
    }

    steps = np.frombuffer(padded.translate(_DEPTH_STEP, _NOT_BRACKET_OR_LINE_END), np.int8)
    depth_at_margin = steps.cumsum()[steps == 0]
    depths = np.append(depth_at_margin[lines], depth_at_margin[-1])
    resets = np.array([0, *scopes, len(lines)])
    depths_at_reset = depths[resets]
    depths = depths[:-1] - depths_at_reset[:-1].repeat(resets[1:] - resets[:-1])
    if depths_at_reset.any():
        sound = (depths[: resets[depths_at_reset.nonzero()[0][0]]] == 0).nonzero()[0]
        doubts.note(starts[sound[-1]], "statement", "has an unpaired bracket")

    firsts = (depths <= 0).nonzero()[0]
    lasts = np.append(firsts, len(lines))[1:] - 1
    indexes = firsts.searchsorted(resets[1:-1]).tolist()
    return Statements(
        starts[firsts],
        ends[lasts],
        _indents(code, margins[lines[firsts]], starts[firsts]),
        dict(zip(indexes, scopes.values(), strict=True)),
    )


def _visible_lines(padded: bytes, margins: Indexes) -> tuple[Indexes, Indexes, Indexes]:
    """The lines that hold code, and where it starts and ends on each."""
    is_visible = np.frombuffer(padded.translate(_IS_VISIBLE), np.bool_)
    edges = (is_visible[1:] != is_visible[:-1]).nonzero()[0]  # a start, an end, a start...
    edges_before = edges.searchsorted(margins)
    lines = (edges_before[1:] > edges_before[:-1]).nonzero()[0]
    return lines, edges[edges_before[lines]], edges[edges_before[lines + 1] - 1]


def _indents(code: bytes, margins: Indexes, starts: Indexes) -> Indexes:
    if b"\t" not in code:
        return starts - margins
    spans = zip(margins.tolist(), starts.tolist(), strict=True)
    return np.array([len(code[margin:start].expandtabs()) for margin, start in spans], np.intp)
