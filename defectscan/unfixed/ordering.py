"""Weighs the evidence for a match, and says how much it must weigh to be listed."""

from operator import mul

from defectscan.records.dates import DAY
from defectscan.unfixed.evidence import MatchEvidence
from defectscan.unfixed.matching import Match

_LEAST_WHEN_NEW, _LEAST_WHEN_OLD = 2.2, 4.9
_RECENT = 4 * DAY
_FEW_FIXES = 30
_LEAST_RUN = 0.55
_LIKENESS_FOR_WEIGHT = 0.33

# In log-odds of being worth a look. `benchmarks/fit_unfixed.py` prints them.
WEIGHTS = MatchEvidence(
    core=0.65,
    nearest=0.81,
    rarity=0.47,
    verbatim=0.35,
    name_parts=0.84,
    same_uses=0.67,
    namesake=0.49,
    one_sided=-0.45,
    particular=-0.49,
    off_topic=-0.44,
    names_site=-0.44,
    other_platform=-0.74,
    seen=-0.42,
    adjoining=-0.8,
    rivals=-0.36,
    handled=-0.57,
    covered=0.5,
    insertion=-0.34,
    deletion=-0.78,
    edits_test=0.38,
    terms_gained=0.32,
    swaps_constant=-0.75,
    extends_list=-0.49,
    prepares=-0.77,
    edits_in_fix=-0.26,
)


def least_weight(age: int, fixes: int) -> float:
    """What a match must weigh to be listed, by its fix's age in seconds and the number of fixes.

    A project that repeats a fix often does so within days. New fixes are few, and so are those of
    a short history, so matching them loosely adds little noise.
    """
    newness = 1 / (1 + (max(age, 0) / _RECENT) ** 2)
    shortness = 1 / (1 + (fixes / _FEW_FIXES) ** 2)
    return _LEAST_WHEN_OLD - (_LEAST_WHEN_OLD - _LEAST_WHEN_NEW) * max(newness, shortness)


def is_worth_weighing(match: Match, least: float) -> bool:
    """A quick first test. The more a match must weigh, the more context it must have."""
    wanted = _LIKENESS_FOR_WEIGHT * (least - _LEAST_WHEN_NEW)
    return match.run >= _LEAST_RUN and match.context + match.run / 4 >= wanted


def weigh(evidence: MatchEvidence) -> float:
    return float(sum(map(mul, evidence, WEIGHTS)))
