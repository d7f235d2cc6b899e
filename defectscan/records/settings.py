"""The choices that flags and the settings file make. docs/usage.md describes each."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from defectscan.records.report import Grouping, Level, Order
from defectscan.records.source import ExtractorName

ModelName = Literal[
    "rocus", "rocus-paper", "cst-voting", "self-training", "co-training", "tri-training"
]
Positive = Annotated[int, Meta(ge=1)]
# A fix's commit, or `twin`, which `:PATH` and then `:FUNCTION` may narrow.
Dismissal = Annotated[str, Meta(pattern=r"^([0-9a-fA-F]{7,64}|twin)(:.+)?$")]


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True, rename="kebab"):
    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    extractor: ExtractorName = "builtin"
    model: ModelName = "rocus"
    prior: str | None = None
    history_years: Annotated[float, Meta(gt=0, le=100)] = 4

    tracker: str | None = None
    issues: tuple[str, ...] = ()
    labels: str | None = None
    bug_labels: tuple[str, ...] = ()
    non_bug_labels: tuple[str, ...] = ()
    fix_commits: tuple[str, ...] = ()
    non_fix_commits: tuple[str, ...] = ()

    coverage: tuple[str, ...] = ()

    level: Literal[Level, Grouping] = "function"
    order: Order = "score"
    top: Positive | None = None
    fail_above: Annotated[float, Meta(ge=0, le=1)] | None = None
    fail_on_unfixed: bool = False
    dismiss: tuple[Dismissal, ...] = ()
    list_excluded: bool = False
    jobs: Positive | None = None
    cache: bool = True

    @property
    def module_level(self) -> Level:
        """Folders and owners are sums over functions."""
        return "file" if self.level == "file" else "function"

    @property
    def grouping(self) -> Grouping | None:
        return None if self.level == "function" or self.level == "file" else self.level
