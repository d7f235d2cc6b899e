"""A range's changes by risk. Their JSON form is published, so names here are a contract."""

from msgspec import Struct

from defectscan.records.labels import PastFix
from defectscan.records.report import SCHEMA_VERSION, ModelSummary
from defectscan.records.risk import ChangeRisk


class RankedCommit(ChangeRisk, frozen=True, kw_only=True):
    """A commit of the main line. A merge stands for all that it brought."""

    commit: str
    rank: int
    date: str
    subject: str
    fixed_by: tuple[PastFix, ...]  # the fixes traced back to it so far, oldest first


class CommitsReport(Struct, frozen=True, kw_only=True):
    """The changes to scanned code, riskiest first."""

    schema_version: int = SCHEMA_VERSION
    project: str
    revision: str | None  # where the range ends
    web_url: str | None = None
    range: str  # as a user would write it, such as "v1.2..HEAD"
    model: ModelSummary
    total_commits: int  # how many were ranked, however few are listed
    unranked_commits: int  # those that changed no scanned code
    commits: tuple[RankedCommit, ...]
    warnings: tuple[str, ...] = ()
