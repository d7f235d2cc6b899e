"""Whether a tracker item is a bug, by its type, labels and resolution."""

import re
from typing import NamedTuple

from defectscan.records.labels import Issue
from defectscan.records.settings import Settings
from defectscan.tables import fold


def _names(listing: str) -> frozenset[str]:
    return frozenset(name.strip() for name in listing.split(","))


_BUGS = _names("""
    bug, bugs, bugfix, bug fix, bug report, confirmed bug, bug confirmed, defect, regression, crash,
    fix, hotfix, vulnerability, false positive, false negative, memory leak, fehler, bogue
""")
_OTHER_WORK = _names("""
    feature, features, new feature, feature request, feat, enhancement, enhancements, improvement,
    task, story, user story, epic, wish, proposal, question, documentation, docs, chore, refactor,
    refactoring, cleanup, maintenance, dependencies, dependency upgrade, test
""")
_NOT_BUGS = _names("""
    duplicate, invalid, not a bug, notabug, not a problem, works as intended, works as designed,
    working as intended, by design
""")
# Closed without a fix, though a commit may have come later all the same.
_ABANDONED = _names("""
    not planned, wontfix, wont fix, wont do, worksforme, works for me, cannot reproduce, incomplete
""")
_SCOPES = _names(
    "type, kind, category, issue, issuetype, status, resolution, closed, is, t, c, a, i"
)

_EMOJI_CODE = re.compile(r"(?<![\w:]):\w+:(?![\w:])")
_WORD = re.compile(r"[^\W_]+")


class Ruling(NamedTuple):
    bug: bool
    name: str  # the type, label or resolution that decided


class Kinds:
    def __init__(self, settings: Settings) -> None:
        self._configured = [
            (False, frozenset(map(_plain, settings.non_bug_labels))),
            (True, frozenset(map(_plain, settings.bug_labels))),
        ]

    def rule_on(self, issue: Issue) -> Ruling | None:
        """None where the item says nothing either way."""
        kind = _by_plain_name(issue.kind)
        labels = _by_plain_name(*issue.types)
        everything = _by_plain_name(issue.resolution, issue.kind, *issue.types)
        if ruling := _first([(False, _NOT_BUGS)], everything):
            return ruling
        usual = [(True, _BUGS), (False, _OTHER_WORK)]
        ruling = (
            _first(self._configured, everything) or _first(usual, kind) or _first(usual, labels)
        )
        return None if ruling and ruling.bug and _ABANDONED & everything.keys() else ruling

    def knows(self, issue: Issue) -> bool:
        """A bug that was closed without a fix has no ruling, and yet its type is known."""
        return bool(self.rule_on(Issue(issue.key, issue.types, kind=issue.kind)))


def _first(meanings: list[tuple[bool, frozenset[str]]], names: dict[str, str]) -> Ruling | None:
    for bug, known in meanings:
        for plain, name in names.items():
            if plain in known:
                return Ruling(bug, name)
    return None


def _by_plain_name(*names: str | None) -> dict[str, str]:
    """Each name with and without its scope: "Type: Bug" is "type bug" and "bug"."""
    found = {}
    for name in filter(None, names):
        plain = _plain(name)
        found[plain] = name
        scope, _, rest = plain.partition(" ")
        if scope in _SCOPES:
            found[rest] = name
        elif name.casefold().startswith(("bug:", "bug/")):  # as in "bug::performance"
            found[scope] = name
        elif plain.endswith((" refactor", " enhancement")):  # whatever its area
            found[plain.rpartition(" ")[2]] = name
    return found


def _plain(name: str) -> str:
    words = _WORD.findall(_EMOJI_CODE.sub("", fold(name)).replace("'", ""))
    return " ".join(words) or name
