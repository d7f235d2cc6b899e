"""From the address that a user gives to a service, its API and a project."""

import re
from typing import Literal, cast, get_args
from urllib.parse import SplitResult, parse_qs, unquote, urlsplit

from msgspec import Struct

from defectscan.errors import ConfigError

Service = Literal["github", "gitlab", "gitea", "jira", "bugzilla"]

_EXAMPLES: dict[Service, str] = {
    "github": "https://github.com/OWNER/REPO",
    "gitlab": "https://gitlab.com/GROUP/PROJECT",
    "gitea": "https://HOST/OWNER/REPO",
    "jira": "https://HOST/browse/KEY",
    "bugzilla": "https://HOST/buglist.cgi?product=NAME",
}
_ALIASES = {"forgejo": "gitea"}
# What shows the service in an address's host and path. The first match counts.
_SIGNS: dict[Service, str] = {
    "github": r"^(?:(?:www\.|api\.)?github\.com|[^/]+\.ghe\.com)/|/api/v3/repos/",
    "gitlab": r"^(?:www\.)?gitlab\.com/|/api/v4/projects/|/-/",
    "gitea": r"^(?:codeberg\.org|gitea\.com)/|/api/v1/repos/",
    "jira": r"^[^/]+\.atlassian\.net/|/(?:browse|projects)/[A-Z][A-Z0-9_]+(?:-\d+)?/",
    "bugzilla": r"\.cgi/$|/rest/bug/$",
}
_FORGE_PATH = re.compile(
    r"(.*?)(?:/api/v\d/repos|/repos)?/([\w.-]+/[\w.-]+?)(?:\.git)?(?:/(?:issues|pulls?)(?:/\d+)?)?"
)
_GITLAB_PATH = re.compile(
    r"(?:(.*)/api/v4/projects)?/([\w.%/-]+?)(?:\.git)?(?:/-/.*|/issues|/merge_requests)?"
)
_JIRA_PATH = re.compile(
    r"(.*?)(?:/jira/(?:software|core|servicedesk)(?:/c)?)?/(?:browse|projects)"
    r"/([A-Za-z]\w+)(?:-\d+)?(?:/.*)?"
)
_BUGZILLA_PAGE = re.compile(r"/(?:\w+\.cgi|rest(?:/bug)?)$")
_MOST_CHARACTERS = 2000


class Site(Struct, frozen=True):
    service: Service
    api: str  # the address that the service's endpoints are under
    project: str
    home: str  # the web address under which its items are cited


class Address(Struct, frozen=True):
    """A tracker's URL, less any credentials. The service is None until its server is asked."""

    service: Service | None
    origin: str
    path: str
    product: str | None

    def __str__(self) -> str:
        return f"{self.origin}{self.path}"


def read_address(url: str) -> Address:
    """Raises ConfigError. Messages never repeat the URL, which may hold a password."""
    parts = _split(url)
    prefix, _, scheme = parts.scheme.rpartition("+")
    prefix = _ALIASES.get(prefix, prefix)
    if scheme not in ("http", "https") or prefix not in ("", *get_args(Service)):
        raise _not_an_address()
    host, path = parts.netloc.rpartition("@")[2].lower(), parts.path.rstrip("/")
    product = parse_qs(parts.query).get("product", [None])[0]
    signs = (service for service, sign in _SIGNS.items() if re.search(sign, f"{host}{path}/"))
    service = cast(Service, prefix) or next(signs, "bugzilla" if product else None)
    return Address(service, f"{scheme}://{host}", path, product)


def _split(url: str) -> SplitResult:
    url = url.strip()
    try:
        parts = urlsplit(url if "://" in url else f"https://{url}")
        usable = parts.hostname and parts.port != 0 and len(url) <= _MOST_CHARACTERS
    except ValueError:
        usable = False
    if not usable or not (parts.path.strip("/") or parts.query or "://" in url):
        raise _not_an_address()
    return parts


def _not_an_address() -> ConfigError:
    return ConfigError(
        f"The tracker is not a web address. Give auto, or a project's page: {_EXAMPLES['github']}"
    )


def locate(address: Address, service: Service) -> Site:
    """Raises ConfigError if the address names no project of that service."""
    origin, path = address.origin, address.path
    if service == "bugzilla" and address.product:
        base = origin + _BUGZILLA_PAGE.sub("", path)
        return Site(service, f"{base}/rest", address.product, base)
    if service == "jira" and (found := _JIRA_PATH.fullmatch(path)):
        base, key = origin + found[1], found[2].upper()
        return Site(service, f"{base}/rest/api/2", key, f"{base}/browse/{key}")
    if service == "gitlab" and (found := _GITLAB_PATH.fullmatch(path)):
        base, project = origin.replace("//www.gitlab.com", "//gitlab.com"), unquote(found[2])
        base += found[1] or ""
        return Site(service, f"{base}/api/v4", project, f"{base}/{project}")
    if service in ("github", "gitea") and (found := _FORGE_PATH.fullmatch(path)):
        if cloud := re.fullmatch(r"https?://(?:www\.|api\.)?(github\.com|.+\.ghe\.com)", origin):
            api, base = f"https://api.{cloud[1]}", f"https://{cloud[1]}"
        else:
            base = origin + found[1]
            api = f"{base}/api/{'v3' if service == 'github' else 'v1'}"
        return Site(service, api, found[2], f"{base}/{found[2]}")
    raise ConfigError(f"{address} names no project. Give an address like {_EXAMPLES[service]}")
