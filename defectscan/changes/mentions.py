"""The commits and pull requests that a fix's message mentions, and which it calls the cause."""

import re
from typing import NamedTuple

_MENTION = re.compile(r"(?<![\w.=-])(?:[0-9a-f]{7,64}|#\d{1,7})(?![\w-])|(?<=/pull/)\d{1,7}\b")
_BLAMING = r"""
    introduc\w+ | regress\w* | caused | broken? | breakage | culprit | fallout | crept[ ]in
    | reverts? | reverting | bisected | (?:bug|issue|problem|typo|mistake)[ ]from
"""
# A few words may stand between, as in "introduced in 2.4 by commit" or "regression in 7.86 (via".
_LEADS_TO_CAUSE = re.compile(
    rf"""
    (?: \b(?<!not[ ])(?<!n't[ ]) (?:{_BLAMING}) \b
        (?: (?!\b(?:fix\w*|see|until|but|backport\w*|reported|closes?|refs?)\b)
            (?:[^.;\n] | \.(?=\w) | \n(?![\w-]+:|\n)) ){{0,48}}
      | \bsince (?:\s+(?:the|commit|patch|pr))* )
    [\s:(]* (?:https?://\S+/)? \Z
    """,
    re.VERBOSE | re.IGNORECASE,
)
# Before an id, these name the faulty commit. Before a number, they would name the bug report.
_FIXES = re.compile(
    r"\b(?:fixes|fixed-commit|fixup for)[\s:]+(?:commit\s+)?(?:https?://\S+/)?\Z", re.IGNORECASE
)
_IN_A_CHANGE = re.compile(r"\b(?:in|by|from|with|since|reverts?)\s+(?:pr\s*|https?://\S+)?\Z", re.I)
_DID_IT = re.compile(
    r"""\)? \s* (?:\(?"[^"]{0,200}"\)?)? \s*
    (?: broke | caused | introduced \s+ (?:an?|this) \s+ (?:\w+\s+)? (?:bug|regression) )\b""",
    re.VERBOSE | re.IGNORECASE,
)
_LOOK_BACK = 160


class Mention(NamedTuple):
    name: str  # the start of a commit's id, or "#12"
    is_cause: bool


def find_mentions(message: str) -> list[Mention]:
    mentions = []
    for found in _MENTION.finditer(message):
        before = message[max(found.start() - _LOOK_BACK, 0) : found.start()]
        blamed = bool(_LEADS_TO_CAUSE.search(before) or _DID_IT.match(message, found.end()))
        if found[0].startswith("#") or before.endswith("/pull/"):
            in_a_change = bool(_IN_A_CHANGE.search(before))
            mentions.append(Mention(f"#{found[0].lstrip('#')}", blamed and in_a_change))
        else:
            mentions.append(Mention(found[0], blamed or bool(_FIXES.search(before))))
    return mentions
