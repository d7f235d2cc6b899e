"""How code has fared in past changes, by the terms that it shares with them.

A hunk's terms are the words of its path, its heading, and the identifiers that it writes. They are
hashed into a table of fixed size, so a commit hook loads little however long the history is.
"""

import re
from collections.abc import Sequence
from functools import cache
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from msgspec import Struct

from defectscan.records.arrays import Floats, Ints
from defectscan.records.dates import YEAR
from defectscan.records.diffs import CodeHunk

KINDS = ("path", "heading", "names")
# For each kind, the log of observed over expected; and how much was written under the heading.
NAMES = (*(f"{kind}_{event}" for kind in KINDS for event in ("blamed", "fixed")), "heading_churn")

_BUCKETS = 2**17
_HALF_LIFE = 2 * YEAR
# A young change has had less time to be blamed, so at first only a part of its exposure counts.
_UNRIPE_SHARE, _UNRIPE_HALF_LIFE = 0.6, YEAR / 5
_SMOOTHING = 2.0  # as if each term had met this many events, and just as many were expected
_USUAL_EXPOSURE = 0.1  # of one change
_OF_MANY_TERMS = 0.7  # the power of their number that their sum is divided by
_BLAMED, _FIXED, _EXPOSURE, _UNRIPE = range(4)


class HunkTerms(NamedTuple):
    """A row for each term of some hunks."""

    buckets: Ints
    groups: Ints  # the place of its hunk times the number of kinds, plus its kind
    hunks: int

    @classmethod
    def of(cls, hunks: Sequence[tuple[str, CodeHunk]]) -> "HunkTerms":
        """Each hunk comes with its path."""
        groups: list[Sequence[int]] = []
        for path, hunk in hunks:
            words = _words(path)
            groups += (words, (words[0] ^ hunk.heading,), hunk.names)
        buckets = np.fromiter(chain.from_iterable(groups), np.intp) % _BUCKETS
        return cls(buckets, np.repeat(np.arange(len(groups)), list(map(len, groups))), len(hunks))

    def counted(self, weights: Floats) -> Floats:
        """For each bucket, the weights of the hunks that have it. The last holds them all."""
        of_terms = weights[self.groups // len(KINDS)]
        counts = np.bincount(self.buckets, of_terms, _BUCKETS + 1).astype(np.float32)
        counts[-1] = weights.sum()
        return counts


class TermHistory(Struct, frozen=True):
    """For each term: how often it was blamed, was fixed, and was written. Old events fade."""

    packed: bytes = b""

    @property
    def _counts(self) -> Floats:
        if not self.packed:
            return np.zeros((4, _BUCKETS + 1), np.float32)
        return np.frombuffer(self.packed, np.float32).reshape(4, -1)

    def after(self, elapsed: int, blamed: Floats, fixed: Floats, exposure: Floats) -> "TermHistory":
        """The history some seconds later, with the events of that time, each as `counted`."""
        half_lives = np.array([_HALF_LIFE] * 3 + [_UNRIPE_HALF_LIFE])
        counts = self._counts * (0.5 ** (elapsed / half_lives)).astype(np.float32)[:, None]
        for row, events in zip(counts, (blamed, fixed, exposure, exposure), strict=True):
            row += events
        return TermHistory(counts.tobytes())

    def features(self, terms: HunkTerms) -> Floats:
        """A row for each hunk, and a column for each of NAMES."""
        counts = self._counts[:, np.append(terms.buckets, _BUCKETS)].astype(np.float64)
        ripe = counts[_EXPOSURE] - _UNRIPE_SHARE * counts[_UNRIPE]
        size = terms.hunks * len(KINDS)
        scale = np.bincount(terms.groups, minlength=size).clip(1) ** _OF_MANY_TERMS
        columns = []
        for observed, exposure in ((counts[_BLAMED], ripe), (counts[_FIXED], counts[_EXPOSURE])):
            expected = exposure * observed[-1] / max(exposure[-1], 1e-9)
            ratios = np.log((observed + _SMOOTHING) / (expected + _SMOOTHING))[:-1]
            columns.append(np.bincount(terms.groups, ratios, size) / scale)
        by_outcome = np.column_stack(columns).reshape(terms.hunks, len(NAMES) - 1)
        is_heading = terms.groups % len(KINDS) == KINDS.index("heading")
        churn = np.log1p(counts[_EXPOSURE, :-1][is_heading] / _USUAL_EXPOSURE)
        return np.column_stack([by_outcome, churn])


@cache
def _words(path: str) -> tuple[int, ...]:
    """The whole path comes first."""
    words = dict.fromkeys((path, *re.findall(r"[^\W_]+", path)))
    return tuple(crc32(f"/{word}".encode()) for word in words)
