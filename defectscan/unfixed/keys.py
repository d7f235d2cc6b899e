"""Checksums that a fix shares with any change that could undo it or copy its fault.

They let the commit hook pick out a few fixes, and read no other's signatures.
"""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from zlib import crc32

from defectscan.languages import known_language
from defectscan.records.statements import Signature, Statement
from defectscan.unfixed.change import EditedFile
from defectscan.unfixed.forms import Form, forms_of
from defectscan.unfixed.patterns import portable_patterns

_LEAST_SUBSTANCE = 0.9  # of two statements in a row


def keys_of_fix(signatures: Sequence[Signature]) -> set[int]:
    keys = {key for each in signatures for key in _edit_keys(each.added, each.removed)}
    for pattern in portable_patterns(signatures):
        keys.update(_pair_keys([*pattern.above[-2:], *pattern.removed, *pattern.below[:2]]))
    return keys


def undoing_keys(files: Sequence[EditedFile]) -> set[int]:
    edits = [signature for file in files for signature in file.signatures]
    return {key for edit in edits for key in _edit_keys(edit.removed, edit.added)}


def copying_keys(files: Sequence[EditedFile]) -> set[int]:
    added = (forms_of(known_language(file.path), file.added) for file in files)
    return {key for forms in added for key in _pair_keys(forms)}


def _edit_keys(fixed: Sequence[Statement], unfixed: Sequence[Statement]) -> Iterator[int]:
    for mark, statements in ((b"+", fixed), (b"-", unfixed)):
        yield from (crc32(b" ".join((mark, *statement.tokens))) for statement in statements)


def _pair_keys(forms: Sequence[Form]) -> Iterator[int]:
    for one, other in pairwise(forms):
        if one.substance + other.substance >= _LEAST_SUBSTANCE:
            yield crc32(b"%s\n%s" % (one.shape, other.shape))
