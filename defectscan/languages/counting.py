"""Counts lines and Halstead's tokens for all functions of a file at once, in any language.

A token's owner is the innermost function around it, numbered from 1, or 0 outside them all.
"""

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from defectscan.languages.kinds import OPERANDS
from defectscan.languages.tokens import COMMENT, Bytes, Indexes, Tokens

_LAST_OPERAND = max(OPERANDS).value
_ONE = np.uint64(1)


class Lines(Struct, frozen=True):
    """Each list holds the whole file's figure, then each function's."""

    first: list[int]
    last: list[int]
    total: list[int]
    code: list[int]
    comment: list[int]


class Halstead(Struct, frozen=True):
    """Each list holds the whole file's figure, then each function's."""

    distinct_operators: list[int]
    distinct_operands: list[int]
    total_operators: list[int]
    total_operands: list[int]


def find_owners(tokens: Tokens, spans: Indexes) -> Indexes:
    """`spans` has a row of start and end offsets for the file, then one for each function."""
    owners = np.empty(len(tokens.starts), np.intp)
    for owner, (first, end) in enumerate(tokens.starts.searchsorted(spans).tolist()):
        owners[first:end] = owner
    return owners


def count_lines(text: bytes, classes: Bytes, spans: Indexes) -> Lines:
    """A line is code if it holds any, a comment if it holds only that, and otherwise blank."""
    bounds = (np.frombuffer(b"\n" + text, np.uint8) == ord("\n")).nonzero()[0]
    holds = np.bitwise_or.reduceat(classes, bounds[:-1])
    code_before, comments_before = np.zeros((2, len(bounds)), np.intp)
    (holds > COMMENT).cumsum(out=code_before[1:])
    (holds == COMMENT).cumsum(out=comments_before[1:])
    before = bounds.searchsorted(spans[:, 0], "right") - 1
    last = bounds.searchsorted(spans[:, 1])
    return Lines(
        first=(before + 1).tolist(),
        last=last.tolist(),
        total=(last - before).tolist(),
        code=(code_before[last] - code_before[before]).tolist(),
        comment=(comments_before[last] - comments_before[before]).tolist(),
    )


def count_halstead(tokens: Tokens, owners: Indexes, owner_count: int) -> Halstead:
    # One sort groups the tokens by owner, then by role, then by spelling.
    group_bits = np.uint64((2 * owner_count).bit_length())
    shift = np.uint64(64) - group_bits
    groups = (owners * 2 + (tokens.kinds <= _LAST_OPERAND)).view(np.uint64)
    keys = groups << shift | tokens.fingerprints >> group_bits
    keys.sort()
    distinct = without_repeats(keys)
    group_starts = np.arange(2 * owner_count + 1, dtype=np.uint64) << shift
    totals, distincts = _sizes(keys, group_starts), _sizes(distinct, group_starts)

    # The file's figures take the place of those for owner 0. Here the role is the highest bit.
    in_file = distinct << (group_bits - _ONE)
    in_file.sort()
    in_file = without_repeats(in_file)
    operators = int(in_file.searchsorted(_ONE << np.uint64(63)))
    distincts[:2] = operators, len(in_file) - operators
    totals[:2] = sum(totals[0::2]), sum(totals[1::2])
    return Halstead(distincts[0::2], distincts[1::2], totals[0::2], totals[1::2])


def without_repeats(ordered: NDArray[np.uint64]) -> NDArray[np.uint64]:
    is_new = np.empty(len(ordered), np.bool_)
    is_new[:1] = True
    np.not_equal(ordered[1:], ordered[:-1], out=is_new[1:])
    return ordered.compress(is_new)


def _sizes(ordered: NDArray[np.uint64], group_starts: NDArray[np.uint64]) -> list[int]:
    bounds = ordered.searchsorted(group_starts)
    sizes: list[int] = (bounds[1:] - bounds[:-1]).tolist()
    return sizes
