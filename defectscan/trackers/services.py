"""What is particular to each service's API: where its lists start, and how a page reads."""

from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from typing import NamedTuple
from urllib.parse import quote

import httpx
from msgspec import Struct, json

from defectscan.errors import TrackerError
from defectscan.records.labels import Issue
from defectscan.trackers.items import BugzillaItem, ForgeItem, JiraItem, read_item_page
from defectscan.trackers.session import Reply, Session
from defectscan.trackers.sites import Address, Service, Site

_JIRA_ORDER = " ORDER BY key ASC"


class IssuePage(NamedTuple):
    issues: list[Issue]
    following: str | None  # the next page's URL
    # The project's address as its items give it, which is a new one if it has moved.
    home: str | None = None


class Client(NamedTuple):
    # The URLs at which its lists start. Given a time, they hold only what has changed since.
    first_pages: Callable[[Session, Site, datetime | None], list[str]]
    read_page: Callable[[Site, Reply], IssuePage]


def identify(session: Session, address: Address) -> Service:
    """Ask an unfamiliar server what it is. The session must hold no token."""
    # Gitea may live in a folder, which is whatever comes before the owner and the repository.
    folder = address.path.removesuffix("/issues").rsplit("/", 2)[0]
    gitea = session.ask(f"{address.origin}{folder}/api/v1/version")
    if any(name.startswith("x-github-") for name in gitea.headers):
        return "github"
    if "x-gitlab-meta" in gitea.headers:
        return "gitlab"
    if _is_from_an_api(gitea):
        return "gitea"
    if _is_from_an_api(session.ask(f"{address.origin}/api/v4/version")):
        return "gitlab"
    if _is_from_an_api(session.ask(f"{address.origin}/api/v3/meta")):
        return "github"
    raise TrackerError(
        f"Cannot tell which kind of tracker {address} is. Put github+, gitlab+, gitea+, jira+ or"
        " bugzilla+ before the address, or export the issues and pass --issues."
    )


def _is_from_an_api(reply: Reply) -> bool:
    return reply.status in (200, 401, 403) and reply.content.lstrip().startswith(b"{")


def _url(base: str, **parameters: str | int | None) -> str:
    given = {name: value for name, value in parameters.items() if value is not None}
    return str(httpx.URL(base, params=given))


def _stamp(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%dT%H:%M:%SZ}" if moment else None


def _advanced(reply: Reply, parameter: str, step: int) -> str:
    position = int(reply.url.params.get(parameter, 0))
    return str(reply.url.copy_set_param(parameter, position + step))


def _github_pages(_: Session, site: Site, since: datetime | None) -> list[str]:
    issues = f"{site.api}/repos/{site.project}/issues"
    # Oldest first, so that items opened meanwhile do not shift the pages.
    return [
        _url(
            issues, state="all", sort="created", direction="asc", per_page=100, since=_stamp(since)
        )
    ]


def _gitlab_pages(session: Session, site: Site, since: datetime | None) -> list[str]:
    project = f"{site.api}/projects/{quote(site.project, safe='')}"
    lists = [f"{project}/issues"]
    # A project can turn merge requests off, or keep them to its members.
    if session.ask(f"{project}/merge_requests?per_page=1").status not in (403, 404):
        lists.append(f"{project}/merge_requests")
    return [
        _url(each, order_by="created_at", sort="asc", per_page=100, updated_after=_stamp(since))
        for each in lists
    ]


def _read_forge_page(site: Site, reply: Reply) -> IssuePage:
    items = json.decode(reply.content, type=list[ForgeItem])
    first = read_item_page(items[0].address) if items else None
    issues = [issue for item in items for issue in item.issues([site.home])]
    return IssuePage(issues, reply.next_link, first.home if first else None)


def _gitea_pages(_: Session, site: Site, since: datetime | None) -> list[str]:
    issues = f"{site.api}/repos/{site.project}/issues"
    return [_url(issues, state="all", limit=50, page=1, since=_stamp(since))]


def _read_gitea_page(site: Site, reply: Reply) -> IssuePage:
    page = _read_forge_page(site, reply)
    # Its links use the server's configured name, which need not be the one that the token is for.
    return page._replace(following=_advanced(reply, "page", 1) if page.issues else None)


class _JiraPage(Struct, rename="camel"):
    issues: list[JiraItem]
    total: int | None = None
    next_page_token: str | None = None
    is_last: bool = False


class _JiraTenant(Struct, rename="camel"):
    cloud_id: str


def _jira_pages(session: Session, site: Site, since: datetime | None) -> list[str]:
    query, search = f'project = "{site.project}"', f"{_jira_api(session, site)}/search"
    # Cloud has retired the endpoint that Data Center still uses.
    probe = _url(search, jql=query, maxResults=1, fields="key")
    if session.access.gateway or session.ask(probe).status == httpx.codes.GONE:
        search += "/jql"
    if since:
        # Dates are read in the account's time zone, which may be up to a day behind.
        query += f' AND updated >= "{since - timedelta(days=1):%Y-%m-%d}"'
    fields = "issuetype,resolution,labels"
    return [_url(search, jql=query + _JIRA_ORDER, fields=fields, maxResults=1000)]


def _jira_api(session: Session, site: Site) -> str:
    """A Cloud site refuses a token that has scopes, which only Atlassian's gateway accepts."""
    gateway = session.access.gateway
    if gateway and session.ask(f"{site.api}/myself").status == httpx.codes.UNAUTHORIZED:
        with suppress(ValueError):  # then the site's own refusal is reported
            reply = session.ask(f"{session.access.origin}/_edge/tenant_info")
            cloud_id = json.decode(reply.content, type=_JiraTenant).cloud_id
            return f"{gateway}/ex/jira/{quote(cloud_id, safe='')}/rest/api/2"
    return site.api


def _read_jira_page(_: Site, reply: Reply) -> IssuePage:
    page = json.decode(reply.content, type=_JiraPage)
    issues = [item.issue() for item in page.issues]
    following = None
    if page.next_page_token and not page.is_last:
        following = str(reply.url.copy_set_param("nextPageToken", page.next_page_token))
    elif len(issues) < (page.total or 0):
        # Data Center fails at offsets past 10,000, so each page starts after the last key.
        query = reply.url.params.get("jql", "").removesuffix(_JIRA_ORDER).partition(" AND key >")[0]
        after = f' AND key > "{issues[-1].key}"' if issues else ""
        following = str(reply.url.copy_set_param("jql", query + after + _JIRA_ORDER))
    return IssuePage(issues, following)


class _BugzillaPage(Struct):
    bugs: list[BugzillaItem]


def _bugzilla_pages(_: Session, site: Site, since: datetime | None) -> list[str]:
    return [
        _url(
            f"{site.api}/bug",
            product=site.project,
            include_fields="id,severity,type,resolution,keywords",
            last_change_time=_stamp(since),
            order="bug_id",
            limit=1000,
            offset=0,
        )
    ]


def _read_bugzilla_page(_: Site, reply: Reply) -> IssuePage:
    bugs = json.decode(reply.content, type=_BugzillaPage).bugs
    # A site may lower the limit without saying so, so only an empty page is the last.
    following = _advanced(reply, "offset", len(bugs)) if bugs else None
    return IssuePage([bug.issue() for bug in bugs], following)


CLIENTS: dict[Service, Client] = {
    "github": Client(_github_pages, _read_forge_page),
    "gitlab": Client(_gitlab_pages, _read_forge_page),
    "gitea": Client(_gitea_pages, _read_gitea_page),
    "jira": Client(_jira_pages, _read_jira_page),
    "bugzilla": Client(_bugzilla_pages, _read_bugzilla_page),
}
