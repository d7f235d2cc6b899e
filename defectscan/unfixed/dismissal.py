"""Tells whether a comment or the settings dismiss a place."""

import re
from collections.abc import Sequence

from defectscan.languages import known_language
from defectscan.unfixed.leads import Lead

_COMMENT = re.compile(rb"\bdefectscan:\s*ignore\b", re.IGNORECASE)
_LONGEST_COMMENT = 20  # lines
_ID_DIGITS = 10
_TWIN = "twin"


def is_dismissed_in_code(lead: Lead, lines: Sequence[bytes]) -> bool:
    """By a comment on one of its lines, or among the comments just above them."""
    first = lead.start_line - 1
    if not any(map(_COMMENT.search, lines[max(first - _LONGEST_COMMENT, 0) : lead.end_line])):
        return False
    code = known_language(lead.path).tokens(b"\n".join(lines[:first]))
    return any(map(_COMMENT.search, lines[code[-1].line if code else 0 : lead.end_line]))


def is_dismissed_in_settings(lead: Lead, function: str | None, ids: Sequence[str]) -> bool:
    """An id is a fix's commit or `twin`, which `:PATH` and then `:FUNCTION` may narrow."""
    source = lead.fix.commit if lead.fix else _TWIN
    places = "", lead.path, f"{lead.path}:{function}"
    return any(
        source.startswith(start.lower()) and place in places
        for start, _, place in (each.partition(":") for each in ids)
    )


def id_of(lead: Lead, places: Sequence[tuple[str, str | None]]) -> str:
    """The narrowest id that covers all the paths and functions."""
    source = lead.fix.commit[:_ID_DIGITS] if lead.fix else _TWIN
    path, function = places[0]
    if function and len(set(places)) == 1:
        return f"{source}:{path}:{function}"
    # `twin` alone would silence every later twin.
    is_one_file = all(path == other for other, _ in places)
    return f"{source}:{path}" if is_one_file or not lead.fix else source
