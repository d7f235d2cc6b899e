"""Winds a repository back, scans it as it was, and looks up what was fixed afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from msgspec import structs

from defectscan.evaluation.folders import FolderFixes, by_folder
from defectscan.evaluation.outcome import Outcome
from defectscan.history.timeline import positions_at
from defectscan.pipeline.dataset import labelled_snapshots
from defectscan.pipeline.history import list_commits
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.scan import run_scan
from defectscan.pipeline.target import Target
from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.dates import DAY, YEAR, iso_date
from defectscan.records.features import ScoredTable, Scores, density_of, expected_fixes
from defectscan.records.history import CommitNode, Timeline
from defectscan.records.labels import Tracker

OURS = "defectscan"
SIZE = "size"
LAST_YEAR = "as many as last year"
MOST_DATES = 3
_SHORTEST_HORIZON = 30 * DAY


@dataclass(frozen=True)
class Replay:
    """One date. Scores are the chance of a fix within the horizon, which may be under a year."""

    commit: CommitNode
    rules: dict[str, Outcome]
    paths: list[str]
    file_of_function: Ints
    files: dict[str, Outcome]
    folders: FolderFixes


@dataclass(frozen=True)
class Replays:
    horizon: float
    dates: list[Replay]
    warnings: tuple[str, ...]


def replay_dates(target: Target, runtime: Runtime) -> Replays:
    tracker = read_tracker(target, runtime)
    timeline = list_commits(target, runtime, MOST_DATES + 1)
    horizon = min(YEAR, timeline.span / 2)
    positions = _positions(timeline, horizon)
    periods, warnings = labelled_snapshots(target, runtime, timeline, positions, tracker)
    commit_at = {timeline.commits[at].time: timeline.commits[at] for at in positions}

    dates = []
    for period in periods:
        commit, paths = commit_at[period.snapshot.time], list(period.snapshot.sources)
        then = _scores_at(target, runtime, commit, tracker)
        covered = np.array([target.covers(path) for path in paths], bool)
        kept = covered[then.file_of_function]
        rules = dict(_rules(then.functions, period.function_fixes, kept, horizon))
        files = dict(_rules(then.files, period.file_fixes, covered, horizon))
        file_of_function = then.file_of_function[kept]
        forecasts = {
            OURS: expected_fixes(rules[OURS].scores),
            # With a horizon under a year, no more history than that lies before the date.
            LAST_YEAR: then.functions.table.facts.fixes_last_year[kept],
        }
        folders = by_folder([paths[at] for at in file_of_function], forecasts, rules[OURS].fixes)
        dates.append(Replay(commit, rules, paths, file_of_function, files, folders))
    return Replays(horizon, dates, warnings)


def _positions(timeline: Timeline, horizon: float) -> list[int]:
    """Whole years where there are two or more; otherwise the second half of the history."""
    if horizon < _SHORTEST_HORIZON:
        return []
    count = min(MOST_DATES, max(1, int(timeline.span / horizon - 0.5)))
    return positions_at(timeline, (back * horizon for back in range(count + 1)))


def _scores_at(
    target: Target, runtime: Runtime, commit: CommitNode, tracker: Tracker | None
) -> Scores:
    """The very scan that `--rev` runs. It reads no later commit."""
    # People's judgements were made with hindsight.
    then = replace(target.at(commit.id), settings=structs.replace(target.settings, labels=None))
    date = iso_date(commit.time)
    dated = replace(runtime, progress=lambda status: runtime.progress(f"{date}: {status}"))
    return run_scan(then, dated, tracker).scores


def _rules(
    scored: ScoredTable, fixes: Floats, kept: Flags, horizon: float
) -> Iterator[tuple[str, Outcome]]:
    facts = scored.table.facts
    lines = np.maximum(facts.lines, 1)

    def outcome(scores: Floats, priority: Floats | None = None) -> Outcome:
        order = scores if priority is None else priority
        return Outcome(scores[kept], order[kept], lines[kept], fixes[kept])

    within_horizon = -np.expm1(-expected_fixes(scored.scores) * horizon / YEAR)
    yield OURS, outcome(within_horizon, density_of(scored.scores, facts.lines))
    yield SIZE, outcome(lines)
    yield "smallest first", outcome(-lines)
    yield "complexity", outcome(facts.cyclomatic)
    yield "churn x complexity", outcome((facts.changes + 1) * facts.cyclomatic)
    yield "past fixes", outcome(facts.fixes, facts.fixes / lines)
