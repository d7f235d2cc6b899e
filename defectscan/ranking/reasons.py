"""Sums a score's real contributions by idea, and words the evidence for each."""

from collections.abc import Callable
from functools import cached_property
from math import exp, floor

import numpy as np

from defectscan.records.arrays import Floats, Ints
from defectscan.records.dates import iso_date
from defectscan.records.features import Idea, Scores
from defectscan.records.report import Factor, Level

_MOST_REASONS = 3
_WORTH_SAYING = 0.1  # log-odds
_TOP_SHARE = 0.1
# Where there is no room for all, these give way to what a reader can check in the module itself.
_ABOUT_OTHER_CODE = (Idea.FILE, Idea.RELATED, Idea.USE)


def share_below(values: Floats) -> Floats:
    """For each value, the share of all that are lower."""
    return np.searchsorted(np.sort(values), values) / max(len(values), 1)


def _times(count: float) -> str:
    return {1: "once", 2: "twice"}.get(int(count)) or f"{count:,.0f} times"


def _counted(count: float, one: str, many: str) -> str:
    return f"{count:,.0f} {one if count == 1 else many}"


def _ago(years: float) -> str:
    if years < 1 / 12:
        return "in the last month"
    if years < 2:
        return f"{_counted(round(years * 12), 'month', 'months')} ago"
    return f"{years:.0f} years ago"


class Reasons:
    """For the functions, or for the files. Phrases are empty where the facts offer nothing."""

    def __init__(self, scores: Scores, level: Level) -> None:
        own = scores.functions if level == "function" else scores.files
        self._scores, self._facts = scores, own.table.facts
        self._ideas = list(dict.fromkeys(own.table.ideas))
        membership = [[idea == wanted for wanted in self._ideas] for idea in own.table.ideas]
        self._effects = own.effects @ np.array(membership, np.float32)
        self._own = own
        self._raising: dict[Idea, Callable[[int], str]] = {
            Idea.SIZE: self._size,
            Idea.FIXES: self._fixes,
            Idea.CHANGE: self._change,
            Idea.FILE: self._file,
            Idea.RELATED: self._related,
            Idea.USE: self._use,
            Idea.FUNCTIONS: self._functions,
        }

    def leading(self, index: int) -> tuple[str, ...]:
        """What raises the score most, or else what lowers it most."""
        effects = sorted(zip(self._effects[index].tolist(), self._ideas, strict=True), reverse=True)
        raising = [idea for effect, idea in effects if effect >= _WORTH_SAYING]
        said: dict[Idea, str] = {}
        for idea in sorted(raising, key=_ABOUT_OTHER_CODE.__contains__):
            if len(said) < _MOST_REASONS and (phrase := self._raising[idea](index)):
                said[idea] = phrase
        phrases = [said[idea] for idea in raising if idea in said]
        if not phrases and effects[-1][0] < -_WORTH_SAYING:
            return (self._lowering(effects[-1][1], index),)
        return tuple(phrases) or ("about average here",)

    def factors(self, index: int) -> tuple[Factor, ...]:
        factors = []
        for idea, effect in zip(self._ideas, self._effects[index].tolist(), strict=True):
            evidence = self._raising[idea](index) if effect > 0 else self._lowering(idea, index)
            factors.append(Factor(idea.value, round(exp(effect), 3), evidence))
        return tuple(sorted(factors, key=lambda factor: -factor.odds))

    def _lowering(self, idea: Idea, index: int) -> str:
        match idea:
            case Idea.SIZE:
                lines = _counted(self._facts.code_lines[index], "line", "lines")
                return f"{lines} of code, complexity {self._facts.cyclomatic[index]:.0f}"
            case Idea.FIXES:
                return self._fixes(index) or "no fixes on record"
            case Idea.CHANGE:
                return self._change(index) or "no changes on record"
            case Idea.FILE:
                return "in a low-risk file"
            case Idea.RELATED:
                return "related code is quiet"
            case Idea.USE:
                return self._use(index) or "little used by other code"
            case Idea.FUNCTIONS:
                return "few risky functions"

    def _size(self, index: int) -> str:
        complexity, length = self._complexity_share[index], self._length_share[index]
        if complexity >= length - 0.02 and complexity >= 0.5:
            number = self._facts.cyclomatic[index]
            return f"complexity {number:,.0f}, higher than {floor(complexity * 100)}% here"
        lines = self._facts.code_lines[index]
        return f"{lines:,.0f} lines, more than {floor(length * 100)}% here" if length >= 0.5 else ""

    def _fixes(self, index: int) -> str:
        if recent := self._facts.fixes_last_year[index]:
            return f"fixed {_times(recent)} in the last year"
        if count := self._facts.fixes[index]:
            month = iso_date(self._scores.entries[self._last_fix[index]].time)[:7]
            return f"fixed {_times(count)}, {'last ' if count > 1 else ''}in {month}"
        return ""

    def _change(self, index: int) -> str:
        facts = self._facts
        recent, people = facts.changes_last_year[index], facts.authors_last_year[index]
        if facts.age[index] < 1:
            since = f", changed {_times(recent)} since" if recent else ""
            return f"added {_ago(facts.age[index])}{since}"
        if recent:
            by = f" by {people:.0f} people" if people > 1 else ""
            return f"changed {_times(recent)}{by} in the last year"
        if count := facts.changes[index]:
            return f"changed {_times(count)} in earlier years"
        return f"added {_ago(facts.age[index])}" if facts.age[index] < np.inf else ""

    def _file(self, index: int) -> str:
        files, file = self._scores.files.table.facts, self._scores.file_of_function[index]
        fixes = files.fixes_last_year[file]
        if fixes > self._facts.fixes_last_year[index]:
            return f"its file had {_counted(fixes, 'fix', 'fixes')} in the last year"
        if changes := files.changes_last_year[file]:
            return f"its file changed {_times(changes)} in the last year"
        return ""

    def _related(self, index: int) -> str:
        whole = self._effects[index, self._ideas.index(Idea.RELATED)]
        if self._related_fixes[index] < whole / 2:
            return "related code has been changing"
        example = self._scores.fixed_relatives[index]
        return (
            f"related to often-fixed code such as {example}"
            if example
            else "related code has had fixes"
        )

    def _use(self, index: int) -> str:
        users = round(self._facts.users[index])
        return f"used by about {users:,} functions" if users > 1 else ""

    def _functions(self, index: int) -> str:
        if top := self._top_functions[index]:
            return f"{_counted(top, 'function', 'functions')} in the riskiest {_TOP_SHARE:.0%}"
        return f"the risks of its {_counted(self._function_count[index], 'function', 'functions')}"

    @cached_property
    def _complexity_share(self) -> Floats:
        return share_below(self._facts.cyclomatic)

    @cached_property
    def _length_share(self) -> Floats:
        return share_below(self._facts.code_lines)

    @cached_property
    def _last_fix(self) -> dict[int, int]:
        fixes = self._facts.past_fixes
        return dict(zip(fixes.module.tolist(), fixes.entry.tolist(), strict=True))

    @cached_property
    def _related_fixes(self) -> Floats:
        table = self._own.table
        named = zip(table.names, table.ideas, strict=True)
        chosen = [idea == Idea.RELATED and "fix" in name for name, idea in named]
        return np.asarray(self._own.effects[:, chosen].sum(axis=1))

    @cached_property
    def _function_count(self) -> Ints:
        return np.bincount(self._scores.file_of_function, minlength=len(self._effects))

    @cached_property
    def _top_functions(self) -> Ints:
        top = share_below(self._scores.functions.scores) >= 1 - _TOP_SHARE
        return np.bincount(self._scores.file_of_function[top], minlength=len(self._effects))
