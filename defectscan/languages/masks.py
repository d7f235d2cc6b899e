"""Masks hide what is not syntax, so that later patterns cannot be misled by it.

Masked text is called `code`. It is as long as the text, so an offset means the same in both.
Comments and inactive text become two kinds of white space that normalised text never holds.
"""

import re

COMMENT = b"\v"
INACTIVE = b"\f"  # directives, and the arms of an #if that are not read
LITERAL_START = b'"'
LITERAL_REST = b"\x01"

# For use in patterns. `$` is a common extension, and other scripts are all above 0x7f in UTF-8.
# In any pattern, make a group atomic to repeat it possessively: `(?>ab)*+`. Early releases of
# Python 3.11, such as Debian 12's, misread `(?:ab)*+`.
WORD_BYTE = rb"[\w$\x80-\xff]"
NAME = rb"[A-Za-z_$\x80-\xff]%s*+" % WORD_BYTE
LITERAL = rb"%s\x01*+" % LITERAL_START


def _table(mask: bytes, kept: bytes) -> bytes:
    return bytes(byte if byte in kept else mask[0] for byte in range(256))


# Tables for `bytes.translate`.
AS_COMMENT = _table(COMMENT, kept=b" \t\n")
AS_INACTIVE = _table(INACTIVE, kept=b" \t\n" + COMMENT)
# A word's bytes become `w`, a mark or a line feed `.`, and all that is masked or blank a space.
AS_SHAPE = re.sub(
    rb"[^w ]", b".", re.sub(rb"[ \t\v\f\x01]", b" ", re.sub(WORD_BYTE, b"w", bytes(range(256))))
)


def literal(length: int) -> bytes:
    """The mask of a string or character, line ends included."""
    return LITERAL_START.ljust(length, LITERAL_REST)
