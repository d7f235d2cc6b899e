"""The `unfixed` job: code that past fixes missed, or fixes of another branch that this lacks."""

from collections.abc import Mapping
from typing import NamedTuple

from defectscan.history.timeline import build_timeline
from defectscan.pipeline.history import list_commits, mine_history
from defectscan.pipeline.labels import label_commits, read_tracker
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Pending, Runtime
from defectscan.pipeline.signatures import (
    start_reading_signatures,
    start_reading_statements,
    text_reader,
)
from defectscan.pipeline.site import web_url
from defectscan.pipeline.target import Target
from defectscan.records.dates import iso_date
from defectscan.records.history import Commit, History, Timeline
from defectscan.records.labels import PastFix, Verdict
from defectscan.records.statements import SignedFix, Statement
from defectscan.records.tree import Snapshot
from defectscan.records.unfixed import UnfixedReport
from defectscan.repository import log
from defectscan.repository.checkout import Repository
from defectscan.unfixed.backports import settled
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.lacking import find_lacking
from defectscan.unfixed.missed import find_missed
from defectscan.unfixed.suspicions import gather

_JOB = "Looking for unfixed code"


class Material(NamedTuple):
    """What a search compares. The workers may still be reading the statements and the fixes."""

    code: Snapshot
    history: History
    now: int
    statements: Pending[dict[str, list[Statement]]]
    fixes: Pending[list[SignedFix]]
    warnings: tuple[str, ...]


def list_unfixed(target: Target, runtime: Runtime, fixes_from: str | None = None) -> UnfixedReport:
    repository = target.need_repository(_JOB)
    other = None if fixes_from is None else repository.resolve(fixes_from)
    code, history, now, statements, fixes, warnings = start_reading(target, runtime, other)
    if other:
        known = _settled(history, other, target, repository)
        wanted = [each for each in fixes.result() if each.fix.commit not in known]
        leads = find_lacking(wanted, statements.result())
    else:
        codebase = Codebase(statements.result().items())  # while the workers read the fixes
        leads = find_missed(fixes.result(), codebase, now)
    with text_reader(target, code) as read:
        covered = (lead for lead in leads if target.covers(lead.path))
        suspicions = gather(covered, code.sources, read, target.settings.dismiss)

    edits = () if target.from_commit else target.patches_since(target.commit)
    return UnfixedReport(
        project=target.name,
        revision=target.commit,
        web_url=web_url(target),
        uncommitted=tuple(patch.new_path for patch in edits if patch.new_path),
        fixes_from=fixes_from,
        fixes_compared=len(fixes.result()),
        unfixed=suspicions.listed,
        dismissed=suspicions.dismissed,
        fails_on_unfixed=target.chosen.fail_on_unfixed and bool(suspicions.listed),
        skipped=tuple(skip for skip in code.skipped if target.covers(skip.path)),
        warnings=(*warnings, *target.warnings()),
    )


def start_reading(target: Target, runtime: Runtime, other: str | None = None) -> Material:
    """With the scanned history's fixes, or those that only the `other` commit's has."""
    tracker = read_tracker(target, runtime)
    measuring = start_measuring(target, runtime, target.tree)
    timeline = _only_in(other, target) if other else list_commits(target, runtime)
    mined = mine_history(target, runtime, timeline, measuring)
    code = measuring.result()
    labels = label_commits(target, mined.history, tracker)

    runtime.progress("Comparing the code with past fixes")
    return Material(
        code,
        mined.history,
        timeline.now,
        start_reading_statements(target, runtime, code),
        _start_reading_fixes(target, runtime, mined.history, labels.verdicts),
        warnings=(*mined.warnings, *labels.warnings, *code.warnings),
    )


def _start_reading_fixes(
    target: Target, runtime: Runtime, history: History, verdicts: Mapping[str, Verdict]
) -> Pending[list[SignedFix]]:
    """Those that are small enough to have signatures."""
    fixes = [each for each in history.commits if each.id in verdicts and verdicts[each.id].fix]
    reading = start_reading_signatures(target, runtime, [commit.id for commit in fixes])

    def signed(commit: Commit) -> SignedFix:
        fix = PastFix(commit.id, iso_date(commit.time), commit.subject, verdicts[commit.id].issues)
        return SignedFix(fix, commit.time, reading.result()[commit.id])

    return Pending(lambda: [signed(commit) for commit in fixes if reading.result().get(commit.id)])


def _only_in(other: str, target: Target) -> Timeline:
    """The commits of the other branch that the scanned one does not have."""
    ours = [f"^{target.commit}"] if target.commit else []
    theirs = list(log.walk(target.need_repository(_JOB).git, other, *ours))
    return build_timeline(theirs, target.settings.history_years) if theirs else Timeline()


def _settled(theirs: History, other: str, target: Target, repository: Repository) -> set[str]:
    walk = log.walk(repository.git, target.commit, f"^{other}") if target.commit else ()
    ours = [node.id for node in walk]
    messages = [message for _, message in log.authors_and_messages(repository.git, ours)]
    their_messages = {commit.id: commit.message for commit in theirs.commits}
    return settled(their_messages, dict(zip(ours, messages, strict=True)))
