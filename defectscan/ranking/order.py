"""Puts scored modules in order, and makes a report's row for any of them."""

from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property

import numpy as np

from defectscan.ranking.evidence import EvidenceTable, FileEvidence, FunctionEvidence
from defectscan.records.features import Evidence, Scores, density_of
from defectscan.records.history import overload_numbers
from defectscan.records.labels import PastFix
from defectscan.records.report import Level, Movement, Order, RankedFile, RankedFunction


class LevelOrder:
    """The order of one level's modules. Ties keep the order of path and line."""

    def __init__(
        self,
        scores: Scores,
        level: Level,
        order: Order,
        covered: Callable[[str], bool],
    ) -> None:
        listed = np.array([covered(path) for path in scores.snapshot.sources], bool)
        self._evidence: EvidenceTable
        if level == "file":
            scored, self._evidence = scores.files, FileEvidence(scores)
        else:
            scored, self._evidence = scores.functions, FunctionEvidence(scores)
            listed = listed[scores.file_of_function]
        self._fix_events, commits = scored.table.facts.past_fixes, scores.snapshot.log.commits
        self._past_fix = cache(lambda place: commits[place].as_past_fix())
        # Rounded before sorting, so that the last bits of arithmetic cannot change the order.
        rounded = scored.scores.round(6)
        densities = density_of(scored.scores, scored.table.facts.lines, level).round(9)
        by_rank = np.argsort(-(densities if order == "density" else rounded), kind="stable")
        self.by_rank: list[int] = by_rank[listed[by_rank]].tolist()
        self.ranks = {index: rank for rank, index in enumerate(self.by_rank, 1)}
        self.scores: list[float] = rounded.tolist()
        self.densities: list[float] = densities.tolist()
        self.fixes_last_year: list[int] = scored.table.facts.fixes_last_year.astype(int).tolist()

    def fixes(self, index: int) -> tuple[PastFix, ...]:
        """Newest first."""
        return tuple(map(self._past_fix, reversed(self._fixing_commits.get(index, ()))))

    def evidence(self, index: int) -> Evidence:
        commits = self._fixing_commits.get(index)
        last_fix = self._past_fix(commits[-1]).date if commits else ""
        return self._evidence.row(index, last_fix=last_fix)

    @cached_property
    def _fixing_commits(self) -> dict[int, list[int]]:
        found: dict[int, list[int]] = defaultdict(list)
        events = self._fix_events
        for module, commit in zip(events.module.tolist(), events.commit.tolist(), strict=True):
            found[module].append(commit)
        return found


class Ranking:
    """Only the `covered` paths get a rank. Rows are made on demand, since a change needs few."""

    def __init__(
        self,
        scores: Scores,
        order: Order,
        covered: Callable[[str], bool],
        word_reasons: Callable[[Evidence], tuple[str, ...]],
    ) -> None:
        self._word_reasons = word_reasons
        self._files = list(scores.snapshot.sources.items())
        self._functions = [(path, f) for path, source in self._files for f in source.functions]
        self.files = LevelOrder(scores, "file", order, covered)
        self.functions = LevelOrder(scores, "function", order, covered)

    def function(self, index: int, change: Movement | None = None) -> RankedFunction:
        path, function = self._functions[index]
        order, fixes = self.functions, self.functions.fixes(index)
        return RankedFunction(
            path=path,
            name=function.name,
            qualified_name=function.qualified_name,
            start_line=function.start_line,
            end_line=function.end_line,
            signature=function.signature,
            overload=self._overloads[index],
            metrics=function.metrics,
            rank=order.ranks[index],
            score=order.scores[index],
            density=order.densities[index],
            reasons=self._word_reasons(order.evidence(index)),
            fix_count=len(fixes),
            fixes=fixes,
            fixes_last_year=order.fixes_last_year[index],
            change=change,
        )

    def file(self, index: int, change: Movement | None = None) -> RankedFile:
        path, source = self._files[index]
        order, fixes = self.files, self.files.fixes(index)
        return RankedFile(
            path=path,
            metrics=source.metrics,
            rank=order.ranks[index],
            score=order.scores[index],
            density=order.densities[index],
            reasons=self._word_reasons(order.evidence(index)),
            fix_count=len(fixes),
            fixes=fixes,
            fixes_last_year=order.fixes_last_year[index],
            change=change,
        )

    @cached_property
    def _overloads(self) -> list[int]:
        return [
            number
            for _, source in self._files
            for number in overload_numbers([f.qualified_name for f in source.functions])
        ]
