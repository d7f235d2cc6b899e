"""Gathers what each module's reasons are worded from."""

import numpy as np

from defectscan.records.arrays import Floats
from defectscan.records.features import Evidence, FeatureGroup, Neighbour, ScoredTable, Scores

_RISKIEST_SHARE = 0.1


def _share_below(values: Floats) -> Floats:
    """For each value, the share of all that are lower."""
    return np.searchsorted(np.sort(values), values) / max(len(values), 1)


class EvidenceTable:
    """The evidence that functions and files both have."""

    def __init__(self, scored: ScoredTable) -> None:
        features = scored.table.features
        self._facts = scored.table.facts
        self._groups = list(dict.fromkeys(feature.group for feature in features))
        membership = [[feature.group == group for group in self._groups] for feature in features]
        self._effects = scored.effects @ np.array(membership, np.float32)
        self._longer_than = _share_below(self._facts.code_lines)
        self._more_complex_than = _share_below(self._facts.cyclomatic)

    def row(self, index: int, last_fix: str) -> Evidence:
        facts = self._facts
        return Evidence(
            effects=dict(zip(self._groups, self._effects[index].tolist(), strict=True)),
            code_lines=facts.code_lines.item(index),
            longer_than=self._longer_than.item(index),
            cyclomatic=facts.cyclomatic.item(index),
            more_complex_than=self._more_complex_than.item(index),
            fixes=facts.fixes.item(index),
            fixes_last_year=facts.fixes_last_year.item(index),
            last_fix=last_fix,
            changes=facts.changes.item(index),
            changes_last_year=facts.changes_last_year.item(index),
            authors_last_year=facts.authors_last_year.item(index),
            age=facts.age.item(index),
        )


class FunctionEvidence(EvidenceTable):
    def __init__(self, scores: Scores) -> None:
        super().__init__(scores.functions)
        self._scores = scores
        self._functions = [f for each in scores.snapshot.sources.values() for f in each.functions]
        effects, features = scores.functions.effects, scores.functions.table.features
        related = np.array([feature.group == FeatureGroup.RELATED for feature in features])
        of_fixes = related & [feature.of_others_fixes for feature in features]
        self._by_fixes = effects[:, of_fixes].sum(axis=1) >= effects[:, related].sum(axis=1) / 2

    def row(self, index: int, last_fix: str) -> Evidence:
        files, file = self._scores.files.table.facts, self._scores.file_of_function.item(index)
        shared = super().row(index, last_fix)
        return shared._replace(
            users=self._facts.users.item(index),
            file_fixes_last_year=files.fixes_last_year.item(file),
            file_changes_last_year=files.changes_last_year.item(file),
            related_by_fixes=self._by_fixes.item(index),
            fixed_neighbour=self._neighbour(index),
        )

    def _neighbour(self, index: int) -> Neighbour | None:
        used, user = (places.item(index) for places in self._scores.fixed_neighbours)
        other = user if used < 0 else used
        if other < 0:
            return None
        function = self._functions[other]
        # A name such as `__init__` or `operator==` means little without its class.
        needs_class = function.name.startswith(("__", "operator"))
        name = function.qualified_name if needs_class else function.name
        return Neighbour(name, self._facts.fixes.item(other), is_user=used < 0)


class FileEvidence(EvidenceTable):
    def __init__(self, scores: Scores) -> None:
        super().__init__(scores.files)
        files, count = scores.file_of_function, len(scores.files.scores)
        is_riskiest = _share_below(scores.functions.scores) >= 1 - _RISKIEST_SHARE
        self._functions = np.bincount(files, minlength=count)
        self._riskiest = np.bincount(files[is_riskiest], minlength=count)

    def row(self, index: int, last_fix: str) -> Evidence:
        shared = super().row(index, last_fix)
        return shared._replace(
            functions=self._functions.item(index), riskiest_functions=self._riskiest.item(index)
        )
