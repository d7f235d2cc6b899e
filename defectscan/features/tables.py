"""Feature tables for a census, and the outcomes that followed it."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from defectscan.features.activity import Activity
from defectscan.features.catalogue import OF_FILES, OF_FUNCTIONS, Evidence, Feature
from defectscan.features.code import column, sums
from defectscan.records.arrays import Floats
from defectscan.records.features import Basis, Facts, Table
from defectscan.records.ledger import Census, Ledger
from defectscan.records.source import Function

YOUNG_YEARS = 0.75
_FEWEST_COMMITS = 2  # one commit is only the code itself


class Description:
    """A census's functions and files as tables, using `years` of history at most."""

    def __init__(self, census: Census, ledger: Ledger, years: float) -> None:
        self._evidence = Evidence(census, ledger, years)
        self.file_of_function = self._evidence.code.file
        commits = self._evidence.commits
        self.years, self.span, self.commits = years, commits.span, commits.count
        self.basis: Basis = "young" if commits.span < YOUNG_YEARS else "full"
        if commits.count < _FEWEST_COMMITS:
            self.basis = "code"

    @cached_property
    def functions(self) -> Table:
        code, activity = self._evidence.code, self._evidence.function
        return self._table(OF_FUNCTIONS, activity, code.metric, code.mentions.users)

    def fixed_relatives(self) -> list[str]:
        """For each function, the name of a related one that is often fixed, or an empty string."""
        code = self._evidence.code
        nearest = code.mentions.nearest_fixed(self.functions.facts.fixes).tolist()
        names = [*(_short_name(function) for function in code.functions), ""]
        return [names[index] for index in nearest]

    def files(self, function_scores: Floats) -> Table:
        self._evidence.function_scores = function_scores
        code, activity = self._evidence.code, self._evidence.file
        return self._table(OF_FILES, activity, code.metric_of_files, np.zeros(activity.count))

    def _table(
        self,
        catalogue: Sequence[Feature],
        activity: Activity,
        metric: Callable[[str], Floats],
        users: Floats,
    ) -> Table:
        features = [f for f in catalogue if self.basis != "code" or not f.from_history]
        values = np.column_stack([feature.compute(self._evidence) for feature in features])
        centred = values - values.sum(axis=0) / max(len(values), 1)
        last_year = activity.age < 1
        return Table(
            basis=self.basis,
            names=tuple(feature.name for feature in features),
            ideas=tuple(feature.idea for feature in features),
            from_history=tuple(feature.from_history for feature in features),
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
                age=activity.years_old(),
                users=users,
                past_fixes=activity.events.where(activity.fix),
            ),
        )


def _short_name(function: Function) -> str:
    """A name such as `__init__` or `operator==` means little without its class."""
    return (
        function.qualified_name if function.name.startswith(("__", "operator")) else function.name
    )


def fixes_after(census: Census, ledger: Ledger, until: int) -> tuple[Floats, Floats]:
    """How often each function, and each file, was fixed after a census and before entry `until`."""
    counted = column(ledger.entries, "fix") > 0
    counted[: census.known] = counted[until:] = False
    later = ledger.only(counted)
    functions, files = (
        sums(events.where(~events.born).of(numbers).module, None, len(numbers))
        for events, numbers in (
            (later.functions, census.function_numbers),
            (later.files, census.file_numbers),
        )
    )
    return functions, files
