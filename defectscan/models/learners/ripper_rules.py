"""RIPPER for one class against the rest: grow, prune, stop by description length, optimise."""

from math import log2
from typing import NamedTuple

import numpy as np

from defectscan.records.arrays import Flags, Floats

SURPLUS_BITS = 64  # Rules are added until the description is this much longer than the best.


class Test(NamedTuple):
    """Holds for the rows whose value in `column` is at most `bound`."""

    column: int
    bound: float


class _Rule(NamedTuple):
    tests: tuple[Test, ...]
    covers: Flags


class RuleLearner:
    """Learns rules for the `positive` rows. `columns` is column by row, and NaN fails any test."""

    def __init__(
        self,
        columns: Floats,
        positive: Flags,
        folds: int,
        min_covered: int,
        random: np.random.RandomState,
    ) -> None:
        self.columns = np.ascontiguousarray(columns)
        self.positive = positive
        self.folds = folds
        self.min_covered = min_covered
        self.random = random
        self.everything = np.ones(len(positive), dtype=bool)
        self.positives = _count(positive)
        self.log = np.log2(np.arange(len(positive) + 1) + 1)  # With Laplace's correction.
        values = np.sort(self.columns, axis=1)
        self.possible_tests = len(values) + _count(values[:, :-1] < values[:, 1:])

    def learn(self, optimisations: int) -> list[tuple[Test, ...]]:
        if not self.positives or not len(self.columns):
            return []
        rules = self._extended([])
        for _ in range(optimisations):
            for place in range(len(rules)):
                rules[place] = self._best_variant(rules, place)
            rules = self._trimmed(self._extended(rules))
        return [rule.tests for rule in (rules if optimisations else self._trimmed(rules))]

    def _extended(self, rules: list[_Rule]) -> list[_Rule]:
        """Add rules for the positive rows that are still uncovered, while they are worth it."""
        left, shortest = ~self._covered(rules), self._bits(rules)
        while (left & self.positive).any():
            growing, pruning = self._divide(left)
            rule = self._pruned(self._grown((), growing), pruning, by_accuracy=False)
            covered = left & rule.covers
            bits = self._bits([*rules, rule])
            mostly_wrong = 2 * _count(covered & self.positive) <= _count(covered)
            if mostly_wrong or bits > shortest + SURPLUS_BITS:
                break
            rules, left, shortest = [*rules, rule], left & ~covered, min(shortest, bits)
        return rules

    def _best_variant(self, rules: list[_Rule], place: int) -> _Rule:
        """The rule, a revision of it or a replacement, whichever gives the shortest description."""
        before, rule, after = rules[:place], rules[place], rules[place + 1 :]
        growing, pruning = self._divide(~self._covered(before))
        pruning &= ~self._covered(after)
        grown = [self._grown(start, growing) for start in (rule.tests, ())]
        variants = [rule, *(self._pruned(tests, pruning, by_accuracy=True) for tests in grown)]
        distinct = {variant.tests: variant for variant in variants if variant.tests}
        if len(distinct) < 2:
            return rule
        return min(
            distinct.values(),
            key=lambda variant: self._bits(self._trimmed([*before, variant, *after], place)),
        )

    def _trimmed(self, rules: list[_Rule], first: int = 0) -> list[_Rule]:
        """Drop, from the last back to `first`, each rule that lengthens the description."""
        bits = self._bits(rules)
        for place in reversed(range(first, len(rules))):
            fewer = rules[:place] + rules[place + 1 :]
            if (fewer_bits := self._bits(fewer)) <= bits:
                rules, bits = fewer, fewer_bits
        return rules

    def _divide(self, rows: Flags) -> tuple[Flags, Flags]:
        """Rows for growing and for pruning, each with its share of the positive ones."""
        pruning = np.zeros_like(rows)
        for group in rows & self.positive, rows & ~self.positive:
            shuffled = self.random.permutation(group.nonzero()[0])
            pruning[shuffled[: len(shuffled) // self.folds]] = True
        return rows & ~pruning, pruning

    def _grown(self, tests: tuple[Test, ...], growing: Flags) -> tuple[Test, ...]:
        rows = (growing & self._covers(tests)).nonzero()[0]
        while test := self._best_test(self.columns[:, rows], self.positive[rows]):
            tests = (*tests, test)
            rows = rows[self.columns[test.column, rows] <= test.bound]
        return tests

    def _best_test(self, values: Floats, positive: Flags) -> Test | None:
        """The test with the most FOIL gain, or None if the rule is complete."""
        total, positives = len(positive), _count(positive)
        if positives == total or positives < self.min_covered:
            return None
        hits = positive[values.argsort(axis=1)].cumsum(axis=1)
        values = np.sort(values, axis=1)
        precision = self.log[hits] - self.log[1 : total + 1]
        gain = hits * (precision - (self.log[positives] - self.log[total]))
        # A bound cannot fall on NaN or among equal values.
        gain[np.isnan(values)] = 0
        gain[:, :-1] *= values[:, :-1] != values[:, 1:]
        column, place = divmod(int(gain.argmax()), total)
        if gain[column, place] <= 1e-9 or hits[column, place] < self.min_covered:
            return None
        return Test(column, float(values[column, place]))

    def _pruned(self, tests: tuple[Test, ...], pruning: Flags, *, by_accuracy: bool) -> _Rule:
        """The best first part of a rule: by its precision, or by the accuracy of the whole set."""
        best, covers = _Rule(tests, self._covers(tests)), self.everything
        # A prefix must beat a rule without tests; if none does, the rule stays whole.
        record = self._worth(pruning, by_accuracy)
        for length, test in enumerate(tests, 1):
            covers = covers & (self.columns[test.column] <= test.bound)
            if (worth := self._worth(pruning & covers, by_accuracy)) > record:
                best, record = _Rule(tests[:length], covers), worth
        return best

    def _worth(self, covered: Flags, by_accuracy: bool) -> float:
        total, right = _count(covered), _count(covered & self.positive)
        return right - (total - right) if by_accuracy else (right + 1) / (total + 2)

    def _covers(self, tests: tuple[Test, ...]) -> Flags:
        covers = self.everything
        for test in tests:
            covers = covers & (self.columns[test.column] <= test.bound)
        return covers

    def _covered(self, rules: list[_Rule]) -> Flags:
        covered = ~self.everything
        for rule in rules:
            covered |= rule.covers
        return covered

    def _bits(self, rules: list[_Rule]) -> float:
        """The description length of the rules and of the rows that they get wrong."""
        covered, rows = self._covered(rules), len(self.positive)
        inside, right = _count(covered), _count(covered & self.positive)
        theory = sum(rule_bits(len(rule.tests), self.possible_tests) for rule in rules)
        errors = inside - right, self.positives - right
        return theory + exception_bits(inside, rows - inside, *errors, self.positives / rows)


def rule_bits(tests: int, possible: int) -> float:
    """Bits to say how many tests a rule has and which, halved because tests overlap so much."""
    if not tests:
        return 0
    length = log2(tests) + (2 * log2(log2(tests)) if tests > 1 else 0)
    return (length + _subset_bits(possible, tests, tests / possible)) / 2


def exception_bits(
    covered: int, uncovered: int, false_positives: int, false_negatives: int, positive_share: float
) -> float:
    """Quinlan's 1995 code for the errors, which sends the larger side at an expected rate."""
    errors = false_positives + false_negatives
    if covered > uncovered:
        inside, outside = positive_share * errors, float(false_negatives)
    else:
        inside, outside = false_positives, (1 - positive_share) * errors
    return (
        log2(covered + uncovered + 1)
        + _subset_bits(covered, false_positives, inside / max(covered, 1))
        + _subset_bits(uncovered, false_negatives, outside / max(uncovered, 1))
    )


def _subset_bits(total: int, chosen: int, rate: float) -> float:
    rate = min(max(rate, 1e-12), 1 - 1e-12)
    return -chosen * log2(rate) - (total - chosen) * log2(1 - rate)


def _count(flags: Flags) -> int:
    return int(np.count_nonzero(flags))
