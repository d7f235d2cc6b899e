"""Names for numpy's array types, and what numpy lacks."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Flags = NDArray[np.bool_]
Ints = NDArray[np.intp]


def distinct(values: Ints) -> Ints:
    """Like `np.unique`, which is slower, and would first spend 20 ms importing masked arrays."""
    ordered = np.sort(values)
    is_first = np.ones(len(ordered), bool)
    is_first[1:] = ordered[1:] != ordered[:-1]
    return ordered[is_first]
