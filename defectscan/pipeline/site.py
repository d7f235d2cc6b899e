"""What a report has to know of the project's hosting site, in order to link to it."""

from defectscan.pipeline.target import Target
from defectscan.records.history import Timeline
from defectscan.references import bare_address
from defectscan.repository import log
from defectscan.trackers import remotes


def web_url(target: Target) -> str | None:
    remote = target.repository and target.repository.remote()
    return remotes.web_url(remote) if remote else None


def hosts_issues(target: Target, site: str | None, timeline: Timeline) -> bool:
    """Whether `#12` is known to be the site's issue, and not that of Trac or of a fork's parent.

    It is if a commit cites one of the site's issues by its address. The hook does not wait to see.
    """
    if not (site and target.repository and target.commit and timeline.commits) or target.staged:
        return False
    home = bare_address(site)
    addresses = (f"{home}/issues/", f"{home}/-/issues/")
    oldest = min(commit.time for commit in timeline.commits)
    return log.mentions(target.repository.git, target.commit, addresses, since=oldest)
