"""Masks the comments, literals and directives of C and C++."""

import re

from defectscan.languages import masks
from defectscan.languages.c.lexer import PARTS
from defectscan.languages.c.preprocessor import CONDITIONAL, hide_unread_arms
from defectscan.languages.structure import Doubts

_MASKED = re.compile(
    rb"""
      // [^\n]*+ (?> (?: (?<=\\)\n | \s*+// ) [^\n]*+ )*+    # a run of line comments
    | %(block_comment)s
    | %(raw_string)s | %(string)s | %(character)s
    | \# (?> [^\n/"'\\]++ | \\. | %(string)s | %(character)s | ' | /(?![/*])
           | %(block_comment)s (?=[ \t]*+[^\s/])
         )*+                                                  # a directive, to its last comment
    """
    % PARTS,
    re.VERBOSE | re.DOTALL,
)
# A header may be shared with Objective-C, whose declarations hold no function.
_OBJECTIVE_C = re.compile(rb"@interface\b(?>[^@]++|@(?!end\b|interface\b))*+@end\b")
_SLASH, _HASH = b"/#"


def mask(text: bytes, doubts: Doubts) -> bytes:
    conditionals = []

    def hide(match: re.Match[bytes]) -> bytes:
        found = match[0]
        if found[0] == _HASH:
            if conditional := CONDITIONAL.match(text, *match.span()):
                conditionals.append(conditional)
            return found.translate(masks.AS_INACTIVE)
        is_comment = found[0] == _SLASH
        if match.end() == len(text):  # anything that is closed leaves the last line feed
            doubts.note(match.start(), "comment" if is_comment else "string", "is never closed")
        return found.translate(masks.AS_COMMENT) if is_comment else masks.literal(len(found))

    code = _MASKED.sub(hide, text)
    code = _OBJECTIVE_C.sub(lambda found: found[0].translate(masks.AS_INACTIVE), code)
    return hide_unread_arms(code, conditionals, doubts) if conditionals else code
