"""Tells code from comments in C and C++."""

import re

from defectscan.languages.fragments import FLAGS, PARTS, is_inside_prose

TOKEN = re.compile(rb"\s*+ (?: //[^\n]*+ | /\*.*?(?:\*/|\Z) | (%(token)s) | \Z )" % PARTS, FLAGS)
# Two signs of a block comment that began above: a `*/` that closes nothing, and leading stars.
_UP_TO_COMMENT_END = re.compile(
    rb"""(?> [^/*"]++ | "[^"\n]*+" | " | /(?![/*]) | (?<=:)// | \*(?!/) )*+ \*/(?!\*)""", FLAGS
)
_STARRED_LINES = re.compile(rb"(?> \s*+ \*++ (?: [ \t] [^\n]*+ (?<![;{}\\]) )? $ )++", FLAGS)
# What sets such lines apart from the rest of a product, such as `* (b + c)`.
_PROSE = re.compile(rb"\w[,.:]?[ ]++\w | [.:]$ | [@\\]\w | \A[\s*]*+\Z", FLAGS)


def code_of(fragment: bytes) -> bytes:
    fragment = fragment.replace(b"\r\n", b"\n")
    if is_inside_prose(fragment):
        return b""
    start = _comment_end(fragment) if b"*" in fragment else 0
    return b" ".join(filter(None, TOKEN.findall(fragment, start)))


def _comment_end(fragment: bytes) -> int:
    """Where the block comment that the fragment starts in ends, or 0."""
    if b"*/" in fragment and (comment := _UP_TO_COMMENT_END.match(fragment)):
        return comment.end()
    starred = _STARRED_LINES.match(fragment)
    return starred.end() if starred and _PROSE.search(starred[0]) else 0
