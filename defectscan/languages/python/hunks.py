"""Tells whether a hunk of Python may have moved the boundary of a function."""

import re

from defectscan.languages.interface import HunkLines
from defectscan.languages.lexer import INDENT
from defectscan.records.source import Hunk

# These read the output of `code_of`.
_DEFINITION = re.compile(rb"%s\s*+(?:async )?(def|class) (\S++)" % INDENT)
_INDENTATION = re.compile(rb"%s([ \t]*) " % INDENT)
_DECORATOR = re.compile(rb"%s\s*+@" % INDENT)


def classify(lines: HunkLines, old: bytes, new: bytes) -> Hunk:
    old_heads, new_heads = _DEFINITION.findall(old), _DEFINITION.findall(new)
    old_indents, new_indents = _INDENTATION.findall(old), _INDENTATION.findall(new)
    decorators = len(_DECORATOR.findall(old))
    same_decorators = decorators == len(_DECORATOR.findall(new))
    if old and new and old_heads == new_heads and old_indents == new_indents and same_decorators:
        return Hunk(*lines, reshapes=False)
    starts_midway = bool(old) and not old.startswith(INDENT)
    continues_above = starts_midway or any(old_indents)
    leaves_block = continues_above and not all(old_indents)
    new_class = any(keyword == b"class" for keyword, _ in new_heads)
    defines = bool(old_heads) or leaves_block or new_class
    return Hunk(
        *lines, defines=defines, continues_above=continues_above, begins_below=decorators > 0
    )
