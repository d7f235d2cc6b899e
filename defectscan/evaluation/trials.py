"""Winds a repository back, scans it as it was, and looks up what was fixed afterwards."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from msgspec.structs import replace as replace_setting

from defectscan.evaluation.figures import Outcome
from defectscan.features.tables import fixes_after
from defectscan.history.lineage import Lineage
from defectscan.history.timeline import position_at
from defectscan.pipeline.assessing import Assessment, assess_afresh
from defectscan.pipeline.past import Past
from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.dates import DAY, YEAR, iso_date
from defectscan.records.features import Scored, density_of, expected_fixes
from defectscan.records.history import CommitNode, Timeline
from defectscan.records.labels import Tracker
from defectscan.snapshot import listing

OURS = "defectscan"
SIZE = "size"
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


@dataclass(frozen=True)
class Replays:
    horizon: float
    dates: list[Replay]
    warnings: tuple[str, ...]


def replay_dates(past: Past, commit: str) -> Replays:
    timeline = past.timeline(commit, MOST_DATES + 1)
    horizon, periods = _periods(timeline)
    tracker = past.tracker()
    labelled = past.labelled(timeline.commits, tracker, [start for start, _ in periods])
    lineage = Lineage()
    censuses = labelled.replay(lineage)
    ledger = lineage.ledger()
    entries_by = np.cumsum([bool(changes) for changes in labelled.history.changes])

    dates = []
    for start, end in periods:
        node, census = timeline.commits[start], censuses[start]
        if not len(census.function_numbers):
            continue
        then = _scan_at(past, node, tracker)
        function_fixes, file_fixes = fixes_after(census, ledger, int(entries_by[end]))
        covered = np.array([past.project.covers(path) for path in census.sources], bool)
        file_of_function = then.description.file_of_function
        kept = covered[file_of_function]
        rules = dict(_rules(then.functions, function_fixes, kept, horizon))
        files = dict(_rules(then.files, file_fixes, covered, horizon))
        dates.append(Replay(node, rules, list(census.sources), file_of_function[kept], files))
    return Replays(horizon, dates, (*timeline.warnings, *labelled.warnings))


def _periods(timeline: Timeline) -> tuple[float, list[tuple[int, int]]]:
    """Whole years where there are two or more; otherwise the second half of the history."""
    span = timeline.now - timeline.commits[timeline.mainline[0]].time
    horizon = min(YEAR, span / 2)
    if horizon < _SHORTEST_HORIZON:
        return horizon, []
    count = min(MOST_DATES, max(1, int(span / horizon - 0.5)))
    marks = [position_at(timeline, timeline.now - back * horizon) for back in range(count, -1, -1)]
    pairs = pairwise(mark for mark in marks if mark is not None)
    return horizon, [(start, end) for start, end in pairs if start < end]


def _scan_at(past: Past, node: CommitNode, tracker: Tracker | None) -> Assessment:
    """The very scan that `--rev` runs. It reads no commit after `node`."""
    show = past.project.progress
    project = replace(
        past.project,
        commit=node.id,
        from_commit=True,
        # People's judgements were made with hindsight.
        settings=replace_setting(past.project.settings, labels=None),
        progress=lambda status: show(f"{iso_date(node.time)}: {status}"),
    )
    tree = listing.commit_tree(past.repository, node.id)
    return assess_afresh(Past(project, past.repository, tree, past.scope), node.id, tracker)


def _rules(
    scored: Scored, fixes: Floats, kept: Flags, horizon: float
) -> Iterator[tuple[str, Outcome]]:
    facts = scored.table.facts
    lines = np.maximum(facts.lines, 1)

    def outcome(scores: Floats, priority: Floats | None = None) -> Outcome:
        order = scores if priority is None else priority
        return Outcome(scores[kept], order[kept], lines[kept], fixes[kept])

    within_horizon = -np.expm1(-expected_fixes(scored.scores) * horizon / YEAR)
    yield OURS, outcome(within_horizon, density_of(scored.scores, facts.lines))
    yield SIZE, outcome(lines)
    yield "complexity", outcome(facts.cyclomatic)
    yield "churn x complexity", outcome((facts.changes + 1) * facts.cyclomatic)
    yield "past fixes", outcome(facts.fixes, facts.fixes / lines)
