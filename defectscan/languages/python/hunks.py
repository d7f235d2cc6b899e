"""Tells whether a hunk of Python may have moved the boundary of a function."""

import re

from defectscan.languages.interface import HunkLines
from defectscan.records.source import Hunk

_DEFINITION = re.compile(rb"(?:\s\s++)?\b(?:async )?(?:def|class) \S++")
_INDENT = re.compile(rb"^([ \t]*+)[^\s#]", re.MULTILINE)


def classify(lines: HunkLines, old: bytes, new: bytes, removed: bytes, added: bytes) -> Hunk:
    if old == new:
        return Hunk(*lines, changes_code=False, reshapes=False)
    old_heads, new_heads = _DEFINITION.findall(old), _DEFINITION.findall(new)
    old_indents, new_indents = _INDENT.findall(removed), _INDENT.findall(added)
    same_decorators = old.count(b"@") == new.count(b"@")
    if old and new and old_heads == new_heads and old_indents == new_indents and same_decorators:
        return Hunk(*lines, reshapes=False)
    indented = any(old_indents)
    leaves_block = indented and not all(old_indents)
    new_class = any(head.lstrip().startswith(b"class") for head in new_heads)
    defines = bool(old_heads) or leaves_block or new_class
    return Hunk(*lines, defines=defines, continues_above=indented, begins_below=b"@" in old)
