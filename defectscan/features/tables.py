"""A snapshot's feature tables."""

import re
from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from defectscan.features.activity import Activity
from defectscan.features.catalogue import OF_FUNCTIONS, FeatureDefinition, Inputs, of_files
from defectscan.records.arrays import Floats
from defectscan.records.change_log import TrackedSnapshot
from defectscan.records.features import Facts, FeatureTable, FixedNeighbours, HistoryDepth

YOUNG_YEARS = 0.75
_SEVERAL_WORDS = re.compile(r"[^_]_[^_]|[a-z][A-Z]")
_FEWEST_COMMITS = 2  # one commit is only the code itself


class Features:
    """A snapshot's functions and files as tables, using `years` of history at most."""

    def __init__(self, snapshot: TrackedSnapshot, years: float) -> None:
        self.snapshot = snapshot
        self._inputs = Inputs(snapshot, years)
        self.file_of_function = self._inputs.code.file
        commits = self._inputs.commits
        self.years, self.span, self.commits = years, commits.span, commits.count
        self.fixes = int((commits.fix & commits.recent).sum())
        self.depth: HistoryDepth = "young" if commits.span < YOUNG_YEARS else "full"
        if commits.count < _FEWEST_COMMITS:
            self.depth = "code"

    @cached_property
    def functions(self) -> FeatureTable:
        code, activity = self._inputs.code, self._inputs.function
        return self._table(OF_FUNCTIONS, activity, code.metric, code.mentions.users)

    def fixed_neighbours(self) -> FixedNeighbours:
        code = self._inputs.code
        # A name of one word, such as `size`, is as likely to be a variable's or a library's.
        is_distinctive = [bool(_SEVERAL_WORDS.search(function.name)) for function in code.functions]
        used, user = code.mentions.fixed_neighbours(
            self.functions.facts.fixes, np.array(is_distinctive, bool)
        )
        return FixedNeighbours(used, user)

    def files(self, function_scores: Floats) -> FeatureTable:
        code, activity = self._inputs.code, self._inputs.file
        catalogue = of_files(function_scores)
        return self._table(catalogue, activity, code.metric_of_files, np.zeros(activity.count))

    def _table(
        self,
        catalogue: Sequence[FeatureDefinition],
        activity: Activity,
        metric: Callable[[str], Floats],
        users: Floats,
    ) -> FeatureTable:
        chosen = [d for d in catalogue if self.depth != "code" or not d.feature.from_history]
        values = np.column_stack([definition.compute(self._inputs) for definition in chosen])
        centred = values - values.sum(axis=0) / max(len(values), 1)
        last_year = activity.calendar_age < 1
        return FeatureTable(
            depth=self.depth,
            features=tuple(definition.feature for definition in chosen),
            values=centred.astype(np.float32),
            fix_share=activity.fix_share(),
            facts=Facts(
                lines=metric("total_lines"),
                code_lines=metric("code_lines"),
                cyclomatic=metric("cyclomatic"),
                fixes=activity.total(activity.fix),
                fixes_last_year=activity.total(activity.fix & last_year),
                changes=activity.total(activity.change),
                changes_last_year=activity.total(activity.change & last_year),
                authors_last_year=activity.authors(activity.change & last_year),
                age=activity.years_old(activity.calendar_age),
                users=users,
                past_fixes=activity.events.where(activity.fix),
            ),
        )
