"""The `unfixed` job: code that past fixes missed, or fixes of another branch that this lacks."""

from collections.abc import Mapping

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
from defectscan.records.statements import SignedFix
from defectscan.records.unfixed import UnfixedReport
from defectscan.repository import log
from defectscan.repository.checkout import Repository
from defectscan.unfixed.backports import settled
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.lacking import find_lacking
from defectscan.unfixed.missed import find_missed
from defectscan.unfixed.suspicions import gather


def list_unfixed(target: Target, runtime: Runtime, fixes_from: str | None = None) -> UnfixedReport:
    repository = target.need_repository("Looking for unfixed code")
    other = None if fixes_from is None else repository.resolve(fixes_from)
    tracker = read_tracker(target, runtime)
    measuring = start_measuring(target, runtime, target.tree)
    timeline = _only_in(other, target, repository) if other else list_commits(target, runtime)
    mined = mine_history(target, runtime, timeline, measuring)
    code = measuring.result()
    labels = label_commits(target, mined.history, tracker)

    runtime.progress("Comparing the code with past fixes")
    reading_code = start_reading_statements(target, runtime, code)
    reading_fixes = _start_reading_fixes(target, runtime, mined.history, labels.verdicts)
    if other:
        known = _settled(mined.history, other, target, repository)
        wanted = [each for each in reading_fixes.result() if each.fix.commit not in known]
        leads = find_lacking(wanted, reading_code.result())
    else:
        codebase = Codebase(reading_code.result().items())  # while the workers read the fixes
        leads = find_missed(reading_fixes.result(), codebase, timeline.now)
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
        fixes_compared=len(reading_fixes.result()),
        unfixed=suspicions.listed,
        dismissed=suspicions.dismissed,
        fails_on_unfixed=target.chosen.fail_on_unfixed and bool(suspicions.listed),
        skipped=tuple(skip for skip in code.skipped if target.covers(skip.path)),
        warnings=(*mined.warnings, *labels.warnings, *code.warnings, *target.warnings()),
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


def _only_in(other: str, target: Target, repository: Repository) -> Timeline:
    """The commits of the other branch that the scanned one does not have."""
    ours = [f"^{target.commit}"] if target.commit else []
    theirs = list(log.walk(repository.git, other, *ours))
    return build_timeline(theirs, target.settings.history_years) if theirs else Timeline()


def _settled(theirs: History, other: str, target: Target, repository: Repository) -> set[str]:
    walk = log.walk(repository.git, target.commit, f"^{other}") if target.commit else ()
    ours = [node.id for node in walk]
    messages = [message for _, message in log.authors_and_messages(repository.git, ours)]
    their_messages = {commit.id: commit.message for commit in theirs.commits}
    return settled(their_messages, dict(zip(ours, messages, strict=True)))
