"""Which token, if any, a site is given."""

import re
from base64 import b64encode
from collections.abc import Mapping
from typing import NamedTuple
from urllib.parse import urlsplit

from defectscan.errors import ConfigError
from defectscan.trackers.sites import Service, Site

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_GITHUB_CLOUD = r"https://(?:github\.com|[\w-]+\.ghe\.com)"
_RED_HAT = r"https://[\w.-]+\.redhat\.com"
_JIRA_CLOUD = r"https://[\w.-]+\.atlassian\.net"
_JIRA_GATEWAY = "https://api.atlassian.com"
_JIRA_USER = ("JIRA_EMAIL", "JIRA_USERNAME", "JIRA_USER")


class _TokenSource(NamedTuple):
    variables: tuple[str, ...]
    host_variables: tuple[str, ...]  # they name the server that the token is for
    usual_origin: str | None = None  # a pattern for that server, if none of them is set


_GITHUB_ENTERPRISE = _TokenSource(("GH_ENTERPRISE_TOKEN", "GITHUB_ENTERPRISE_TOKEN"), ("GH_HOST",))
_SOURCES: dict[Service, _TokenSource] = {
    "github": _TokenSource(("GH_TOKEN", "GITHUB_TOKEN"), ("GITHUB_SERVER_URL",), _GITHUB_CLOUD),
    "gitlab": _TokenSource(
        ("GITLAB_TOKEN",), ("GITLAB_HOST", "CI_SERVER_URL"), r"https://gitlab\.com"
    ),
    "gitea": _TokenSource(("GITEA_TOKEN", "FORGEJO_TOKEN"), ("GITEA_URL", "FORGEJO_URL")),
    "jira": _TokenSource(("JIRA_API_TOKEN", "JIRA_TOKEN"), ("JIRA_URL", "JIRA_SERVER")),
    "bugzilla": _TokenSource(("BUGZILLA_API_KEY",), ("BUGZILLA_URL",)),
}


class Access:
    """What to add to requests for one origin, and what to suggest if they are refused."""

    def __init__(self, advice: str, origin: str = "", secret: str = "") -> None:
        self.advice = advice
        self.origin = origin
        self.gateway: str | None = None  # a second origin of the same service
        self.secret = secret
        self.headers: dict[str, str] = {}
        self.parameters: dict[str, str] = {}

    def redact(self, text: str) -> str:
        for secret in filter(None, (*self.headers.values(), self.secret)):
            text = text.replace(secret.rpartition(" ")[2], "***")
        return text


def origin_of(url: str) -> str:
    """The scheme, host and port, spelled one way. A bare host means https."""
    parts = urlsplit(url if "://" in url else f"https://{url}")
    host = parts.netloc.rpartition("@")[2].lower()
    return f"{parts.scheme}://{host.removesuffix(':443' if parts.scheme == 'https' else ':80')}"


def named_servers(environment: Mapping[str, str]) -> set[str]:
    """The origins that the user's variables name as trackers' servers."""
    sources = (*_SOURCES.values(), _GITHUB_ENTERPRISE)
    values = (environment.get(name, "").strip() for each in sources for name in each.host_variables)
    return {origin_of(value) for value in values if value}


def access_to(site: Site, environment: Mapping[str, str], *, named_by_user: bool) -> Access:
    origin = origin_of(site.home)
    sources = [_SOURCES[site.service]]
    if site.service == "github" and origin != "https://github.com":
        # As in gh, GH_TOKEN comes first on ghe.com.
        sources.insert(1 if re.fullmatch(_GITHUB_CLOUD, origin) else 0, _GITHUB_ENTERPRISE)
    withheld = None
    for source in sources:
        if variable := _first_set(source.variables, environment):
            if _is_meant_for(origin, source, environment, named_by_user):
                return _granted(site, variable, environment)
            withheld = withheld or (
                f"{variable} was not sent, as it may be for another server."
                f" If it is for this one, set {source.host_variables[0]}={origin}."
            )
    return Access(withheld or f"Set {sources[0].variables[0]} to a token that can read issues.")


def _first_set(variables: tuple[str, ...], environment: Mapping[str, str]) -> str | None:
    return next((name for name in variables if environment.get(name, "").strip()), None)


def _is_meant_for(
    origin: str, source: _TokenSource, environment: Mapping[str, str], named_by_user: bool
) -> bool:
    if variable := _first_set(source.host_variables, environment):
        return origin == origin_of(environment[variable].strip())
    if named_by_user and urlsplit(origin).hostname in _LOOPBACK:
        return True  # the user's own tunnel or proxy
    if source.usual_origin:
        return bool(re.fullmatch(source.usual_origin, origin))
    return named_by_user and origin.startswith("https://")


def _granted(site: Site, variable: str, environment: Mapping[str, str]) -> Access:
    token = environment[variable].strip()
    if not (token.isascii() and token.isprintable()) or " " in token:
        raise ConfigError(f"{variable} holds characters that no token has. Copy the token again.")
    advice = f"Check that {variable} is current and can read the project."
    access = Access(advice, origin_of(site.api), token)
    user = _first_set(_JIRA_USER, environment)
    if site.service == "jira" and re.fullmatch(_JIRA_CLOUD, access.origin):
        if not user:
            raise ConfigError(f"Jira Cloud needs the account of {variable} too. Set JIRA_EMAIL.")
        access.gateway = _JIRA_GATEWAY
    # Stock Bugzilla reads its key from the URL. Red Hat's accepts only a bearer token.
    if site.service == "bugzilla" and not re.fullmatch(_RED_HAT, access.origin):
        access.parameters["api_key"] = token
    elif site.service == "gitlab":
        access.headers["PRIVATE-TOKEN"] = token
    elif site.service == "gitea":
        access.headers["Authorization"] = f"token {token}"
    elif site.service == "jira" and user:
        login = b64encode(f"{environment[user].strip()}:{token}".encode()).decode()
        access.headers["Authorization"] = f"Basic {login}"
        access.advice += f" For a Data Center personal token, unset {user}."
    else:
        access.headers["Authorization"] = f"Bearer {token}"
    return access
