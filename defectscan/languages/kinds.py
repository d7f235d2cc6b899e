"""The kinds of token, and the keywords and operators that all languages share."""

from enum import IntEnum, auto


class Kind(IntEnum):
    # Halstead's operands.
    NAME = 0
    NUMBER = auto()
    STRING = auto()
    CONSTANT = auto()
    # His operators.
    IF = auto()
    LOOP = auto()
    CHOICE = auto()  # any other branch
    AND = auto()  # `&&`, which is not always a branch
    HANDLER = auto()
    ASSERT = auto()
    BLOCK = auto()  # nests without branching
    TRY = auto()
    OPEN_PAREN = auto()
    OPEN_BRACE = auto()
    CLOSE_BRACE = auto()
    OTHER = auto()


OPERANDS = (Kind.NAME, Kind.NUMBER, Kind.STRING, Kind.CONSTANT)
BRANCHES = frozenset((Kind.IF, Kind.LOOP, Kind.CHOICE, Kind.AND, Kind.HANDLER))

_SHARED = {
    Kind.IF: "if",
    Kind.LOOP: "for while",
    Kind.OPEN_PAREN: "(",
    Kind.OPEN_BRACE: "{",
    Kind.CLOSE_BRACE: "}",
    Kind.OTHER: """else return break continue << >> += -= *= /= %= <<= >>= &= |= ^= == != <= >=
        ...""",
}


def vocabulary(*tables: dict[Kind, str]) -> dict[bytes, Kind]:
    """The kind of each word in the tables, and of the words that all languages share."""
    return {
        word.encode(): kind
        for table in (_SHARED, *tables)
        for kind, words in table.items()
        for word in words.split()
    }
