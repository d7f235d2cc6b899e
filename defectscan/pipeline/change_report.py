"""The report on one change: the modules that it touches, and how they moved."""

import numpy as np
from msgspec.structs import replace

from defectscan.features.tables import Features
from defectscan.pipeline.change import Change
from defectscan.pipeline.comparison import Comparison, compare
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.model_cache import resume
from defectscan.pipeline.report import report_without_modules
from defectscan.pipeline.risk import risk_of_change
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.scan import Scan, run_scan, score_snapshot
from defectscan.pipeline.target import Target
from defectscan.pipeline.unfixed_in_change import suspicions_of_change
from defectscan.records.change_log import UNCOMMITTED, TrackedSnapshot
from defectscan.records.history import FileChange, function_keys
from defectscan.records.report import Movement, Report
from defectscan.records.source import Source
from defectscan.repository import log


def report_on_change(target: Target, runtime: Runtime, change: Change) -> Report:
    tracker = read_tracker(target, runtime)
    resumed = resume(target, runtime, tracker) if target.staged else None
    scan = run_scan(target, runtime, tracker, resumed)
    is_uncommitted = change.base == target.commit
    diff = scan.uncommitted if is_uncommitted else compare(target, runtime, change.base, scan.code)
    before = _WithoutChange(scan, diff, _commits_of(target, change))

    sources, ids = scan.code.sources, scan.scores.snapshot.function_ids
    place_of_file = {path: index for index, path in enumerate(sources)}
    place_of_function = _places(sources)
    functions, files = [], []
    for file in diff.changes:
        if file.new_path not in sources or not target.concerns(file.path):
            continue
        touches = (*file.touches, *file.born)
        old_keys = {new: old for old, new in file.renamed}
        for touch in touches:
            index = place_of_function[file.path, touch.key]
            old_key = old_keys.get(touch.key, touch.key) if touch in file.touches else None
            movement = before.of_function(file, old_key, int(ids[index]), touch.line)
            function = scan.ranking.function(index, movement)
            if change.judges(file.path, function.start_line, function.end_line):
                functions.append(function)
        if file.lines or touches or file.old_path != file.new_path:
            line = min(file.line, sources[file.path].metrics.total_lines)
            files.append(scan.ranking.file(place_of_file[file.path], before.of_file(file, line)))

    patches = [patch for patch in target.patches_since(change.base) if change.judges(patch.path)]
    suspicions = suspicions_of_change(target, runtime, patches, scan.code, scan.scores.snapshot)

    measured = [
        patch
        for patch in patches
        if target.covers(patch.path)
        and patch.path in (sources if patch.new_path else diff.replaced)
    ]
    report = replace(
        report_without_modules(target, scan),
        change=risk_of_change(
            target, runtime, tracker, change, measured, diff.changes, before.recent_fixes
        ),
        unfixed=suspicions.listed,
        functions=tuple(sorted(functions, key=lambda function: function.rank)),
        files=tuple(sorted(files, key=lambda file: file.rank)),
    )
    if not target.settings.coverage:
        return report
    from defectscan.pipeline.coverage import add_coverage

    return add_coverage(report, target, runtime, scan.code)


def _commits_of(target: Target, change: Change) -> set[str]:
    if not (target.repository and target.commit) or change.base == target.commit:
        return {UNCOMMITTED}
    walk = log.walk(target.repository.git, target.commit, f"^{change.base}")
    return {UNCOMMITTED, *(node.id for node in walk)}


class _WithoutChange:
    """The same model's scores on the same day, had the change not been made."""

    def __init__(self, scan: Scan, diff: Comparison, commits: set[str]) -> None:
        now = scan.scores.snapshot
        changed = {file.new_path for file in diff.changes}
        kept = {path: source for path, source in now.sources.items() if path not in changed}
        self._sources = dict(sorted((kept | diff.replaced).items()))
        _, tracked = scan.dataset.lineage.track(self._sources, now.time, now.pauses)
        is_older = np.array([commit.id not in commits for commit in now.log.commits], bool)
        before = replace(tracked, log=now.log.only(is_older))
        features = Features(before, scan.dataset.today.years)
        scores = score_snapshot(scan.model.models, features, _residuals(scan, before))

        self._functions = [f for source in self._sources.values() for f in source.functions]
        self._function_scores = scores.functions.scores
        self._file_scores = dict(zip(self._sources, scores.files.scores, strict=True))
        self._function_fixes = scores.functions.table.facts.fixes_last_year
        file_fixes = scores.files.table.facts.fixes_last_year
        self._file_fixes = dict(zip(self._sources, file_fixes, strict=True))
        self._places = _places(self._sources)
        self._place_of_id = {id: index for index, id in enumerate(before.function_ids.tolist())}

    def recent_fixes(self, path: str, key: str | None) -> int:
        """In the last year, to a function or, without a key, to a file."""
        if key is None:
            return int(self._file_fixes.get(path, 0))
        return int(
            self._function_fixes[self._places[path, key]] if (path, key) in self._places else 0
        )

    def of_function(self, file: FileChange, key: str | None, id: int, line: int) -> Movement:
        """A function that is new to its file has no key, but it may have moved from another."""
        index = self._places.get((file.old_path or "", key)) if key else self._place_of_id.get(id)
        if index is None:
            return Movement("added", line)
        score = round(float(self._function_scores[index]), 6)
        return Movement("modified", line, score, self._functions[index].metrics.cyclomatic)

    def of_file(self, file: FileChange, line: int) -> Movement:
        if file.old_path not in self._sources:
            return Movement("added", line)
        score = round(float(self._file_scores[file.old_path]), 6)
        return Movement("modified", line, score, self._sources[file.old_path].metrics.cyclomatic)


def _places(sources: dict[str, Source]) -> dict[tuple[str, str], int]:
    keys = (
        (path, key)
        for path, source in sources.items()
        for key in function_keys([function.qualified_name for function in source.functions])
    )
    return {key: index for index, key in enumerate(keys)}


def _residuals(scan: Scan, before: TrackedSnapshot) -> list[float]:
    """The part of a non-linear engine's output that no feature explains is taken as unchanged."""
    if not scan.model.residuals:
        return []
    by_id = dict(zip(scan.scores.snapshot.function_ids.tolist(), scan.model.residuals, strict=True))
    return [by_id.get(id, 0.0) for id in before.function_ids.tolist()]
