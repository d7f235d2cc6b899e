"""What a study found. These records are also its JSON format."""

from msgspec import Struct

from defectscan.study.design import ProtocolName


class DatasetSummary(Struct, frozen=True, kw_only=True):
    name: str
    rows: int
    features: int
    nominal: int
    missing: int
    target: str
    classes: dict[str, int]
    defective: str | None  # the class that the Rocus protocol looks for
    notes: tuple[str, ...]


class RankTest(Struct, frozen=True, kw_only=True):
    """Friedman Aligned Ranks, then Finner's test of each method against the control."""

    ranks: dict[str, float]  # the mean aligned rank; lower is better
    statistic: float
    p_value: float
    adjusted_p: dict[str, float]


class MethodComparison(Struct, frozen=True, kw_only=True):
    """The methods on one measure, with one share of labels and one base learner."""

    measure: str
    percent_labelled: float
    learner: str | None
    scores: dict[str, list[float]]  # by method, each data set's mean over its splits
    deviations: dict[str, list[float]]  # likewise, the standard deviation between splits
    means: dict[str, float]
    wins: dict[str, int]  # data sets on which the method alone scored best
    test: RankTest | None  # None for a single data set


class Study(Struct, frozen=True, kw_only=True):
    schema_version: int = 1
    protocol: ProtocolName
    description: str
    splits: int
    seed: int
    control: str
    methods: dict[str, str]  # each name and what it stands for
    datasets: list[DatasetSummary]
    comparisons: list[MethodComparison]
