"""Addresses and tokens, with no requests made."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.errors import ConfigError
from defectscan.trackers.remotes import web_url
from defectscan.trackers.sites import locate, read_address
from defectscan.trackers.tokens import access_to


def site_at(url):
    address = read_address(url)
    return locate(address, address.service)


@pytest.mark.parametrize(
    ("remote", "page"),
    [
        ("git@github.com:acme/widget.git", "https://github.com/acme/widget"),
        ("ssh://git@ssh.github.com:443/acme/widget", "https://github.com/acme/widget"),
        ("ssh://git@Git.Example:2222/a/b/c.git/", "https://git.example/a/b/c"),
        ("git://git.example/a/b.git", "https://git.example/a/b"),
        ("https://me:p@ss@git.example:8443/a/b.git?token=x", "https://git.example:8443/a/b"),
        ("http://localhost:3000/a/b.git", "http://localhost:3000/a/b"),
        ("https://me:pa/ss@git.example/a/b.git", None),
        ("https://git.example/a/<b>", None),
        ("work:acme/widget", None),
        ("/srv/git/widget.git", None),
        ("../widget", None),
        ("file:///srv/git/widget.git", None),
        ("C:/repos/widget", None),
        ("javascript://git.example/alert", None),
    ],
)
def test_a_remote_gives_its_web_page_without_credentials(remote, page):
    assert web_url(remote) == page


@pytest.mark.parametrize(
    ("url", "service", "api", "project"),
    [
        ("https://github.com/a/b", "github", "https://api.github.com", "a/b"),
        ("github.com/a/b.git", "github", "https://api.github.com", "a/b"),
        ("https://me:pw@www.github.com/a/b/issues?q=x", "github", "https://api.github.com", "a/b"),
        ("https://github.com/a/issues", "github", "https://api.github.com", "a/issues"),
        ("https://api.github.com/repos/a/b/issues", "github", "https://api.github.com", "a/b"),
        ("https://x.ghe.com/a/b", "github", "https://api.x.ghe.com", "a/b"),
        ("https://h.example/api/v3/repos/a/b", "github", "https://h.example/api/v3", "a/b"),
        ("https://gitlab.com/a/b/c/-/issues", "gitlab", "https://gitlab.com/api/v4", "a/b/c"),
        (
            "https://h.example/x/api/v4/projects/a%2Fb",
            "gitlab",
            "https://h.example/x/api/v4",
            "a/b",
        ),
        ("https://codeberg.org/a/b", "gitea", "https://codeberg.org/api/v1", "a/b"),
        ("forgejo+https://h.example/x/a/b/issues", "gitea", "https://h.example/x/api/v1", "a/b"),
        ("https://h.example/jira/browse/AB-12", "jira", "https://h.example/jira/rest/api/2", "AB"),
        ("https://h.example/projects/AB/issues", "jira", "https://h.example/rest/api/2", "AB"),
        (
            "https://x.atlassian.net/jira/software/c/projects/AB/boards/1",
            "jira",
            "https://x.atlassian.net/rest/api/2",
            "AB",
        ),
        (
            "https://h.example/b/buglist.cgi?product=A%20B",
            "bugzilla",
            "https://h.example/b/rest",
            "A B",
        ),
        ("https://h.example?product=A", "bugzilla", "https://h.example/rest", "A"),
    ],
)
def test_an_address_gives_its_service_and_project(url, service, api, project):
    site = site_at(url)
    assert (site.service, site.api, site.project) == (service, api, project)


@pytest.mark.parametrize(
    "url",
    [
        "github",
        "ftp://me:secret@h.example/a/b",
        "git@github.com:a/b",
        "https://me:secret@github.com/a",
        "https://h.example:secret/a/b",
        "https://h.example/buglist.cgi?api_key=secret",
        "https://x.atlassian.net",
    ],
)
def test_an_unusable_address_is_refused_without_showing_secrets(url):
    with pytest.raises(ConfigError) as caught:
        site_at(url)
    assert "secret" not in str(caught.value)


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(["https://", "jira+", "a.b", "/", "@", ":", "[", "?", "%", "-", "9"]))
)
def test_any_text_is_an_address_or_a_clear_error(parts):
    try:
        site = locate(read_address("".join(parts)), "gitlab")
    except ConfigError:
        return
    assert site.api.startswith("https://")
    assert "@" not in site.api


GITHUB, ENTERPRISE = "https://github.com/a/b", "github+https://h.example/a/b"
GITLAB, OWN_GITLAB = "https://gitlab.com/a/b", "gitlab+https://h.example/a/b"
JIRA = "https://h.example/browse/AB"


@pytest.mark.parametrize(
    ("url", "variables", "if_named", "if_not_named"),
    [
        (GITHUB, "GITHUB_TOKEN", True, True),
        (GITHUB, "GH_ENTERPRISE_TOKEN", False, False),
        (GITHUB, "GITHUB_TOKEN GITHUB_SERVER_URL", False, False),
        (GITHUB, "GITLAB_TOKEN", False, False),
        ("github+https://github.com.h.example/a/b", "GITHUB_TOKEN", False, False),
        ("github+https://github.com@h.example/a/b", "GITHUB_TOKEN", False, False),
        (ENTERPRISE, "GITHUB_TOKEN", False, False),
        (ENTERPRISE, "GITHUB_TOKEN GITHUB_SERVER_URL", True, True),
        (ENTERPRISE, "GH_ENTERPRISE_TOKEN", True, False),
        (ENTERPRISE, "GH_ENTERPRISE_TOKEN GH_HOST", True, True),
        ("https://x.ghe.com/a/b", "GH_TOKEN", True, True),
        ("https://x.ghe.com/a/b", "GH_TOKEN GITHUB_SERVER_URL", False, False),
        ("github+https://x.ghe.com.h.example/a/b", "GH_TOKEN", False, False),
        (GITLAB, "GITLAB_TOKEN", True, True),
        (GITLAB, "GITLAB_TOKEN GITLAB_HOST", False, False),
        ("http://gitlab.com/a/b", "GITLAB_TOKEN", False, False),
        (OWN_GITLAB, "GITLAB_TOKEN", False, False),
        (OWN_GITLAB, "GITLAB_TOKEN CI_SERVER_URL", True, True),
        ("https://codeberg.org/a/b", "GITEA_TOKEN", True, False),
        (JIRA, "JIRA_API_TOKEN", True, False),
        (JIRA, "JIRA_API_TOKEN JIRA_URL", True, True),
        ("https://h.example:8443/browse/AB", "JIRA_API_TOKEN JIRA_URL", False, False),
        ("http://h.example/browse/AB", "JIRA_API_TOKEN", False, False),
    ],
)
def test_a_token_goes_only_to_the_host_it_is_meant_for(url, variables, if_named, if_not_named):
    environment = {name: "t0ken" if "TOKEN" in name else "h.example" for name in variables.split()}
    for named, sent in ((True, if_named), (False, if_not_named)):
        assert bool(access_to(site_at(url), environment, named_by_user=named).headers) == sent


def test_a_withheld_token_comes_with_the_way_to_allow_it():
    access = access_to(site_at(OWN_GITLAB), {"GITLAB_TOKEN": "t0ken"}, named_by_user=True)
    assert "set GITLAB_HOST=https://h.example" in access.advice


def test_jira_cloud_logs_in_with_an_account_and_its_token():
    site, token = site_at("https://x.atlassian.net/browse/AB"), {"JIRA_API_TOKEN": "t"}
    access = access_to(site, token | {"JIRA_EMAIL": "a@b"}, named_by_user=True)
    assert access.headers == {"Authorization": "Basic YUBiOnQ="}
    assert access.redact("Basic YUBiOnQ=") == "Basic ***"
    with pytest.raises(ConfigError, match="Set JIRA_EMAIL"):
        access_to(site, token, named_by_user=True)


def test_red_hats_bugzilla_gets_its_key_in_a_header():
    site = site_at("https://bugzilla.redhat.com/buglist.cgi?product=Fedora")
    access = access_to(site, {"BUGZILLA_API_KEY": "k"}, named_by_user=True)
    assert (access.headers, access.parameters) == ({"Authorization": "Bearer k"}, {})


def test_a_mangled_token_is_refused_without_being_shown():
    with pytest.raises(ConfigError, match=r"^GITHUB_TOKEN holds characters that no token has\."):
        access_to(site_at(GITHUB), {"GITHUB_TOKEN": "a\nb"}, named_by_user=True)
