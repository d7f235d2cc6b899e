"""One snapshot's code, column by column."""

import zlib
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from operator import attrgetter

import numpy as np

from defectscan.records.arrays import Flags, Floats, Ints
from defectscan.records.source import Source

# In the training repositories, fixes grow a little more slowly than lines.
_FIXES_GROW_AS = 0.85
_MOST_LINES_A_STEP = 5
_OFTEN_FIXED = 3
_MOST_USERS_OF_A_NEIGHBOUR = 10


def column(items: Sequence[object], field: str) -> Floats:
    return np.fromiter(map(attrgetter(field), items), np.float64, len(items))


def sums(groups: Ints, weights: Floats | None, size: int = 0) -> Floats:
    """Each group's total weight, or its number of members."""
    return np.bincount(groups, weights, size).astype(np.float64, copy=False)


def numbered(keys: Iterable[Hashable]) -> Ints:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(key, len(numbers)) for key in keys], np.int64)


def _best(groups: Ints, merit: Floats, candidates: Ints, size: int) -> Ints:
    """Each group's candidate of highest merit; -1 where none has any."""
    highest, best = np.zeros(size), np.full(size, -1)
    np.maximum.at(highest, groups, merit)
    winners = (merit == highest[groups]) & (merit > 0)
    np.maximum.at(best, groups[winners], candidates[winners])
    return best


class Code:
    """Arrays have a row for each function, unless their name says otherwise."""

    def __init__(self, sources: dict[str, Source]) -> None:
        self.sources = sources
        self.functions = [function for s in sources.values() for function in s.functions]
        self.count = len(self.functions)
        self.functions_in_file = np.array([len(s.functions) for s in sources.values()], np.int64)
        self.file = np.repeat(np.arange(len(sources)), self.functions_in_file)
        self.folder = numbered(path.rpartition("/")[0] for path in sources)[self.file]
        self._metrics = [function.metrics for function in self.functions]

    def metric(self, name: str) -> Floats:
        return column(self._metrics, name)

    def construct(self, name: str) -> Floats:
        return column(self.functions, f"constructs.{name}")

    def metric_of_files(self, name: str) -> Floats:
        return column([source.metrics for source in self.sources.values()], name)

    @cached_property
    def logic_share(self) -> Floats:
        """How much of a function its branches and calls could fill. The rest is a table of data."""
        room = _MOST_LINES_A_STEP * (self.metric("cyclomatic") + self.construct("calls") + 4)
        return np.minimum(room / np.maximum(self.metric("code_lines"), 1), 1)

    @cached_property
    def exposure(self) -> Floats:
        """The activity that size alone would lead one to expect, averaging 1."""
        size = (self.metric("code_lines") + 2) ** _FIXES_GROW_AS
        return size / (size.mean() if self.count else 1)

    @cached_property
    def mentions(self) -> "Mentions":
        return Mentions(self)


class Mentions:
    """A row for each distinct identifier in each function."""

    def __init__(self, code: Code) -> None:
        packed = [function.identifiers for function in code.functions]
        mentioned = np.frombuffer(b"".join(packed), "<u4")
        names = np.array([zlib.crc32(function.name.encode()) for function in code.functions], "<u4")
        distinct, numbers = np.unique(np.concatenate([mentioned, names]), return_inverse=True)
        self._count, self._identifiers = code.count, len(distinct)
        self.function = np.repeat(np.arange(code.count), [len(hashes) // 4 for hashes in packed])
        self.identifier, self._name = numbers[: len(mentioned)], numbers[len(mentioned) :]
        self.spread = self.of_identifier(np.ones(code.count))  # functions that mention it
        # An identifier that no other function uses says nothing about related code.
        self._rarity = np.log(max(code.count, 1) / self.spread) * (self.spread > 1)
        self._total_rarity = self.total(self._rarity)

    def of_identifier(self, values: Floats) -> Floats:
        """For each mention, the sum of `values` over all the functions with that identifier."""
        totals = sums(self.identifier, values[self.function], self._identifiers)
        return np.asarray(totals[self.identifier])

    def total(self, per_mention: Floats) -> Floats:
        return sums(self.function, per_mention, self._count)

    def mean_by_rarity(self, per_mention: Floats) -> Floats:
        """Each function's mean, pulled toward zero where it has few rare identifiers."""
        return self.total(per_mention * self._rarity) / (self._total_rarity + 5)

    def fixed_neighbours(self, fixes: Floats, is_distinctive: Flags) -> tuple[Ints, Ints]:
        """For each function, the most often fixed one that it uses, and that uses it; or -1.

        A name counts only if one function has it and few use it, so that the link means something.
        """
        is_known = (
            is_distinctive & (self.namesakes == 1) & (self.users <= _MOST_USERS_OF_A_NEIGHBOUR)
        )
        named = np.full(self._identifiers, -1)
        named[self._name[is_known]] = np.flatnonzero(is_known)
        used = named[self.identifier]
        is_link = (used >= 0) & (used != self.function)
        user, used = self.function[is_link], used[is_link]
        often = np.where(fixes >= _OFTEN_FIXED, fixes, 0)
        return _best(user, often[used], used, self._count), _best(
            used, often[user], user, self._count
        )

    @cached_property
    def namesakes(self) -> Floats:
        """How many functions have each function's name, itself included."""
        return np.asarray(sums(self._name, None)[self._name])

    @cached_property
    def users(self) -> Floats:
        """How many other functions mention each function's name, shared among its namesakes."""
        mentioning = sums(self.identifier, None, self._identifiers)[self._name]
        return np.asarray(np.maximum(mentioning - self.namesakes, 0) / self.namesakes)
