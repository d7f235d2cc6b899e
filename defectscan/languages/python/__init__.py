"""Python 2 and 3. Reading them needs no grammar beyond strings, brackets and indentation."""

import re
from collections.abc import Iterator

from defectscan.languages.interface import Language, ReferenceTool
from defectscan.languages.kinds import Kind, vocabulary
from defectscan.languages.python import hunks, splitting
from defectscan.languages.python.conventions import CONVENTIONS
from defectscan.languages.python.lexer import PythonLexer
from defectscan.languages.structure import ParsedFile
from defectscan.records.statements import Statement

_WORDS = {
    Kind.CONSTANT: "True False None",
    Kind.IF: "elif",
    Kind.CHOICE: "and or",
    Kind.HANDLER: "except",
    Kind.ASSERT: "assert",
    Kind.TRY: "try",
    Kind.OTHER: """raise yield await is ** // **= //= <>
        -> := @= as async class def del finally from global import in lambda nonlocal
        not pass with""",
}


class _Python(PythonLexer, Language):
    name = "python"
    suffixes = (".py", ".py3", ".pyw", ".pyt", ".pyde", ".tac", ".wsgi")
    shebang = re.compile(rb"#![^\n]*\b(?:python|pypy|uv run\b)")
    definitions_run = True
    conventions = CONVENTIONS
    vocabulary = vocabulary(_WORDS)
    string_prefix = rb"(?i:[bfrtu]{1,2})"
    code_start = staticmethod(splitting.code_start)
    classify_hunk = staticmethod(hunks.classify)

    def parse(self, text: bytes) -> ParsedFile:
        from defectscan.languages.python.blocks import PythonFile

        return PythonFile(text)

    def statements(self, text: bytes) -> Iterator[Statement]:
        return splitting.split(self.tokens(text), self.contexts(text))

    def reference_tool(self) -> ReferenceTool:
        from defectscan.languages.python import reference

        return reference


PYTHON = _Python()
