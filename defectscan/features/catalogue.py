"""Every feature, defined once. docs/ranking.md says in words what each one is."""

from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from defectscan.features.activity import Activity, Commits
from defectscan.features.code import Code, sums
from defectscan.features.heat import Heat
from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.features import Idea, expected_fixes
from defectscan.records.ledger import Census, Ledger

_A_SWEEP = 25  # functions in one commit
_A_FEW_FILES = 3


class Evidence:
    """All that features are made from, each part worked out once."""

    def __init__(self, census: Census, ledger: Ledger, years: float) -> None:
        self.code = Code(census.sources)
        self.commits = Commits(ledger, census, years)
        self.function = Activity(self.commits, ledger.functions, census.function_numbers)
        self.file = Activity(self.commits, ledger.files, census.file_numbers)
        self.function_scores: Floats = np.zeros(self.code.count)  # for the features of files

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


Compute = Callable[[Evidence], Floats]


class Feature(NamedTuple):
    name: str
    idea: Idea
    compute: Compute
    from_history: bool = True


def _code(name: str, idea: Idea, compute: Compute) -> Feature:
    return Feature(name, idea, compute, from_history=False)


def _metric(name: str) -> Feature:
    return _code(name, Idea.SIZE, lambda e: log1p(e.code.metric(name)))


def _size(name: str) -> Feature:
    return _code(name, Idea.SIZE, lambda e: log1p(e.code.metric(name) * e.code.logic_share))


def _construct(name: str) -> Feature:
    return _code(name, Idea.SIZE, lambda e: log1p(e.code.construct(name)))


def _of_its_file(feature: Feature) -> Feature:
    def compute(evidence: Evidence) -> Floats:
        return feature.compute(evidence)[evidence.code.file]

    return Feature(feature.name, Idea.FILE, compute, feature.from_history)


def log1p(values: Floats | Ints) -> Floats:
    return np.asarray(np.log1p(values))


def _log_years(years: Floats) -> Floats:
    return np.asarray(np.log(years + 0.05))


def _against_mean(values: Floats) -> Floats:
    """On a scale that a busy repository shares with a quiet one."""
    return log1p(values / (values.sum() / max(len(values), 1) + 1e-3))


def _busy_months(events: Activity, chosen: Flags) -> Floats:
    return log1p(events.busy_months(chosen & (events.breadth < _A_SWEEP), half_life=2))


def _age(e: Evidence) -> Floats:
    return _log_years(np.minimum(e.function.years_old(), e.commits.years))


def _by_fixers(e: Evidence) -> Floats:
    events = e.function
    share = e.commits.author_fix_share[events.events.entry]
    return log1p(events.decayed(1, events.focus * share * ~events.fix))


def _by_present_authors(e: Evidence) -> Floats:
    presence = e.commits.author_presence[e.file.events.entry]
    return _against_mean(e.file.decayed(1, e.file.focus * presence))


def _expected_fixes(e: Evidence) -> Floats:
    expected = sums(e.code.file, expected_fixes(e.function_scores), e.file.count)
    return np.asarray(np.log(expected + 0.02))


_FILE_FUNCTIONS = _code("file_functions", Idea.SIZE, lambda e: log1p(e.code.functions_in_file))
_FILE_LINES = _code("file_lines", Idea.SIZE, lambda e: log1p(e.code.metric_of_files("code_lines")))
_FILE_HISTORY = (
    Feature("file_authors", Idea.CHANGE, lambda e: log1p(e.file.authors())),
    Feature("file_present_authors", Idea.CHANGE, _by_present_authors),
    Feature("file_changes", Idea.CHANGE, lambda e: _against_mean(e.file.decayed(2, e.file.focus))),
    Feature(
        "file_quiet_time",
        Idea.CHANGE,
        lambda e: _log_years(e.file.years_since(e.file.breadth <= _A_FEW_FILES)),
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
    _code("users", Idea.USE, lambda e: log1p(e.code.mentions.users)),
    _code("namesakes", Idea.USE, lambda e: np.log(e.code.mentions.namesakes)),
    Feature("fix_heat", Idea.FIXES, lambda e: e.fixes.own()),
    Feature("recent_fixes", Idea.FIXES, lambda e: log1p(e.function.decayed(1, e.function.fix))),
    Feature("fix_months", Idea.FIXES, lambda e: _busy_months(e.function, e.function.fix)),
    Feature("change_heat", Idea.CHANGE, lambda e: e.changes.own()),
    Feature(
        "busy_months", Idea.CHANGE, lambda e: _busy_months(e.function, e.function.other_change)
    ),
    Feature("changes_by_fixers", Idea.CHANGE, _by_fixers),
    Feature("quiet_time", Idea.CHANGE, lambda e: _log_years(e.function.years_since())),
    Feature("age", Idea.CHANGE, _age),
    *map(_of_its_file, (_FILE_FUNCTIONS, _FILE_LINES, *_FILE_HISTORY)),
    Feature("file_fix_heat", Idea.FILE, lambda e: e.fixes.of_others_in(e.code.file)),
    Feature("file_new_work", Idea.FILE, lambda e: e.new_work.of_others_in(e.code.file)),
    Feature("folder_fix_heat", Idea.RELATED, lambda e: e.fixes.of_others_in(e.code.folder)),
    Feature("related_fix_heat", Idea.RELATED, lambda e: e.fixes.of_hot_identifiers()),
    Feature("related_change_heat", Idea.RELATED, lambda e: e.changes.of_relatives),
    Feature("related_new_work", Idea.RELATED, lambda e: e.new_work.of_hot_identifiers()),
    Feature("topic_new_work", Idea.RELATED, lambda e: e.new_work.of_relatives_relatives()),
)

OF_FILES = (
    _code("expected_fixes", Idea.FUNCTIONS, _expected_fixes),
    _FILE_FUNCTIONS,
    _FILE_LINES,
    Feature(
        "file_fixes", Idea.FIXES, lambda e: log1p(e.file.decayed(2, e.file.focus * e.file.fix))
    ),
    *_FILE_HISTORY,
)
