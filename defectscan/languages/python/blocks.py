"""Finds the functions of a Python file from the indentation of its statements."""

import re
from functools import lru_cache

import numpy as np
from msgspec import Struct

from defectscan.languages import masks
from defectscan.languages.python.flow import count_flow
from defectscan.languages.python.masking import mask
from defectscan.languages.python.statements import find_statements
from defectscan.languages.structure import Definition, Flow, ParsedFile, scope_prefix, within_limit
from defectscan.languages.tokens import Indexes, Tokens

_DOCSTRING = re.compile(rb"(?>[bBrRuU]{0,2}+%s\s*+)++" % masks.LITERAL)
# Most signatures hold no inner brackets, and need not be read mark by mark.
_PLAIN_SIGNATURE = re.compile(rb"\((?P<parameters>[^][(){}]*+)\)[^][(){}:]*+:")
_SIGNATURE_MARK = re.compile(rb"[][(){}:,]|\blambda\b")
_NOT_PARAMETERS = (b"", b"*", b"/")


class _OpenDefinition(Struct, gc=False):
    indent: int
    prefix: str
    function: Definition | None


class PythonFile(ParsedFile):
    def __init__(self, text: bytes) -> None:
        super().__init__(text)
        self.code = within_limit(mask(text, self.doubts))
        self.statements = find_statements(self.code, self.doubts)
        self._read_scopes()

    def counted_code(self) -> bytes:
        """The code with each statement that is only a string masked as a comment."""
        code = bytearray(self.code)
        lasts = np.frombuffer(self.code, np.uint8).take(self.statements.ends - 1)
        for start, end, _ in self.statements.rows(lasts == ord(masks.LITERAL_REST)):
            if _DOCSTRING.fullmatch(self.code, start, end):
                code[start:end] = self.text[start:end].translate(masks.AS_COMMENT)
        return bytes(code)

    def flow(self, tokens: Tokens, owners: Indexes, bodies: Indexes) -> Flow:
        return count_flow(self, self.statements, tokens)

    def _read_scopes(self) -> None:
        heads, ends = self.statements.scopes, self.statements.ends.tolist()
        scopes = [_OpenDefinition(-1, "", None)]
        for index, indent in enumerate([*self.statements.indents.tolist(), 0]):
            while indent <= scopes[-1].indent:
                if function := scopes.pop().function:
                    function.end = ends[index - 1]
            if index in heads:
                scopes.append(self._open(index, ends[index], indent, scopes[-1].prefix))

    def _open(self, index: int, end: int, indent: int, prefix: str) -> _OpenDefinition:
        head = self.statements.scopes[index]
        name = head["name"].decode(errors="replace")
        function = None
        if head["def"]:
            count, colon = _signature(self.code[head.end() : end])
            body = head.end() + colon
            starts = self.statements.starts
            while index and self.code.startswith(b"@", starts[index - 1]):
                index -= 1
            first = int(starts[index])
            function = Definition(name, prefix + name, first, head.start(), body, end, count)
            self.add(function)
        return _OpenDefinition(indent, scope_prefix(prefix + name, "."), function)


@lru_cache(maxsize=2**12)  # successive revisions of a file have nearly all of them in common
def _signature(code: bytes) -> tuple[int, int]:
    """From what follows a function's name: how many parameters it has, and where its colon is."""
    parameters, colon = _read_signature(code)
    return len(parameters) - sum(map(parameters.count, _NOT_PARAMETERS)), colon


def _read_signature(code: bytes) -> tuple[list[bytes], int]:
    if (plain := _PLAIN_SIGNATURE.match(code)) and b"lambda" not in plain[0]:
        return list(map(bytes.strip, plain["parameters"].split(b","))), plain.end() - 1
    parameters: list[bytes] = []
    position = depth = lambdas = 0
    in_list = False
    for found in _SIGNATURE_MARK.finditer(code):
        mark = found[0]
        if mark in b"([{":
            depth += 1
            if depth == 1 and mark == b"(" and not parameters:
                in_list, position = True, found.end()
        elif depth == 0 and mark == b":":
            return parameters, found.start()
        elif depth == 1 and mark in (b"lambda", b":"):
            lambdas = lambdas + 1 if mark == b"lambda" else max(lambdas - 1, 0)
        elif depth == 1 and in_list and not lambdas:
            parameters.append(code[position : found.start()].strip())
            in_list, position = mark == b",", found.end()
        depth -= mark in b")]}"
    return parameters, len(code)
