"""Many small sets of checksums, searched all at once."""

from collections.abc import Iterable, Sequence

import numpy as np

from defectscan.records.arrays import Ints

_CHECKSUM = np.dtype("<u4")


def packed(checksums: Iterable[int]) -> bytes:
    """As a function's `identifiers` are."""
    return np.array(sorted(checksums), _CHECKSUM).tobytes()


class ChecksumSets:
    def __init__(self, sets: Sequence[bytes]) -> None:
        self._members = np.frombuffer(b"".join(sets), _CHECKSUM)
        self._ends = np.cumsum(list(map(len, sets))) // _CHECKSUM.itemsize

    def count_held(self, wanted: Iterable[int]) -> Ints:
        """For each set, how many of these it holds."""
        found = np.isin(self._members, np.array(list(wanted), _CHECKSUM)).nonzero()[0]
        return np.bincount(self._ends.searchsorted(found, side="right"), minlength=len(self._ends))
