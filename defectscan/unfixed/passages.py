"""Reads statements from a file, or from some of its lines."""

from defectscan.languages.interface import Language
from defectscan.records.statements import Statement


def statements_in(language: Language, text: bytes, first_line: int = 1) -> list[Statement]:
    """Below a file's first line, the text may start inside a comment or string."""
    start = language.code_start(text) if first_line > 1 else 0
    blank_lines = b"\n" * text.count(b"\n", 0, start)
    statements, shift = language.statements(blank_lines + text[start:]), first_line - 1
    if not shift:
        return list(statements)
    return [Statement(s.tokens, s.role, s.line + shift, s.end_line + shift) for s in statements]
