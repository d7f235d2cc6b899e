"""What a commit did to code, line by line. Text is kept only as CRC-32 hashes."""

from msgspec import Struct

from defectscan.records.history import FileSides

NO_CODE = 0  # the hash of a line that holds only comments, brackets or space


class CodeHunk(Struct, frozen=True, gc=False, array_like=True):
    """Its starts are line numbers. Where a side is empty, it lies just before its start."""

    old_start: int
    new_start: int
    removed: list[int]  # a hash of each line's tokens
    added: list[int]
    changes_code: bool = False
    # The rest leave out lines that were only moved or indented.
    written: list[int] = []  # the numbers of its new lines of code
    deleted: int = 0  # how many lines of code went
    branches: list[int] = []  # the line number of each branch that it writes
    branches_deleted: int = 0
    calls: int = 0
    names: list[int] = []  # the identifiers that it writes
    names_deleted: list[int] = []
    heading: int = NO_CODE  # the nearest line above that is not indented, as in a hunk's header


class CodeDiff(FileSides, frozen=True):
    """One file's hunks."""

    old_blob: str
    new_blob: str
    hunks: list[CodeHunk]


def is_distinctive(line: int) -> bool:
    """Whether a line is long enough that finding it elsewhere in a diff means that it moved."""
    return line % 2 == 1


class ChangedPlace(Struct, frozen=True, kw_only=True):
    """What a change does in one function, or in one file outside its functions."""

    path: str
    line: int  # as in RiskyPlace
    function: str | None
    share: float  # of the change's risk
    is_new: bool
    written: int
    deleted: int
    branches: int  # how many more it has than before
    recent_fixes: int  # in the year before the change
