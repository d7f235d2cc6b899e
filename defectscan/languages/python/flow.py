"""Counts the branches and nesting of Python functions, by radon's convention."""

import re
from bisect import bisect_left

import numpy as np
from msgspec import Struct

from defectscan.languages import masks
from defectscan.languages.kinds import Kind
from defectscan.languages.python.statements import Statements
from defectscan.languages.structure import Flow, ParsedFile
from defectscan.languages.tokens import Tokens, kind_set

_BRANCHES = kind_set(Kind.IF, Kind.LOOP, Kind.CHOICE, Kind.HANDLER, Kind.ASSERT)
_KEYWORD = re.compile(
    rb"(?:async\s++)?(if|elif|else|for|while|try|except|finally|with|match|case|def|class|@)"
    rb"(?:(?<=@)|(?!%s))" % masks.WORD_BYTE
)
_ELSE_IS_A_BRANCH_AFTER = (b"for", b"while", b"except")
# `case _` or `case name`.
_CATCH_ALL = re.compile(rb"case[\s(]*+(?!(?:None|True|False)\b)%s[\s)]*+(?::|if\b)" % masks.NAME)
_GUARD = re.compile(rb"\bif\b")


class _Block(Struct, gc=False):
    keyword: bytes
    indent: int
    owner: int  # whose branches its statements are
    level: int  # of nesting, within the owner
    has_catch_all: bool = False


def count_flow(file: ParsedFile, statements: Statements, tokens: Tokens) -> Flow:
    branches = tokens.starts[_BRANCHES.take(tokens.kinds)]
    colons = (np.frombuffer(file.code, np.uint8) == ord(":")).nonzero()[0]
    # A statement with neither a branch nor a colon, which every block needs, changes nothing.
    matters = np.zeros(len(statements.starts), np.bool_)
    matters[statements.starts.searchsorted(np.append(branches, colons), "right") - 1] = True
    counter = _Counter(file, branches.tolist())
    for statement in statements.rows(matters):
        counter.add(*statement)
    return Flow(counter.branches, counter.nesting)


class _Counter:
    def __init__(self, file: ParsedFile, offsets: list[int]) -> None:
        self.branches = [0] * (len(file.definitions) + 1)
        self.nesting = [0] * (len(file.definitions) + 1)
        self._code = file.code
        self._functions = {
            function.start: (owner, function.body)
            for owner, function in enumerate(file.definitions, 1)
        }
        self._offsets = offsets  # of the branching keywords
        self._next = 0  # the first of those offsets that is still to be counted
        self._blocks = [_Block(b"", -1, 0, 0)]

    def add(self, start: int, end: int, indent: int) -> None:
        blocks, sibling = self._blocks, b""
        while indent <= blocks[-1].indent:
            sibling = blocks.pop().keyword
        block = blocks[-1]
        found = _KEYWORD.match(self._code, start, end)
        keyword = found[1] if found else b""
        if keyword == b"@":
            return
        if start in self._functions:
            owner, start = self._functions[start]
            block = _Block(keyword, indent, owner, 0)
        elif keyword == b"class":
            block = _Block(keyword, indent, 0, 0)
        elif keyword == b"case":
            if block.keyword == b"match":
                self.branches[block.owner] += self._case(block, start, end)
                block = _Block(keyword, indent, block.owner, block.level)
        elif keyword and (keyword != b"match" or self._code.endswith(b":", start, end)):
            block = _Block(keyword, indent, block.owner, block.level + 1)
            self.nesting[block.owner] = max(self.nesting[block.owner], block.level)
            self.branches[block.owner] += keyword == b"else" and sibling in _ELSE_IS_A_BRANCH_AFTER
        if block is not blocks[-1]:
            blocks.append(block)
        if self._next < len(self._offsets) and self._offsets[self._next] < end:
            self.branches[block.owner] += self._keywords(start, end)

    def _keywords(self, start: int, end: int) -> int:
        """The branching keywords in a statement. An `assert` is one, whatever it holds."""
        first = bisect_left(self._offsets, start, self._next)
        self._next = bisect_left(self._offsets, end, first)
        count = asserted_until = 0
        for offset in self._offsets[first : self._next]:
            if offset >= asserted_until:
                count += 1
                if self._code.startswith(b"assert", offset):
                    asserted_until = self._code.find(b";", offset, end) + 1 or end
        return count

    def _case(self, match: _Block, start: int, end: int) -> int:
        """What a `case` adds to its keywords: its guard is no branch, nor is one catch-all."""
        is_default = not match.has_catch_all and bool(_CATCH_ALL.match(self._code, start, end))
        match.has_catch_all |= is_default
        guard = _GUARD.search(self._code, start, end)
        return (
            1 - is_default - bool(guard and not _is_past_colon(self._code[start : guard.start()]))
        )


def _is_past_colon(case: bytes) -> bool:
    """Whether the start of a `case` line reaches its body. A pattern's colons are in braces."""
    return b":" in case[case.rfind(b"}") + 1 :]
