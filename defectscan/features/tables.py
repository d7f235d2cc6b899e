"""A snapshot's feature tables."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from defectscan.features.activity import Activity
from defectscan.features.catalogue import OF_FUNCTIONS, FeatureDefinition, Inputs, of_files
from defectscan.records.arrays import Floats
from defectscan.records.change_log import TrackedSnapshot
from defectscan.records.features import Facts, FeatureTable, HistoryDepth
from defectscan.records.source import Function

YOUNG_YEARS = 0.75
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

    def fixed_relatives(self) -> list[str]:
        """For each function, the name of a related one that is often fixed, or an empty string."""
        code = self._inputs.code
        nearest = code.mentions.nearest_fixed(self.functions.facts.fixes).tolist()
        names = [*(_short_name(function) for function in code.functions), ""]
        return [names[index] for index in nearest]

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


def _short_name(function: Function) -> str:
    """A name such as `__init__` or `operator==` means little without its class."""
    return (
        function.qualified_name if function.name.startswith(("__", "operator")) else function.name
    )
