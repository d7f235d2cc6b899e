"""Labels commits as fixes or not, and lists them for `defectscan labels`."""

from collections import Counter
from pathlib import Path
from typing import NamedTuple

from defectscan.labels.kinds import Kinds
from defectscan.labels.links import IssueLinks
from defectscan.labels.verdicts import judge
from defectscan.pipeline.history import list_commits, mine_history
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.dates import iso_date
from defectscan.records.history import History
from defectscan.records.labels import Tracker, TrackerUse, Verdict
from defectscan.records.report import LabelledCommit, LabelsReport, LabelSummary
from defectscan.reports.tracker_wording import tracker_note
from defectscan.trackers import load_tracker

_FEWEST_COMMITS_TO_WARN = 10


class Labels(NamedTuple):
    verdicts: dict[str, Verdict]  # by commit id
    unmatched_references: int
    warnings: tuple[str, ...]

    @property
    def fixes(self) -> frozenset[str]:
        return frozenset(commit for commit, verdict in self.verdicts.items() if verdict.fix)

    tracker_use: TrackerUse | None


def read_tracker(target: Target, runtime: Runtime) -> Tracker | None:
    settings = target.settings
    if not settings.tracker and not settings.issues:
        return None
    return load_tracker(
        settings.tracker,
        [Path(name) for name in settings.issues],
        remote=target.need_repository("Using a tracker").remote(),
        named_by_user=target.chosen.tracker is not None,
        cache=runtime.cache,
        progress=runtime.progress,
    )


def label_commits(target: Target, history: History, tracker: Tracker | None) -> Labels:
    verdicts, unmatched = judge(history.commits[::-1], tracker, target.settings)
    warnings = tracker.warnings if tracker else ()
    use = None
    if tracker and tracker.issues:
        use = IssueLinks(history.commits[::-1], tracker, Kinds(target.settings)).use(verdicts)
    # The commit hook sees only the newest commits, and its user cannot mend old messages.
    if not target.staged:
        warnings += _uninformative_messages(history, verdicts)
        if use and use.is_poor:
            warnings += (tracker_note(use),)
    return Labels(verdicts, unmatched, warnings, use)


def _uninformative_messages(history: History, verdicts: dict[str, Verdict]) -> tuple[str, ...]:
    count = sum(
        not commit.by_message.informative and verdicts[commit.id].source == "message"
        for commit in history.commits
        if commit.id in verdicts
    )
    if len(verdicts) < _FEWEST_COMMITS_TO_WARN or count <= len(verdicts) / 2:
        return ()
    return (
        f"{count:,} of {len(verdicts):,} commit messages do not tell what was done, or are in a"
        " language that is not read, so most fixes are probably missed. Name fixes with --tracker,"
        " --issues or the fix-commits setting.",
    )


def list_labels(target: Target, runtime: Runtime) -> LabelsReport:
    # Every scan loads this module, and none traces fixes.
    from statistics import median

    from defectscan.pipeline.causes import find_causes

    target.need_repository("Listing fix commits")
    tracker = read_tracker(target, runtime)
    today = start_measuring(target, runtime, target.tree)
    mined = mine_history(target, runtime, list_commits(target, runtime), today)
    labels = label_commits(target, mined.history, tracker)
    causes = find_causes(target, runtime, mined, labels.fixes)

    rows, overruled = [], 0
    for commit, changes in zip(mined.history.commits, mined.history.changes, strict=True):
        verdict = labels.verdicts.get(commit.id)
        if verdict and (not target.named or any(target.covers(change.path) for change in changes)):
            row = LabelledCommit(
                commit=commit.id,
                date=iso_date(commit.time),
                subject=commit.subject,
                fix=verdict.fix,
                why=verdict.why,
                source=verdict.source,
                issues=verdict.issues,
                introduced_by=tuple(cause.commit for cause in causes.get(commit.id, ())),
                causes=causes.get(commit.id, ()),
            )
            rows.append(row)
            overruled += commit.by_message.fix and not verdict.fix and verdict.source == "tracker"
    fixes = Counter(row.source for row in rows if row.fix)
    lifetimes = [row.lived_days for row in rows if row.lived_days is not None]
    return LabelsReport(
        revision=target.commit,
        summary=LabelSummary(
            commits=len(rows),
            fixes=fixes.total(),
            fixes_by_tracker=fixes["tracker"],
            fixes_by_message=fixes["message"],
            overruled_by_tracker=overruled,
            unmatched_references=labels.unmatched_references,
            fixes_traced=len(lifetimes),
            median_lived_days=median(lifetimes) if lifetimes else None,
            tracker=labels.tracker_use,
        ),
        commits=tuple(reversed(rows)),
        warnings=(*mined.warnings, *labels.warnings),
    )
