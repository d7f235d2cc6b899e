"""Applies a mailmap. `git check-mailmap` would add the one on disk and any in git's settings."""

import re
from collections.abc import Iterable

_LINE = re.compile(r"(?!#)([^<]*)<([^>]+)>(?:([^<]*)<([^>]*)>)?")


def canonical_authors(authors: Iterable[str], mailmap: str) -> dict[str, str]:
    """Each `Name <address>` as the text of a .mailmap has it."""
    rules = _rules(mailmap)
    canonical = {}
    for author in set(authors):
        name, _, address = author.removesuffix(">").partition("<")
        name = name.strip()
        for_anyone = rules.get(("", address.lower()), ("", ""))
        new_name, new_address = rules.get((name.lower(), address.lower()), for_anyone)
        canonical[author] = f"{new_name or name} <{new_address or address}>".lstrip()
    return canonical


def _rules(mailmap: str) -> dict[tuple[str, str], tuple[str, str]]:
    """The proper name and address, by those in commits. Any but the last may be empty."""
    rules: dict[tuple[str, str], tuple[str, str]] = {}
    for line in filter(None, map(_LINE.match, mailmap.removeprefix("\ufeff").splitlines())):
        name, address, old_name, old_address = line.groups("")
        if line[4] is None:
            address, old_address = "", address
        key = old_name.strip().lower(), old_address.lower()
        # Two lines about one address may give its name and its new address separately.
        earlier = ("", "") if key[0] else rules.get(key, ("", ""))
        rules[key] = name.strip() or earlier[0], address or earlier[1]
    return rules
