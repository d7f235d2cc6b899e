"""Reads the main line's past changes, and which of them introduced bugs."""

from dataclasses import dataclass

from defectscan.changes.dataset import ChangeData, build_change_data
from defectscan.history.timeline import build_timeline
from defectscan.models.change_scorer import TrainedChangeModel, train_change_model
from defectscan.models.prior import ChangeModel
from defectscan.pipeline.causes import start_reading_diffs, trace
from defectscan.pipeline.history import MinedHistory, list_commits, mine_history
from defectscan.pipeline.labels import Labels, label_commits
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.change_table import ChangeTable
from defectscan.records.diffs import CodeDiff
from defectscan.records.history import Timeline
from defectscan.records.labels import Tracker
from defectscan.records.tree import Tree
from defectscan.repository import log

# Older changes teach nothing more, and reading them takes most of a first run.
_MOST_YEARS = 3
_LABELLED_YEARS = 4


@dataclass(frozen=True)
class ChangeHistory:
    mined: MinedHistory
    labels: Labels
    diffs: list[list[CodeDiff]]  # by position in the timeline
    data: ChangeData
    is_whole: bool


def timeline_to(target: Target, commit: str | None) -> Timeline:
    """The history that the model of a change after that commit learns from."""
    if commit is None:
        return Timeline()
    walk = log.walk(target.need_repository("Reading history").git, commit)
    return build_timeline(walk, _years_to_learn_from(target))


def read_labelled_years(target: Target, runtime: Runtime, tracker: Tracker | None) -> ChangeHistory:
    """Enough history to fit a prior to, or to test one on."""
    timeline = list_commits(target, runtime, _LABELLED_YEARS + 1)
    return read_change_history(target, runtime, timeline, tracker)


def read_change_history(
    target: Target, runtime: Runtime, timeline: Timeline, tracker: Tracker | None
) -> ChangeHistory:
    mined = mine_history(target, runtime, timeline, start_measuring(target, runtime, Tree(())))
    reading = start_reading_diffs(target, runtime, timeline, mined.edits)
    labels = label_commits(target, mined.history, tracker)
    diffs, fixes = reading.result(), labels.fixes
    traces = trace(target, runtime, timeline, diffs, mined.history.commits, fixes)

    runtime.progress("Learning from past changes")
    ignored = target.git_files.ignored_commits
    pairs = zip(timeline.commits, diffs, strict=True)
    counted = [[] if node.id in ignored else diff.files for node, diff in pairs]
    positions = [at for at, node in enumerate(timeline.commits) if node.id in fixes]
    data = build_change_data(timeline, counted, positions, traces)
    return ChangeHistory(mined, labels, counted, data, all(diff.is_whole for diff in diffs))


def model_as_of(
    target: Target, table: ChangeTable, time: int, prior: ChangeModel
) -> TrainedChangeModel:
    return train_change_model(table.as_of(time, _years_to_learn_from(target)), prior)


def _years_to_learn_from(target: Target) -> float:
    return min(target.settings.history_years, _MOST_YEARS)
