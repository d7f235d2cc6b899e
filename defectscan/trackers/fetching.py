"""Keeps a whole copy of a tracker in the cache: fetched once, then updated, resumed or reused."""

import os
import time
from collections.abc import Callable
from datetime import UTC, datetime

from msgspec import Struct, field

from defectscan.cache import Cache, digest
from defectscan.errors import TrackerError
from defectscan.records.labels import Issue, Tracker
from defectscan.references import bare_address
from defectscan.trackers.services import CLIENTS, IssuePage, identify
from defectscan.trackers.session import Reply, Session, UnavailableError
from defectscan.trackers.sites import Address, Service, Site, locate, read_address
from defectscan.trackers.tokens import Access, access_to, named_servers, origin_of

MAX_PAGES = 20_000
# A fetch can take hours, so copies outlive upgrades. Raise this when old ones cannot be used.
_COPY_FORMAT = 1
# Servers list a change a little late, so each update overlaps the one before by this much.
_OVERLAP_SECONDS = 600
# A partial copy is saved each time it grows by this factor, which keeps the total cost linear.
_GROWTH_BETWEEN_SAVES = 1.2


class _Copy(Struct):
    """The items fetched so far. The copy is whole when no pages are pending."""

    with_token: bool
    pending: list[str]  # the URL of each list's next page
    started: float | None = None  # by the server's clock
    issues: dict[str, Issue] = field(default_factory=dict)
    homes: list[str] = field(default_factory=list)


class _StoredCopies(Struct):
    whole: _Copy | None = None
    partial: _Copy | None = None


def fetch_tracker(
    url: str,
    *,
    remote_page: str | None,
    named_by_user: bool,
    cache: Cache,
    progress: Callable[[str], None],
) -> Tracker:
    """Raises TrackerError unless a whole copy, new or old, is to be had.

    Unless the user named it, the URL comes from the repository, which is not trusted to choose
    where requests go, nor which project a token opens.
    """
    address, cache = read_address(url), cache.across_upgrades(_COPY_FORMAT)
    if not (named_by_user or _may_be_contacted(address, remote_page)):
        warning = (
            f"The settings name a tracker at {address.origin} that is not the remote's own, so it"
            " was not contacted. If you trust it, pass its address to --tracker."
        )
        return Tracker({}, warnings=(warning,))
    site = locate(address, address.service or _service_at(address, cache, progress))
    if named_by_user or (remote_page and _path_of(site.home) == _path_of(remote_page)):
        access = access_to(site, os.environ, named_by_user=named_by_user)
    else:
        access = Access("Only the settings name it, so it gets no token. Pass it to --tracker.")
    with Session(access, progress) as session:
        return _Fetch(site, session, cache, progress).run()


def _may_be_contacted(address: Address, remote_page: str | None) -> bool:
    if origin_of(address.origin) in named_servers(os.environ):
        return True
    # Until the server has been asked what it is, GitLab's addresses are the most general.
    home = locate(address, address.service or "gitlab").home
    return remote_page is not None and bare_address(home) == bare_address(remote_page)


def _path_of(page: str) -> str:
    return bare_address(page).partition("/")[2]


def _service_at(address: Address, cache: Cache, progress: Callable[[str], None]) -> Service:
    known = cache.get("tracker-service", str(address), str)
    for service in CLIENTS:
        if service == known:
            return service
    with Session(Access("Check the tracker's address."), progress) as session:
        service = identify(session, address)
    cache.put("tracker-service", str(address), service)
    return service


class _Fetch:
    def __init__(
        self, site: Site, session: Session, cache: Cache, progress: Callable[[str], None]
    ) -> None:
        self._site, self._session, self._cache, self._progress = site, session, cache, progress
        self._client = CLIENTS[site.service]
        self._with_token = bool(session.access.secret)
        self._key = digest(site)
        self._stored = cache.get("tracker", self._key, _StoredCopies) or _StoredCopies()

    def run(self) -> Tracker:
        warnings = []
        try:
            self._resume()
            copy = self._complete(self._start_update())
        except UnavailableError as error:
            if self._stored.whole is None:
                raise TrackerError(f"{error}{self._note_on_resuming()}") from None
            copy = self._stored.whole
            warnings.append(f"Using the copy of the tracker from {_describe_age(copy)}. {error}")
        if not copy.issues:
            warnings.append(f"{self._site.home} has no issues, so commit messages decide.")
        return Tracker(copy.issues, (self._site.home, *copy.homes), tuple(warnings))

    def _resume(self) -> None:
        """Finish an interrupted fetch. The update that follows adds what has changed since."""
        partial = self._stored.partial
        if partial and partial.with_token == self._with_token:
            try:
                self._complete(partial)
            except UnavailableError:
                raise
            except TrackerError:
                self._stored.partial = None  # its cursor may have expired, so start again

    def _start_update(self) -> _Copy:
        copy = self._stored.whole
        # A token may show old items that were hidden without one.
        if copy is None or copy.started is None or self._with_token > copy.with_token:
            pages = self._client.first_pages(self._session, self._site, None)
            return _Copy(self._with_token, pages)
        since = datetime.fromtimestamp(copy.started - _OVERLAP_SECONDS, UTC)
        pages = self._client.first_pages(self._session, self._site, since)
        return _Copy(self._with_token, pages, None, dict(copy.issues), list(copy.homes))

    def _complete(self, copy: _Copy) -> _Copy:
        self._stored.partial = copy
        try:
            self._read_pages(copy)
            self._stored.partial = None
            # These give an empty list for a project that is unknown or private.
            if not copy.issues and self._site.service in ("jira", "bugzilla"):
                raise TrackerError(
                    f"{self._site.home} shows no issues in {self._site.project}. Check that name."
                    f" If it is private: {self._session.access.advice}"
                )
            self._stored.whole = copy
        finally:
            self._save()
        return copy

    def _read_pages(self, copy: _Copy) -> None:
        visited: set[str] = set()
        previous: list[Issue] = []
        saved = 0
        while copy.pending:
            self._progress(f"Fetching {self._site.home}: {len(copy.issues):,} items")
            visited.add(copy.pending[0])
            reply = self._session.get(copy.pending[0])
            page = self._parse(reply)
            repeats = page.following in visited or (page.issues and page.issues == previous)
            if repeats or len(visited) > MAX_PAGES:
                raise TrackerError(
                    f"The pages of {self._site.home} never come to an end."
                    " Export the issues and pass --issues."
                )
            previous = page.issues
            copy.started = copy.started or reply.time
            copy.issues.update((issue.key, issue) for issue in page.issues)
            if page.home and page.home not in copy.homes:
                copy.homes.append(page.home)
            copy.pending[:1] = [page.following] if page.following else []
            if copy.pending and len(copy.issues) > saved * _GROWTH_BETWEEN_SAVES:
                self._save()
                saved = len(copy.issues)

    def _parse(self, reply: Reply) -> IssuePage:
        try:
            return self._client.read_page(self._site, reply)
        except (ValueError, RecursionError):
            raise TrackerError(
                f"{self._session.describe(reply)}, but not with a list of issues."
                f" Check the address. If it needs a login: {self._session.access.advice}"
            ) from None

    def _save(self) -> None:
        partial, secret = self._stored.partial, self._session.access.secret
        # A server may copy the token into its paging links.
        echoed = partial and secret and any(secret in url for url in partial.pending)
        self._cache.put(
            "tracker", self._key, _StoredCopies(self._stored.whole) if echoed else self._stored
        )

    def _note_on_resuming(self) -> str:
        partial = self._stored.partial
        if not (partial and partial.issues and self._cache.file):
            return ""
        return f" The next run goes on from the {len(partial.issues):,} items fetched so far."


def _describe_age(copy: _Copy) -> str:
    fetched = copy.started or 0
    hours = max(time.time() - fetched, 0) / 3600
    age = f"{hours / 24:.0f} days" if hours >= 48 else f"{hours:.1f} hours"
    return f"{datetime.fromtimestamp(fetched, UTC):%Y-%m-%d %H:%M} UTC, {age} old"
