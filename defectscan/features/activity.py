"""What commits did to one snapshot's modules, up to that snapshot."""

from functools import cached_property
from itertools import islice, zip_longest

import numpy as np

from defectscan.features.code import column, sums
from defectscan.records.arrays import Flags, Floats, Ints, distinct
from defectscan.records.change_log import UNCOMMITTED, Events, TrackedSnapshot
from defectscan.records.dates import YEAR
from defectscan.records.history import active_time

# A module and a month, or an author, are packed into one number. No history has this many.
_MONTHS_APART = 2**16
_AUTHORS_APART = 2**32
_MOST_COAUTHORS = 10  # a squash of a long branch can name hundreds, who did not all touch each file


class Commits:
    """A snapshot's change log, column by column. Commits older than `years` do not count."""

    def __init__(self, snapshot: TrackedSnapshot, years: float) -> None:
        commits = snapshot.log.commits
        self.years = years
        times = [min(commit.time, snapshot.time) for commit in commits]
        # Features skip the project's pauses. The facts that reasons quote go by the calendar.
        self.calendar_age = (snapshot.time - np.array(times)) / YEAR
        self.age = self.calendar_age
        if snapshot.pauses:
            self.age = (
                np.array([active_time(t, snapshot.time, snapshot.pauses) for t in times]) / YEAR
            )
        self.fix = column(commits, "fix") > 0
        self.author = column(commits, "author").astype(np.int64) + 1  # bots become 0
        # A column for each commit's first co-author, one for its second, and so on.
        ranks = zip_longest(*(commit.coauthors for commit in commits), fillvalue=-1)
        self.coauthors = [np.array(people) + 1 for people in islice(ranks, _MOST_COAUTHORS)]
        self.recent = self.age <= years
        self.count = int(self.recent.sum()) - any(last.id == UNCOMMITTED for last in commits[-1:])
        self.span = float(self.age[self.recent].max(initial=0))

    @cached_property
    def author_fix_share(self) -> Floats:
        """For each commit, the share of its author's commits that are fixes."""
        fixes, commits = self._by_author(self.fix * 1.0), self._by_author(np.ones(len(self.age)))
        return (fixes + 1) / (commits + 4)

    @cached_property
    def author_presence(self) -> Floats:
        """For each commit, how active its author has been of late, against the most active."""
        activity = self._by_author(0.5 ** (self.age / 0.25) * (self.author > 0))
        return activity / float(activity.max(initial=1e-9))

    def _by_author(self, values: Floats) -> Floats:
        return sums(self.author, values * self.recent)[self.author]


class Activity:
    """Arrays have a row for each event; methods give one for each module."""

    def __init__(self, commits: Commits, events: Events, ids: Ints) -> None:
        events = events.where(commits.recent[events.commit])
        breadth = sums(events.commit, None, len(commits.age))
        self.commits, self.count = commits, len(ids)
        self.events = events.of(ids)
        commit = self.events.commit
        self.age, self.calendar_age = commits.age[commit], commits.calendar_age[commit]
        self.change = ~self.events.born
        self.fix = commits.fix[commit] & self.change
        self.other_change = self.change & ~self.fix
        # A commit that touches many modules says little about each.
        self.breadth = breadth[commit]
        self.focus = self.breadth**-0.5

    def total(self, weights: Floats | Flags) -> Floats:
        return sums(self.events.module, weights * 1.0, self.count)

    def decayed(self, half_life: float, weights: Floats | Flags) -> Floats:
        """A total in which an event counts half as much for each `half_life`, in years, of age."""
        return self.total(weights * 0.5 ** (self.age / half_life))

    def years_since(self, chosen: Flags | None = None) -> Floats:
        """Since the newest of the chosen events; the whole window if there is none."""
        rows = slice(None) if chosen is None else chosen
        years = np.full(self.count, float(self.commits.years))
        np.minimum.at(years, self.events.module[rows], self.age[rows])
        return years

    def years_old(self, ages: Floats) -> Floats:
        """By the events' `ages`. Infinite for a module that is older than the window."""
        born = self.events.born
        years = np.full(self.count, -1.0)
        np.maximum.at(years, self.events.module[born], ages[born])
        return np.where(years < 0, np.inf, years)

    def authors(self, chosen: Flags | bool = True) -> Floats:
        """How many people made the chosen events, co-authors included."""
        pairs = []
        for people in (self.commits.author, *self.commits.coauthors):
            person = people[self.events.commit]
            pairs.append((self.events.module * _AUTHORS_APART + person)[(person > 0) & chosen])
        return sums(distinct(np.concatenate(pairs)) // _AUTHORS_APART, None, self.count)

    def busy_months(self, chosen: Flags, half_life: float) -> Floats:
        """Decayed like `decayed`, but all of a month's chosen events count as one."""
        pairs = self.events.module * _MONTHS_APART + (self.age * 12).astype(np.int64)
        module, month = np.divmod(distinct(pairs[chosen]), _MONTHS_APART)
        return sums(module, 0.5 ** (month / 12 / half_life), self.count)

    def fix_share(self) -> float:
        """The share of modules fixed in a year: last year's, steadied by the year before."""
        if not self.count:
            return 0.0
        shares = [
            float(np.mean(self.total(self.fix & (self.age.astype(int) == year)) > 0))
            for year in range(1 + (self.commits.span >= 2))
        ]
        return float(np.average(shares, weights=(2, 1)[: len(shares)]))
