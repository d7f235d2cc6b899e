"""Joins commits to tracker items, through their own references and their merges'."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from defectscan.labels.kinds import Kinds
from defectscan.labels.merges import carrying_merges
from defectscan.records.history import Commit
from defectscan.records.labels import Issue, Tracker, TrackerUse, Verdict
from defectscan.references import Reference, find_references

_MOST_CITATIONS = 10
_MOST_UNKNOWN_TYPES = 5
_MERGED_PULL = re.compile(r"Merge ([\w.-]+/[\w.-]+)#\d")
# Names that are written like tracker keys.
_STANDARDS = frozenset(
    {"AES", "CVE", "CWE", "GCC", "HTTP", "IEEE", "ISO", "PEP", "RFC", "SHA", "TLS", "UCS", "UTF"}
)


class TrackerVerdict(NamedTuple):
    """What the tracker says of a commit."""

    bug: bool
    why: str
    citation: str
    # The item is only named in passing, so it may not be what the commit is about.
    in_passing: bool


class IssueLinks:
    def __init__(self, commits: Sequence[Commit], tracker: Tracker | None, kinds: Kinds) -> None:
        self._commits = commits
        self._carriers = carrying_merges(commits)
        self._kinds = kinds
        self._issues = tracker.issues if tracker else {}
        self._homes = _homes(commits, tracker.homes if tracker else ())
        self._projects = {key.rpartition("-")[0] for key in self._issues}
        self._references: dict[str, list[Reference]] = {}
        self._findings: dict[str, TrackerVerdict | None] = {}

    def citations(self, commit: Commit) -> tuple[str, ...]:
        """The items that the commit, or the merge that brought it in, is about."""
        references = self._cited_with_merge(commit)
        if not references:
            return ()
        names = (each.citation() for each in references if each.role != "mentions")
        return tuple(dict.fromkeys(names))[:_MOST_CITATIONS]

    def use(self, verdicts: Mapping[str, Verdict]) -> TrackerUse:
        """How far the tracker's items decided these verdicts."""
        judged = [commit for commit in self._commits if commit.id in verdicts]
        unknown = [self._unknown_types(each) for each in judged if not self.finding(each)]
        commonest = Counter(name for names in unknown for name in sorted(names))
        return TrackerUse(
            commits=len(judged),
            decided=sum(verdict.source == "tracker" for verdict in verdicts.values()),
            of_unknown_type=sum(map(bool, unknown)),
            unknown_types=tuple(name for name, _ in commonest.most_common(_MOST_UNKNOWN_TYPES)),
        )

    def _unknown_types(self, commit: Commit) -> set[str]:
        """The types, or else labels, of the commit's items that say neither bug nor other work."""
        references = self._cited_with_merge(commit)
        linked = (
            pair for each in references for pair in self._with_closed(self._look_up(each), "")
        )
        unknown = (issue for issue, _ in linked if not self._kinds.knows(issue))
        return {name for issue in unknown for name in ([issue.kind] if issue.kind else issue.types)}

    def count_unmatched(self) -> int:
        """The distinct references, in judged commits and merges, that the tracker lacks."""
        if not self._issues:
            return 0
        return len(
            {
                reference.key
                for commit in self._commits
                if commit.files or len(commit.parents) > 1
                for reference in self._cited_by(commit)
                if not self._look_up(reference)
            }
        )

    def finding(self, commit: Commit) -> TrackerVerdict | None:
        """The nearest firm answer: its own, then its merge's, then that merge's merge's."""
        chain = []
        link: Commit | None = commit
        while link and link.id not in self._findings:
            chain.append(link)
            link = self._carriers.get(link.id)
        finding = self._findings[link.id] if link else None
        for link in reversed(chain):
            own = self._own_finding(link)
            if own and (not finding or finding.in_passing or not own.in_passing):
                finding = own
            self._findings[link.id] = finding
        return finding

    def _own_finding(self, commit: Commit) -> TrackerVerdict | None:
        findings = []
        via = f", cited by merge {commit.id[:10]}," if len(commit.parents) > 1 else ""
        for reference in self._cited_by(commit):
            for issue, route in self._with_closed(self._look_up(reference), via):
                if ruling := self._kinds.rule_on(issue):
                    name = Reference(issue.key, reference.role).citation()
                    why = f'{name}{route} is marked "{ruling.name}" in the tracker'
                    findings.append(
                        TrackerVerdict(ruling.bug, why, name, reference.role == "mentions")
                    )
        return min(findings, key=lambda each: (each.in_passing, not each.bug), default=None)

    def _with_closed(self, issue: Issue | None, route: str) -> list[tuple[Issue, str]]:
        """An item and those that it closes, each with words for how it was reached."""
        if issue is None:
            return []
        closer = f", closed by {Reference(issue.key, 'pull').citation()},"
        closed = [self._issues[key] for key in issue.closes if key in self._issues]
        return [(issue, route), *((each, closer) for each in closed)]

    def _look_up(self, reference: Reference) -> Issue | None:
        """People also write "Bug 12" for a forge's issue, and "#12" for Bugzilla's."""
        key = reference.key
        if key in self._issues:
            return self._issues[key]
        if reference.project is None and key.isdigit() and reference.role != "pull":
            return self._issues.get(f"bug {key}")
        if reference.project is None:
            return self._issues.get(key.removeprefix("bug "))
        return None

    def _cited_with_merge(self, commit: Commit) -> list[Reference]:
        merge = self._carriers.get(commit.id)
        return self._cited_by(commit) + (self._cited_by(merge) if merge else [])

    def _cited_by(self, commit: Commit) -> list[Reference]:
        found = self._references.get(commit.id)
        if found is None:
            found = [
                each
                for each in find_references(commit.message)
                if self._is_ours(each, commit.message)
            ]
            self._references[commit.id] = found
        return found

    def _is_ours(self, reference: Reference, message: str) -> bool:
        project, dash, _ = reference.key.rpartition("-")
        if dash:
            return project in self._projects or (
                project not in _STANDARDS
                and reference.key in message
                and (reference.role == "closes" or message.lstrip("[").startswith(reference.key))
            )
        if reference.key.startswith("bug ") and reference.key in self._issues:
            return True  # Bugzilla's export does not say which site it is from
        return reference.belongs_to(self._homes)


def _homes(commits: Sequence[Commit], known: tuple[str, ...]) -> tuple[str, ...]:
    """Adds the name that merges give the project, for a fork or a clone with no remote."""
    merges = (_MERGED_PULL.match(commit.message) for commit in commits if len(commit.parents) > 1)
    for name, _ in Counter(merge[1].lower() for merge in merges if merge).most_common(1):
        if not known or any(home.lower().endswith(name[name.index("/") :]) for home in known):
            return (*known, f"https://github.com/{name}")
    return known
