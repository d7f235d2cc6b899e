"""Puts scored modules in order, and makes a report's row for any of them."""

from collections import defaultdict
from collections.abc import Callable, Container
from functools import cached_property
from typing import Any

import numpy as np

from defectscan.ranking.reasons import Reasons
from defectscan.records.arrays import Flags
from defectscan.records.dates import iso_date
from defectscan.records.features import Scores, density_of
from defectscan.records.history import overload_numbers
from defectscan.records.report import Level, Movement, Order, PastFix, RankedFile, RankedFunction

_FIXES_LISTED = 3


class Standings:
    """The order of one level's modules. Ties keep the order of path and line."""

    def __init__(
        self,
        everything: Scores,
        level: Level,
        listed: Flags,
        order: Order,
        past_fixes: dict[int, PastFix],
    ) -> None:
        scored = everything.functions if level == "function" else everything.files
        self.reasons = Reasons(everything, level)
        self._facts, self._past_fixes = scored.table.facts, past_fixes
        # Rounded before sorting, so that the last bits of arithmetic cannot change the order.
        scores = scored.scores.round(6)
        densities = density_of(scored.scores, self._facts.lines, level).round(9)
        by_rank = np.argsort(-(scores if order == "score" else densities), kind="stable")
        by_rank = by_rank[listed[by_rank]]
        self.by_rank: list[int] = by_rank.tolist()
        self.scores: list[float] = scores.tolist()
        self._densities = densities.tolist()
        self._ranks = {index: rank for rank, index in enumerate(self.by_rank, 1)}

    def fields(self, index: int, all_fixes: bool) -> dict[str, Any]:
        fixes = self._fixes.get(index, ())
        return {
            "rank": self._ranks[index],
            "score": self.scores[index],
            "density": self._densities[index],
            "reasons": self.reasons.leading(index),
            "fix_count": len(fixes),
            "fixes": tuple(fixes[::-1][: None if all_fixes else _FIXES_LISTED]),
        }

    @cached_property
    def _fixes(self) -> dict[int, list[PastFix]]:
        """Oldest first."""
        found: dict[int, list[PastFix]] = defaultdict(list)
        events = self._facts.past_fixes
        for module, entry in zip(events.module.tolist(), events.entry.tolist(), strict=True):
            if entry in self._past_fixes:
                found[module].append(self._past_fixes[entry])
        return found


class Ranking:
    """Only the `covered` paths get a rank. `unlisted` commits are not shown as past fixes."""

    def __init__(
        self,
        scores: Scores,
        covered: Callable[[str], bool],
        order: Order,
        unlisted: Container[str] = (),
    ) -> None:
        past_fixes = {
            number: PastFix(entry.commit, iso_date(entry.time), entry.subject, entry.issues)
            for number, entry in enumerate(scores.entries)
            if entry.fix and entry.commit not in unlisted
        }
        self._files = list(scores.sources.items())
        self._functions = [(path, f) for path, source in self._files for f in source.functions]
        listed = np.array([covered(path) for path in scores.sources], bool)
        self.files = Standings(scores, "file", listed, order, past_fixes)
        listed = listed[scores.file_of_function]
        self.functions = Standings(scores, "function", listed, order, past_fixes)

    def function(
        self, index: int, change: Movement | None = None, *, all_fixes: bool = False
    ) -> RankedFunction:
        path, function = self._functions[index]
        return RankedFunction(
            path=path,
            name=function.name,
            qualified_name=function.qualified_name,
            start_line=function.start_line,
            end_line=function.end_line,
            overload=self._overloads[index],
            metrics=function.metrics,
            change=change,
            **self.functions.fields(index, all_fixes),
        )

    def file(
        self, index: int, change: Movement | None = None, *, all_fixes: bool = False
    ) -> RankedFile:
        path, source = self._files[index]
        fields = self.files.fields(index, all_fixes)
        return RankedFile(path=path, metrics=source.metrics, change=change, **fields)

    @cached_property
    def _overloads(self) -> list[int]:
        return [
            number
            for _, source in self._files
            for number in overload_numbers([f.qualified_name for f in source.functions])
        ]
