"""Items from a defect tracker's API and from its export files."""

from collections.abc import Callable, Sequence
from pathlib import Path

from defectscan.cache import Cache
from defectscan.errors import ConfigError
from defectscan.records.labels import Tracker
from defectscan.trackers.remotes import web_url


def load_tracker(
    url: str | None,
    exports: Sequence[Path],
    *,
    remote: str | None,
    named_by_user: bool,
    cache: Cache,
    progress: Callable[[str], None],
) -> Tracker | None:
    """The items at `url` and in `exports`, or None if there is neither.

    `url` may be "auto", for the page of the git remote. Raises ConfigError, TableError or
    TrackerError.
    """
    if not url and not exports:
        return None
    # Most scans have no tracker, and should not pay for these imports.
    from defectscan.trackers.combining import combine
    from defectscan.trackers.exports import read_export

    page = web_url(remote) if remote else None
    files = [read_export(file) for file in exports]
    if not url:
        return combine(None, files, page)

    from defectscan.trackers.fetching import fetch_tracker

    if url.lower() == "auto":
        if page is None:
            raise ConfigError(
                "The tracker cannot be found, as the repository has no remote on a web host."
                " Give its address: --tracker URL"
            )
        url, named_by_user = page, False
    fetched = fetch_tracker(
        url, remote_page=page, named_by_user=named_by_user, cache=cache, progress=progress
    )
    return combine(fetched, files, page)
