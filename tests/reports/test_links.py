import pytest

import defectscan
from defectscan.reports import View, render
from defectscan.reports.links import Links
from tests.reports import samples
from tests.repos import c_function


def links(web_url, **fields):
    return Links(samples.report(web_url=web_url, revision="abc", **fields))


@pytest.mark.parametrize(
    ("host", "file", "commit"),
    [
        ("github.com", "blob/abc/a%20%28b%29.c#L7", "commit/def"),
        ("gitlab.example.org", "-/blob/abc/a%20%28b%29.c#L7", "-/commit/def"),
        ("bitbucket.org", "src/abc/a%20%28b%29.c#lines-7", "commits/def"),
        ("codeberg.org", "src/commit/abc/a%20%28b%29.c#L7", "commit/def"),
    ],
)
def test_each_site_has_its_own_layout(host, file, commit):
    home = f"https://{host}/team/app"
    assert links(home).file("a (b).c", 7) == f"{home}/{file}"
    assert links(home).commit("def") == f"{home}/{commit}"


def test_only_the_sites_own_issues_are_linked():
    site = links("https://github.com/team/app")
    assert site.issue("#12") == "https://github.com/team/app/issues/12"
    assert site.issue("PROJ-12") is None


@pytest.mark.parametrize("web_url", [None, "javascript://x/%0Aalert(1)", "/srv/app.git"])
def test_only_a_web_address_is_linked(web_url):
    assert (links(web_url).file("a.c", 1), links(web_url).commit("def")) == (None, None)


def test_a_name_that_is_not_utf_8_is_linked_by_its_bytes():
    assert links("https://github.com/team/app").file("caf\\xe9.c").endswith("/abc/caf%e9.c")


@pytest.mark.parametrize(
    ("message", "known"),
    [
        ("Fix #12", False),
        ("Fix https://trac.example.org/ticket/12", False),
        ("Fix https://github.com/parent/app/issues/12", False),
        ("Fix https://github.com/team/app/issues/12", True),
    ],
)
def test_a_number_is_the_sites_issue_only_if_history_says_so(repo, message, known):
    repo.git("remote", "add", "origin", "git@github.com:Team/app.git")
    repo.commit("Start", {"a.c": c_function("f")})
    repo.commit(message, {"a.c": c_function("f", 1)})
    repo.commit("Fix a crash\n\nCloses #13", {"a.c": c_function("f", 2)})
    assert bool(Links(defectscan.scan(repo.path)).issue("#13")) == known


@pytest.mark.parametrize("format", ["markdown", "html"])
def test_links_hold_no_credentials(format):
    report = samples.report(web_url="https://me:hunter2@github.com/team/app?token=hunter2")
    content = render(report, format, View())
    assert b"https://github.com/team/app/blob/" in content
    assert b"hunter2" not in content
