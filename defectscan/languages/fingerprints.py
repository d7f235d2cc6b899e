"""Gives each token a 64-bit number, so that numpy can compare tokens without making strings."""

from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Fingerprints = NDArray[np.uint64]

_WORD = 8  # bytes in a uint64
_LOW_BYTES = np.array([256**count - 1 for count in range(_WORD + 1)], np.uint64)
_SPREAD = np.uint64(0x9E3779B97F4A7C15)  # odd, so multiplying by it loses nothing
_HALF = np.uint64(32)


def fingerprint(text: bytes, starts: NDArray[np.intp], ends: NDArray[np.intp]) -> Fingerprints:
    """Equal for equal slices of the text. The high bits are the best mixed."""
    # Overlapping words: one starts at each byte.
    words = np.ndarray(len(text), "<u8", text + bytes(_WORD), strides=1)
    lengths = ends - starts
    prints: Fingerprints = words[starts] & _LOW_BYTES.take(lengths, mode="clip")
    prints *= _SPREAD

    long = (lengths > _WORD).nonzero()[0]
    starts, ends, lengths = starts[long], ends[long], lengths[long]
    rest = words[ends - _WORD] + lengths.astype(np.uint64) * _SPREAD
    # The first and last words cover most tokens; the middles of the others are read one by one.
    longer = (lengths > 2 * _WORD).nonzero()[0]
    spans = zip(starts[longer].tolist(), ends[longer].tolist(), strict=True)
    rest[longer] += np.array([crc32(text[start:end]) for start, end in spans], np.uint64)
    first = prints[long]
    prints[long] = ((first ^ (first >> _HALF)) * _SPREAD + rest) * _SPREAD
    return prints
