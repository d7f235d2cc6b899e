"""Changes as rows of features, with what was known of their bugs at one moment."""

from dataclasses import dataclass

import numpy as np

from defectscan.records.arrays import Flags, Floats
from defectscan.records.dates import YEAR


@dataclass(frozen=True)
class ChangeTable:
    names: tuple[str, ...]
    values: Floats
    times: Floats  # rising
    first_bugs: Floats  # when a fix within a year was first traced to each; infinite if none was
    now: int

    @property
    def blamed(self) -> Flags:
        return self.first_bugs <= self.now

    @property
    def ages(self) -> Floats:
        """In years."""
        return (self.now - self.times) / YEAR

    def as_of(self, time: int, years: float = np.inf) -> "ChangeTable":
        """What was known then, of the changes of so many years before."""
        rows = slice(*np.searchsorted(self.times, [time - years * YEAR, time], side="right"))
        return ChangeTable(
            self.names, self.values[rows], self.times[rows], self.first_bugs[rows], time
        )
