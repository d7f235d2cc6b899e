"""What in a file's own text shows that it is not product code."""

import re

from defectscan.records.source import Exclusion

_HEADER_BYTES = 2000
_OPENING_COMMENTS = re.compile(
    rb'(?>\s++|\xef\xbb\xbf|/\*.*?(?:\*/|\Z)|(?://|#)[^\n]*+|""".*?(?:"""|\Z))*+', re.DOTALL
)
_SAYS_GENERATED = re.compile(
    rb"""@generated\b
    | \bthis\ (?:file|code|module|header)\ (?:is|was|has\ been)\ (?:auto\w*[- ]?)?generated\b
    | (?:^|[*\#/"!.:-])[ \t]*+ (?-i:(?=[A-Z]))        # at the start of a sentence
      (?:(?:auto(?:matically)?|machine)[- ]?generated\b | generated\ (?:automatically|by|from)\b)
    | \bgenerated\b[^\n]{0,80}\bdo\ not\ (?:edit|modify) | \ba\ bison\ parser,\ made\ by
    | \blexical\ scanner\ generated\ by""",
    re.VERBOSE | re.IGNORECASE | re.MULTILINE,
)


def sign_in(path: str, content: bytes) -> Exclusion | None:
    if _says_generated(content):
        return Exclusion(path, "generated", "its opening comment says that a program wrote it")
    return None


def _says_generated(content: bytes) -> bool:
    start = content[:_HEADER_BYTES]
    lowered = start.lower()
    if b"generated" not in lowered and b"bison" not in lowered:
        return False
    opening = _OPENING_COMMENTS.match(start)
    return bool(opening and _SAYS_GENERATED.search(opening[0]))
