"""Splits masked code into tokens, a whole file at a time.

A pattern that matched every token would take longer than all other steps together. So numpy cuts
the code into atoms (words, literals and single marks) and joins two-mark operators; the pattern
reads only the few tokens that are harder.
"""

import re
import string
from functools import cache
from itertools import pairwise, product

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from defectscan.languages import masks
from defectscan.languages.fingerprints import Fingerprints, fingerprint
from defectscan.languages.interface import Language
from defectscan.languages.kinds import Kind

Indexes = NDArray[np.intp]
Bytes = NDArray[np.uint8]

# What a byte of masked code can be, as bits, so that those of a line can be merged.
BLANK, COMMENT, INACTIVE, WORD, LITERAL_REST, MARK = 0, 1, 2, 4, 8, 16

_DIGITS = string.digits.encode()
_LETTERS = string.ascii_letters.encode() + b"_$" + bytes(range(0x80, 0x100))
_PREFIXES = b"bBfFLrRtTuU"  # what the prefix of a literal can start with
# How an atom relates to one that touches it, going by their first bytes.
_APART, _JOINED, _HARD = range(3)
_SLOT_BITS = 16
_SLOT_SHIFT = np.uint64(64 - _SLOT_BITS)


class Tokens(Struct, frozen=True):
    starts: Indexes
    ends: Indexes
    kinds: Bytes
    fingerprints: Fingerprints


def kind_set(*kinds: Kind) -> NDArray[np.bool_]:
    """A table whose `take(tokens.kinds)` tells which tokens are of these kinds."""
    return np.array([kind in kinds for kind in Kind])


def _byte_table(default: int, values: dict[bytes, int]) -> bytes:
    value_of = {byte: value for members, value in values.items() for byte in members}
    return bytes(value_of.get(byte, default) for byte in range(256))


_CLASS_OF_BYTE = _byte_table(
    MARK,
    {
        b" \t\n\\\0\x1a": BLANK,  # the last is DOS's end-of-file mark
        masks.COMMENT: COMMENT,
        masks.INACTIVE: INACTIVE,
        _LETTERS + _DIGITS + b"'": WORD,  # a quote that is left separates digits
        masks.LITERAL_REST: LITERAL_REST,
    },
)
_KIND_OF_FIRST_BYTE = _byte_table(
    Kind.OTHER, {_LETTERS: Kind.NAME, _DIGITS: Kind.NUMBER, masks.LITERAL_START: Kind.STRING}
)


def classify_bytes(code: bytes) -> Bytes:
    return np.frombuffer(code.translate(_CLASS_OF_BYTE), np.uint8)


def _atoms(classes: Bytes) -> tuple[Indexes, Indexes]:
    """Where each word, literal and single mark starts and ends."""
    is_word = classes == WORD
    continues = np.zeros(len(classes) + 1, np.bool_)
    continues[1:-1] = (is_word[1:] & is_word[:-1]) | (classes[1:] == LITERAL_REST)
    is_token = classes >= WORD
    starts = (is_token > continues[:-1]).nonzero()[0]
    ends = (is_token > continues[1:]).nonzero()[0] + 1
    return starts, ends


def _hard_token_pattern(language: Language, operators: list[bytes]) -> re.Pattern[bytes]:
    parts = {
        b"prefix": language.string_prefix,
        b"literal": masks.LITERAL,
        b"operator": b"|".join(map(re.escape, sorted(operators, key=len, reverse=True))),
        b"word": masks.WORD_BYTE,
    }
    return re.compile(
        rb"""
          (?P<number> 0[xX] (?> [pP][-+] | [\w.'] )*+ | \.?\d (?> [eE][-+] | [\w.'] )*+ )
        | (?P<string> %(prefix)s %(literal)s )
        | %(operator)s | %(word)s++ | .
        """
        % parts,
        re.VERBOSE | re.DOTALL,
    )


def _seam_table(operators: list[bytes]) -> Bytes:
    """Indexed by the first bytes of two atoms that touch, as one 16-bit number."""
    seams = np.full((256, 256), _APART, np.uint8)
    for operator in operators:
        for first, second in pairwise(operator):
            seams[first, second] = _JOINED
    for firsts, seconds in ((_DIGITS, b".+-"), (b".", _DIGITS), (_PREFIXES, masks.LITERAL_START)):
        for first, second in product(firsts, seconds):
            seams[first, second] = _HARD
    return seams.ravel()


class Tokenizer:
    """One language's tables."""

    def __init__(self, language: Language) -> None:
        words = language.vocabulary
        operators = [word for word in words if word[0] not in _LETTERS]
        self._hard_token = _hard_token_pattern(language, operators)
        self._seams = _seam_table(operators)

        # A hash table with a slot for each word. A test shows that no two share one.
        lengths = np.array([len(word) for word in words])
        prints = fingerprint(b"".join(words), lengths.cumsum() - lengths, lengths.cumsum())
        self._entry_of_slot = np.zeros(2**_SLOT_BITS, np.uint8)
        self._entry_of_slot[prints >> _SLOT_SHIFT] = np.arange(len(words))
        self._entry_prints = prints
        self._entry_kinds = np.array(list(words.values()), np.uint8)

    def tokenize(self, text: bytes, code: bytes, classes: Bytes) -> Tokens:
        starts, ends = _atoms(classes)
        firsts = np.frombuffer(code, np.uint8).take(starts)
        kinds = np.frombuffer(bytearray(firsts).translate(_KIND_OF_FIRST_BYTE), np.uint8)
        is_apart = ~self._joins(code, starts, ends, firsts, kinds)
        opens = is_apart[:-1].nonzero()[0]
        starts, ends, kinds = starts[opens], ends[is_apart[1:]], kinds[opens]

        prints = fingerprint(text, starts, ends)
        entries = self._entry_of_slot.take((prints >> _SLOT_SHIFT).view(np.int64)).astype(np.intp)
        # The text between two fields of an f-string may spell a keyword.
        is_listed = (self._entry_prints[entries] == prints) & (kinds != Kind.STRING.value)
        return Tokens(starts, ends, np.where(is_listed, self._entry_kinds[entries], kinds), prints)

    def _joins(
        self, code: bytes, starts: Indexes, ends: Indexes, firsts: Bytes, kinds: Bytes
    ) -> NDArray[np.bool_]:
        """Whether each atom continues a token. Corrects the kinds of `.5` and `L"text"`."""
        seams = self._seams.take(firsts[:-1].astype(np.uint16) << 8 | firsts[1:])
        seams *= ends[:-1] == starts[1:]
        joins = np.zeros(len(starts) + 1, np.bool_)
        joins[1:-1] = seams == _JOINED
        # Three marks in a row may be one operator (`<<=`) or parts of two (`++=`).
        hard = ((seams == _HARD) | (joins[1:-1] & joins[2:])).nonzero()[0]
        following = 0
        for atom in hard.tolist():
            if atom >= following and (token := self._hard_token.match(code, starts.item(atom))):
                following = atom + 1
                while following < len(starts) and starts.item(following) < token.end():
                    joins[following] = True
                    following += 1
                joins[following] = False
                if token.lastgroup:
                    kinds[atom] = Kind.NUMBER if token.lastgroup == "number" else Kind.STRING
        return joins


tokenizer = cache(Tokenizer)
