"""The result of `defectscan unfixed`. Its JSON form is published."""

from msgspec import Struct

from defectscan.records.report import SCHEMA_VERSION
from defectscan.records.source import Skip
from defectscan.records.suspicions import Suspicion


class UnfixedReport(Struct, frozen=True, kw_only=True):
    """Suspicions, likeliest first."""

    schema_version: int = SCHEMA_VERSION
    project: str
    revision: str | None
    web_url: str | None = None
    uncommitted: tuple[str, ...] = ()  # the scanned files that differ from `revision`
    fixes_from: str | None = None  # the revision that the fixes came from, as the user named it
    fixes_compared: int  # the fixes that were small enough to look for
    unfixed: tuple[Suspicion, ...]
    dismissed: int = 0  # places left out because of a comment or the settings
    fails_on_unfixed: bool = False  # there are some, and `--fail-on-unfixed` was given
    skipped: tuple[Skip, ...] = ()
    warnings: tuple[str, ...] = ()
