"""Every feature, defined once. docs/ranking.md says in words what each one is."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectscan.features.activity import Activity, Commits
from defectscan.features.code import Code, sums
from defectscan.features.heat import Heat
from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.change_log import TrackedSnapshot
from defectscan.records.features import Feature, expected_fixes
from defectscan.records.features import FeatureGroup as Group

_A_SWEEP = 25  # functions in one commit
_A_FEW_FILES = 3


class Inputs:
    """All that features are made from, each part worked out once."""

    def __init__(self, snapshot: TrackedSnapshot, years: float) -> None:
        self.code = Code(snapshot.sources)
        self.commits = Commits(snapshot, years)
        self.function = Activity(self.commits, snapshot.log.functions, snapshot.function_ids)
        self.file = Activity(self.commits, snapshot.log.files, snapshot.file_ids)

    @cached_property
    def fixes(self) -> Heat:
        return Heat(self.code, self.function.decayed(3, self.function.focus * self.function.fix))

    @cached_property
    def changes(self) -> Heat:
        events = self.function
        return Heat(self.code, events.decayed(1.5, events.focus * events.other_change))

    @cached_property
    def new_work(self) -> Heat:
        return Heat(self.code, self.function.decayed(0.3, self.function.focus))


Compute = Callable[[Inputs], Floats]


class FeatureDefinition(NamedTuple):
    feature: Feature
    compute: Compute


def _history(name: str, group: Group, compute: Compute) -> FeatureDefinition:
    return FeatureDefinition(Feature(name, group), compute)


def _others_fixes(name: str, group: Group, compute: Compute) -> FeatureDefinition:
    return FeatureDefinition(Feature(name, group, of_others_fixes=True), compute)


def _code(name: str, group: Group, compute: Compute) -> FeatureDefinition:
    return FeatureDefinition(Feature(name, group, from_history=False), compute)


def _metric(name: str) -> FeatureDefinition:
    return _code(name, Group.SIZE, lambda of: log1p(of.code.metric(name)))


def _size(name: str) -> FeatureDefinition:
    return _code(name, Group.SIZE, lambda of: log1p(of.code.metric(name) * of.code.logic_share))


def _construct(name: str) -> FeatureDefinition:
    return _code(name, Group.SIZE, lambda of: log1p(of.code.construct(name)))


def _of_its_file(of_file: FeatureDefinition) -> FeatureDefinition:
    feature = of_file.feature._replace(group=Group.FILE)
    return FeatureDefinition(feature, lambda of: of_file.compute(of)[of.code.file])


def log1p(values: Floats | Ints) -> Floats:
    return np.asarray(np.log1p(values))


def _log_years(years: Floats) -> Floats:
    return np.asarray(np.log(years + 0.05))


def _against_mean(values: Floats) -> Floats:
    """On a scale that a busy repository shares with a quiet one."""
    return log1p(values / (values.sum() / max(len(values), 1) + 1e-3))


def _busy_months(events: Activity, chosen: Flags) -> Floats:
    return log1p(events.busy_months(chosen & (events.breadth < _A_SWEEP), half_life=2))


def _age(of: Inputs) -> Floats:
    return _log_years(np.minimum(of.function.years_old(of.function.age), of.commits.years))


def _by_fixers(of: Inputs) -> Floats:
    events = of.function
    share = of.commits.author_fix_share[events.events.commit]
    return log1p(events.decayed(1, events.focus * share * ~events.fix))


def _by_present_authors(of: Inputs) -> Floats:
    presence = of.commits.author_presence[of.file.events.commit]
    return _against_mean(of.file.decayed(1, of.file.focus * presence))


_FILE_FUNCTIONS = _code("file_functions", Group.SIZE, lambda of: log1p(of.code.functions_in_file))
_FILE_LINES = _code(
    "file_lines", Group.SIZE, lambda of: log1p(of.code.metric_of_files("code_lines"))
)
_FILE_HISTORY = (
    _history("file_authors", Group.CHANGE, lambda of: log1p(of.file.authors())),
    _history("file_present_authors", Group.CHANGE, _by_present_authors),
    _history(
        "file_changes", Group.CHANGE, lambda of: _against_mean(of.file.decayed(2, of.file.focus))
    ),
    _history(
        "file_quiet_time",
        Group.CHANGE,
        lambda of: _log_years(of.file.years_since(of.file.breadth <= _A_FEW_FILES)),
    ),
)

OF_FUNCTIONS = (
    _size("total_lines"),
    _size("code_lines"),
    _metric("cyclomatic"),
    _size("distinct_operands"),
    _metric("distinct_operators"),
    _construct("calls"),
    _construct("strings"),
    _code("users", Group.USE, lambda of: log1p(of.code.mentions.users)),
    _code("namesakes", Group.USE, lambda of: np.log(of.code.mentions.namesakes)),
    _history("fix_heat", Group.FIXES, lambda of: of.fixes.own()),
    _history(
        "recent_fixes", Group.FIXES, lambda of: log1p(of.function.decayed(1, of.function.fix))
    ),
    _history("fix_months", Group.FIXES, lambda of: _busy_months(of.function, of.function.fix)),
    _history("change_heat", Group.CHANGE, lambda of: of.changes.own()),
    _history(
        "busy_months", Group.CHANGE, lambda of: _busy_months(of.function, of.function.other_change)
    ),
    _history("changes_by_fixers", Group.CHANGE, _by_fixers),
    _history("quiet_time", Group.CHANGE, lambda of: _log_years(of.function.years_since())),
    _history("age", Group.CHANGE, _age),
    *map(_of_its_file, (_FILE_FUNCTIONS, _FILE_LINES, *_FILE_HISTORY)),
    _others_fixes("file_fix_heat", Group.FILE, lambda of: of.fixes.of_others_in(of.code.file)),
    _history("file_new_work", Group.FILE, lambda of: of.new_work.of_others_in(of.code.file)),
    _others_fixes(
        "folder_fix_heat", Group.RELATED, lambda of: of.fixes.of_others_in(of.code.folder)
    ),
    _others_fixes("related_fix_heat", Group.RELATED, lambda of: of.fixes.of_hot_identifiers()),
    _history("related_change_heat", Group.RELATED, lambda of: of.changes.of_relatives),
    _history("related_new_work", Group.RELATED, lambda of: of.new_work.of_hot_identifiers()),
    _history("topic_new_work", Group.RELATED, lambda of: of.new_work.of_relatives_relatives()),
)


def of_files(function_scores: Floats) -> tuple[FeatureDefinition, ...]:
    def of_its_functions(of: Inputs) -> Floats:
        expected = sums(of.code.file, expected_fixes(function_scores), of.file.count)
        return np.asarray(np.log(expected + 0.02))

    return (
        _code("expected_fixes", Group.FUNCTIONS, of_its_functions),
        _FILE_FUNCTIONS,
        _FILE_LINES,
        _history(
            "file_fixes",
            Group.FIXES,
            lambda of: log1p(of.file.decayed(2, of.file.focus * of.file.fix)),
        ),
        *_FILE_HISTORY,
    )
