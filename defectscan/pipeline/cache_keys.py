"""What learned results depend on, as keys for the cache."""

from pathlib import Path

from msgspec import structs

from defectscan import languages
from defectscan.cache import digest
from defectscan.pipeline.target import Target
from defectscan.records.labels import Tracker
from defectscan.records.settings import Settings
from defectscan.repository.checkout import Repository

# These settings change what is shown, and not what is learned.
_OF_DISPLAY = (
    "coverage",
    "level",
    "list_excluded",
    "order",
    "top",
    "fail_above",
    "fail_on_unfixed",
    "dismiss",
    "jobs",
)
_OF_FILES = ("prior", "issues")  # the key holds their contents instead


def scope_key(target: Target) -> str:
    """Differs whenever the files whose history is read do."""
    return digest(ascii(target.scope))


def history_key(target: Target, repository: Repository, tracker: Tracker | None) -> str:
    """Covers all that is learned from the history up to a commit, but for that commit's id."""
    settings, usual = target.settings, Settings()
    ignored = {name: getattr(usual, name) for name in (*_OF_DISPLAY, *_OF_FILES)}
    prior = Path(settings.prior or "")
    return digest(
        ascii(structs.replace(settings, **ignored)),
        prior.read_bytes() if prior.is_file() else settings.prior,
        tracker and (tracker.issues, tracker.homes),
        scope_key(target),
        languages.identity(settings.extractor),
        sorted(target.git_files.ignored_commits),
        target.git_files.mailmap,
        repository.graph_edits,
    )
