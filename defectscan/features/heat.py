"""How much more activity code has had than its size explains, and how much its relatives have."""

from functools import cached_property

import numpy as np

from defectscan.features.code import Code, sums
from defectscan.records.arrays import Floats, Ints

# Imagined average functions that each estimate starts from, so that small groups stay near zero.
_OWN_BALLAST = 3
_GROUP_BALLAST = 10


class Heat:
    """Each method gives a log ratio of seen to expected activity; zero is the repository's own."""

    def __init__(self, code: Code, activity: Floats) -> None:
        # The root keeps one much-edited function from heating all of its relatives.
        damped = np.sqrt(activity + 0.25) - 0.5
        self._seen = damped / (damped.sum() / max(code.count, 1) + 1e-3)
        self._expected = code.exposure
        self._code = code

    def own(self) -> Floats:
        return _log_ratio(self._seen, self._expected, _OWN_BALLAST)

    def of_others_in(self, group: Ints) -> Floats:
        seen, expected = (sums(group, own)[group] - own for own in (self._seen, self._expected))
        return _log_ratio(seen, expected, _GROUP_BALLAST)

    @cached_property
    def of_relatives(self) -> Floats:
        """Of the other functions that share its identifiers, the rare ones above all."""
        return self._code.mentions.mean_by_rarity(self._of_identifiers)

    def of_relatives_relatives(self) -> Floats:
        mentions = self._code.mentions
        return mentions.mean_by_rarity(
            mentions.of_identifier(self.of_relatives) / (mentions.spread + 2)
        )

    def of_hot_identifiers(self) -> Floats:
        """Summed over its identifiers that run hot, since cold ones do not make up for them."""
        return np.log1p(self._code.mentions.total(np.maximum(self._of_identifiers, 0)))

    @cached_property
    def _of_identifiers(self) -> Floats:
        mentions = self._code.mentions
        seen, expected = (
            mentions.of_identifier(own) - own[mentions.function]
            for own in (self._seen, self._expected)
        )
        return _log_ratio(seen, expected, _GROUP_BALLAST)


def _log_ratio(seen: Floats, expected: Floats, ballast: float) -> Floats:
    return np.log((seen + ballast) / (expected + ballast))
