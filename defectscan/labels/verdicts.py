"""Decides which commits are bug fixes, from the settings, tracker, diff, author and message."""

import re
from collections.abc import Sequence

from defectscan.errors import ConfigError
from defectscan.labels.kinds import Kinds
from defectscan.labels.links import IssueLinks
from defectscan.records.history import Commit
from defectscan.records.labels import Tracker, Verdict
from defectscan.records.settings import Settings

# A change to more than this says little about any one function.
MOST_FILES = 15
MOST_FUNCTIONS = 50

_ID_PREFIX = re.compile(r"[0-9a-fA-F]{7,64}")
# Bots that backport or write changes are left out: their fixes are real.
_UPKEEP_BOTS = re.compile(r"dependabot|renovate|pre-commit-ci|pyup|autofix-ci|deepsource", re.I)


def judge(
    commits: Sequence[Commit], tracker: Tracker | None, settings: Settings
) -> tuple[dict[str, Verdict], int]:
    """Each verdict by commit id, and how many distinct references the tracker lacks.

    `commits` is the whole window, children before parents. Only those that are not merges and
    changed a scanned file get a verdict. Raises ConfigError for an unusable commit id.
    """
    links = IssueLinks(commits, tracker, Kinds(settings))
    forced = _forced(commits, settings)
    judged = [commit for commit in commits if commit.files and len(commit.parents) < 2]
    verdicts: dict[str, Verdict] = {}
    first_with_patch: dict[str, str] = {}
    # In the order of landing, so that a twin merged later changes no earlier verdict.
    for commit in reversed(judged):
        if commit.id in forced:
            verdict = _by_settings(commit, forced[commit.id], links)
        else:
            verdict = (tracker and _by_tracker(commit, links)) or _by_message(commit, links)
            if verdict.fix and (objection := _objection(commit, first_with_patch)):
                verdict = Verdict(False, objection, "diff")
        if verdict.fix and commit.patch_id:
            first_with_patch.setdefault(commit.patch_id, commit.id)
        verdicts[commit.id] = verdict
    in_order = {commit.id: verdicts[commit.id] for commit in judged}
    return in_order, links.count_unmatched() if tracker else 0


def _forced(commits: Sequence[Commit], settings: Settings) -> dict[str, bool]:
    """The commits that the settings name. One that has left the window is no error."""
    forced: dict[str, bool] = {}
    for name, prefixes, fix in (
        ("fix-commits", settings.fix_commits, True),
        ("non-fix-commits", settings.non_fix_commits, False),
    ):
        for commit in _named(commits, name, prefixes):
            if forced.setdefault(commit, fix) != fix:
                raise ConfigError(
                    f"Commit {commit[:10]} is in both fix-commits and non-fix-commits."
                    " Remove it from one."
                )
    return forced


def _named(commits: Sequence[Commit], setting: str, prefixes: tuple[str, ...]) -> list[str]:
    for prefix in prefixes:
        if not _ID_PREFIX.fullmatch(prefix):
            raise ConfigError(
                f"{prefix!r} in {setting} is not a commit id. Give at least 7 hexadecimal digits."
            )
    wanted = {prefix.lower() for prefix in prefixes}
    found: dict[str, str] = {}
    for length in {len(prefix) for prefix in wanted}:
        for commit in commits:
            prefix = commit.id[:length]
            if prefix in wanted and found.setdefault(prefix, commit.id) != commit.id:
                raise ConfigError(f"{prefix} in {setting} fits two commits. Give more digits.")
    return sorted(found.values())


def _by_settings(commit: Commit, fix: bool, links: IssueLinks) -> Verdict:
    if fix:
        return Verdict(True, "it is listed in fix-commits", "settings", links.citations(commit))
    return Verdict(False, "it is listed in non-fix-commits", "settings")


def _by_tracker(commit: Commit, links: IssueLinks) -> Verdict | None:
    finding = links.finding(commit)
    if finding is None or (finding.in_passing and commit.by_message.explicit and not finding.bug):
        return None
    issues = tuple(dict.fromkeys((finding.citation, *links.citations(commit))))
    return Verdict(finding.bug, finding.why, "tracker", issues)


def _by_message(commit: Commit, links: IssueLinks) -> Verdict:
    if not commit.by_message.fix:
        return Verdict(False, commit.by_message.why, "message")
    if _UPKEEP_BOTS.match(commit.author) or _UPKEEP_BOTS.match(commit.author.partition("+")[2]):
        return Verdict(False, "a bot made it as routine upkeep", "message")
    return Verdict(True, commit.by_message.why, "message", links.citations(commit))


def _objection(commit: Commit, first_with_patch: dict[str, str]) -> str | None:
    """Why the diff cannot be a fix, whatever is said of it."""
    if commit.discarded_by:
        return f"the merge {commit.discarded_by[:10]} took none of its changes"
    if commit.repeats:
        return f"it repeats the change in {commit.repeats[:10]}"
    if not commit.changes_code:
        return "it changes only comments or layout"
    if commit.files > MOST_FILES:
        return f"it is a sweep over {commit.files} files"
    if commit.functions > MOST_FUNCTIONS:
        return f"it is a sweep over {commit.functions} functions"
    if original := first_with_patch.get(commit.patch_id):
        return f"it repeats the fix in {original[:10]}"
    return None
