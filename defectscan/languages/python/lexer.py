"""Tells code from comments and docstrings in Python."""

import re

from defectscan.languages.fragments import FLAGS, PARTS, is_inside_prose

TOKEN = re.compile(
    rb"""
      \#[^\n]*+
    | ^ (?<![(\[,\\]\n) [ \t]*+ [rRuU]?+                    # a docstring starts a statement,
      (?! ["']{3} \s*?\n (?: (?!["']{3}) . )*?              # but quotes on a line of their own
          (?: \Z | :\s*+["']{3} ) )                         # may be the end of one
      (?:%(long_string)s) [ \t]*+ (?=\#|$)
    | ( ^[ \t]++(?=[^\s\#]) | %(long_string)s | %(token)s )
    """
    % PARTS,
    FLAGS,
)


def code_of(fragment: bytes) -> bytes:
    fragment = fragment.replace(b"\r\n", b"\n")
    return b"" if is_inside_prose(fragment) else b" ".join(filter(None, TOKEN.findall(fragment)))
