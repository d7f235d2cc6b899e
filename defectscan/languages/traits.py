"""What the ranking reads of each function besides its metrics: identifiers and constructs."""

from itertools import pairwise
from zlib import crc32

import numpy as np

from defectscan.languages.counting import without_repeats
from defectscan.languages.kinds import Kind
from defectscan.languages.tokens import Indexes, Tokens
from defectscan.records.source import Constructs

_CHECKSUM_BITS = np.uint64(32)


def find_traits(
    text: bytes, tokens: Tokens, owners: Indexes, bodies: Indexes
) -> tuple[list[Constructs], list[bytes]]:
    """Each function's constructs and identifiers. `bodies` is where each owner's body starts."""
    names = ((tokens.kinds == Kind.NAME.value) & (owners > 0)).nonzero()[0]
    in_body = tokens.starts >= bodies[owners]
    is_call = tokens.kinds.take(names + 1, mode="clip") == Kind.OPEN_PAREN.value
    calls, strings = (
        np.bincount(owners[chosen], minlength=len(bodies))[1:].tolist()
        for chosen in (
            names[is_call & in_body[names]],
            (tokens.kinds == Kind.STRING.value) & in_body,
        )
    )
    identifiers = _identifiers(owners[names], _checksums(text, tokens, names), len(bodies))
    return list(map(Constructs, calls, strings)), identifiers


def _checksums(text: bytes, tokens: Tokens, names: Indexes) -> Indexes:
    """The checksum of each name, looking once at each spelling."""
    distinct, spellings = np.unique(tokens.fingerprints[names], return_inverse=True)
    samples = np.empty(len(distinct), np.intp)
    samples[spellings] = names
    spans = zip(tokens.starts[samples].tolist(), tokens.ends[samples].tolist(), strict=True)
    return np.array([crc32(text[start:end]) for start, end in spans], np.intp)[spellings]


def _identifiers(owners: Indexes, checksums: Indexes, owner_count: int) -> list[bytes]:
    keys = owners.view(np.uint64) << _CHECKSUM_BITS | checksums.view(np.uint64)
    keys.sort()
    keys = without_repeats(keys)
    bounds = keys.searchsorted(np.arange(1, owner_count + 1, dtype=np.uint64) << _CHECKSUM_BITS)
    packed = keys.astype("<u4").tobytes()
    return [packed[start:end] for start, end in pairwise((4 * bounds).tolist())]
