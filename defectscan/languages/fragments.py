"""What all languages share in reading a few lines of a diff, without the file around them.

The lines may start or end inside a comment or string. What could be either counts as code.
"""

import re

FLAGS = re.VERBOSE | re.DOTALL | re.MULTILINE
PARTS = {
    b"token": rb"""
          [\w$\x80-\xff]++
        | "(?>[^"\\\n]++|\\.)*+" | '(?>[^'\\\n]++|\\.)*+'
        | ["'][^\n]*+                                       # a string that starts or ends elsewhere
        | \+\+ | -- | && | \|\| | -> | [-+*/%&|^<>=!]=      # `a + +b` is not `a++b`
        | \S
        """,
    b"long_string": rb"""
          \"{3} (?> [^"\\]++ | \\. | "(?!"") )*+ (?>\"{3})?+
        | '{3} (?> [^'\\]++ | \\. | '(?!'') )*+ (?>'{3})?+
        """,
}
_LONG_TEXT_EDGE = re.compile(rb"\"{3}|'{3}|/\*|\*/")
_SMALL_WORD = re.compile(rb" (?:the|a|an|of|to|be|are|that|this|will|when|which) ")
# No code has a name, a small word and another name in a row, outside strings and line comments.
_SENTENCE = re.compile(
    rb"""^ [^\#"'/\n]*? \b (?!%(keyword)s) [A-Za-z]++ (?-x:%(small)s) (?!%(keyword)s) [a-z]"""
    % {
        b"small": _SMALL_WORD.pattern,
        b"keyword": rb"(?:and|or|not|in|is|if|else|for|as|import|const|int|return)\b",
    },
    FLAGS,
)


def is_inside_prose(fragment: bytes) -> bool:
    """Whether the lines are from the middle of a docstring or a comment."""
    if b";" in fragment or b" = " in fragment or not _SMALL_WORD.search(fragment):
        return False
    return not _LONG_TEXT_EDGE.search(fragment) and bool(_SENTENCE.search(fragment))
