"""How much more activity code has had than its size explains, and how much its relatives have."""

from functools import cached_property

import numpy as np

from defectscan.features.code import Code, sums
from defectscan.records.arrays import Floats, Ints

# Additive smoothing: each estimate starts from this many average functions, so that those of
# small groups stay near zero.
_OWN_SMOOTHING = 3
_GROUP_SMOOTHING = 10


class Heat:
    """Each method gives a log ratio of seen to expected activity; zero is the repository's own."""

    def __init__(self, code: Code, activity: Floats) -> None:
        # The square root keeps one much-edited function from dominating related ones.
        damped = np.sqrt(activity + 0.25) - 0.5
        self._seen = damped / (damped.sum() / max(code.count, 1) + 1e-3)
        self._expected = code.exposure
        self._code = code

    def own(self) -> Floats:
        return _log_ratio(self._seen, self._expected, _OWN_SMOOTHING)

    def of_others_in(self, group: Ints) -> Floats:
        seen, expected = (sums(group, own)[group] - own for own in (self._seen, self._expected))
        return _log_ratio(seen, expected, _GROUP_SMOOTHING)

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
        """Summed over its identifiers with above-average activity. The others subtract nothing."""
        return np.log1p(self._code.mentions.total(np.maximum(self._of_identifiers, 0)))

    @cached_property
    def _of_identifiers(self) -> Floats:
        mentions = self._code.mentions
        seen, expected = (
            mentions.of_identifier(own) - own[mentions.function]
            for own in (self._seen, self._expected)
        )
        return _log_ratio(seen, expected, _GROUP_SMOOTHING)


def _log_ratio(seen: Floats, expected: Floats, smoothing: float) -> Floats:
    return np.log((seen + smoothing) / (expected + smoothing))
