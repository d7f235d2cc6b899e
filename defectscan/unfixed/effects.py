"""What a statement does, as far as its own tokens tell."""

import re

from defectscan.unfixed.forms import Form, is_string

CONDITIONS = frozenset(b"if && || and or ? except catch".split())
_JUMPS = frozenset(b"return goto break continue raise throw".split())
_EFFECTS = _JUMPS | frozenset(b"= += -= *= /= |= &= ++ -- delete del".split())
_ACTIONS = _EFFECTS | CONDITIONS | {b"(", b"[", b"try"}
_TRACER = re.compile(rb"(?:^|_)(?:trace|trc|dbg|debugf?|log|logger)(?:$|_)", re.IGNORECASE)


def acts(form: Form) -> bool:
    """Not so a declaration or a label."""
    return not _ACTIONS.isdisjoint(form.tokens)


def leaves(form: Form) -> bool:
    return form.tokens[0] in _JUMPS


def is_assertion(form: Form) -> bool:
    return form.role == "test" and b"assert" in form.tokens[0].lower()


def is_logging(form: Form) -> bool:
    """A plain call, or a write to a stream, that traces or has some words for people to read."""
    is_plain = form.role == "plain" and _EFFECTS.isdisjoint(form.terms)
    return is_plain and (any(map(is_message, form.terms)) or bool(_TRACER.search(form.tokens[0])))


def is_message(term: bytes) -> bool:
    return is_string(term) and b" " in term
