import logging
import subprocess
import sys
from base64 import b64encode

import pytest

from defectscan.cache import Cache
from defectscan.errors import ConfigError, TrackerError
from defectscan.labels.kinds import Kinds
from defectscan.records.settings import Settings
from defectscan.trackers import session, tokens
from tests.trackers.servers import (
    HANG_UP,
    SERVERS,
    TOKEN,
    Bugzilla,
    Gitea,
    GitHub,
    GitLab,
    Item,
    JiraCloud,
    JiraDataCenter,
)

DOWN = (502, b"<html>Bad gateway</html>")


@pytest.fixture(params=SERVERS, ids=lambda kind: kind.__name__)
def server(request, start):
    return start(request.param)


def bugs(tracker):
    return [key for key, issue in tracker.issues.items() if Kinds(Settings()).rule_on(issue).bug]


def keys(server, *numbers):
    return [server.key(number) for number in numbers]


def test_every_page_is_read_with_progress(server, load):
    shown = []
    tracker = load(server.url(), progress=shown.append)
    assert list(tracker.issues) == keys(server, 1, 2, 3, 4, 5)
    assert bugs(tracker) == keys(server, 1, 3, 5)
    assert tracker.warnings == ()
    assert any("4 items" in line for line in shown)


def test_a_second_run_asks_only_for_what_changed(server, load):
    load(server.url())
    server.items = [
        Item(1, "enhancement"),
        Item(2, "bug", recent=True),
        Item(6, "bug", recent=True),
    ]
    assert bugs(load(server.url())) == keys(server, 1, 2, 3, 5, 6)


def test_updates_go_by_the_servers_clock_with_an_overlap(start, load):
    server = start(GitHub)
    load(server.url())
    load(server.url())
    assert server.requests[-1].query["since"] == "2023-11-14T22:03:20Z"


def test_half_a_tracker_is_an_error_and_the_next_run_resumes(server, load):
    server.fail_from(2, DOWN)
    with pytest.raises(TrackerError, match=r"502 Bad Gateway.*next run goes on"):
        load(server.url())
    with pytest.raises(TrackerError, match="502"):
        load(server.url())
    server.faults = {}
    server.items[0] = Item(1, "enhancement")  # seen only by a run that starts again
    assert bugs(load(server.url())) == keys(server, 1, 3, 5)


def test_an_interrupt_keeps_the_pages_read_and_later_changes_are_caught(start, load):
    def interrupt(line):
        if "4 items" in line:
            raise KeyboardInterrupt

    server = start(GitHub)
    with pytest.raises(KeyboardInterrupt):
        load(server.url(), progress=interrupt)
    server.items[1] = Item(2, "bug", recent=True)
    assert bugs(load(server.url())) == ["1", "2", "3", "5"]
    assert server.requests[2].query["after"] == "4"


def test_an_expired_cursor_starts_the_fetch_again(start, load):
    server = start(GitHub)
    server.fail_from(1, DOWN)
    with pytest.raises(TrackerError):
        load(server.url())
    server.faults = {len(server.requests): (400, {"message": "Invalid cursor"})}
    assert len(load(server.url()).issues) == 5


def test_offline_the_copy_is_used_and_its_age_is_given(server, load):
    online = load(server.url())
    server.fail_from(len(server.requests), HANG_UP)
    offline = load(server.url())
    assert offline.issues == online.issues
    assert "from 2023-11-14 22:13 UTC" in offline.warnings[0]
    assert "days old" in offline.warnings[0]


def test_a_failed_update_leaves_the_copy_as_it_was(start, load):
    server = start(GitHub)
    load(server.url())
    server.items = [Item(number, "bug", recent=True) for number in range(1, 6)]
    server.fail_from(len(server.requests) + 1, DOWN)
    assert bugs(load(server.url())) == ["1", "3", "5"]


@pytest.mark.parametrize("fault", [DOWN, HANG_UP, (429, {}, {"Retry-After": "7"})])
def test_a_passing_fault_is_retried(server, load, waits, fault):
    server.faults = {1: fault}
    assert len(load(server.url()).issues) == 5
    assert waits == [7 if fault[0] == 429 else 0.5]


@pytest.mark.parametrize(
    ("status", "message", "headers", "wait"),
    [
        (403, "", {"X-RateLimit-Remaining": "0", "X-RateLimit-Reset": "1700000030"}, 31),
        (403, "You have exceeded a secondary rate limit", {}, 60),
        (503, "", {"Retry-After": "Tue, 14 Nov 2023 22:13:40 GMT"}, 20),
    ],
)
def test_a_rate_limit_is_waited_out(start, load, waits, status, message, headers, wait):
    server = start(GitHub)
    server.faults = {1: (status, {"message": message}, headers)}
    assert len(load(server.url()).issues) == 5
    assert waits == [wait]


def test_a_long_rate_limit_stops_at_once_and_suggests_a_token(start, load, waits):
    server = start(GitHub)
    server.faults = {1: (429, {}, {"Retry-After": "3000"})}
    with pytest.raises(TrackerError, match=r"50 more minutes.*Set GH_"):
        load(server.url())
    assert waits == []


def test_a_private_project_needs_its_token_which_is_kept_nowhere(
    server, load, cache, monkeypatch, caplog
):
    caplog.set_level(logging.DEBUG)
    server.private = True
    with pytest.raises(TrackerError, match=r"If it is private: Set \w+_(TOKEN|KEY)"):
        load(server.url())
    monkeypatch.setenv(server.variable, TOKEN)
    assert len(load(server.url()).issues) == 5
    assert TOKEN not in caplog.text
    assert TOKEN.encode() not in cache.file.read_bytes()
    assert b"private title" not in cache.file.read_bytes()


def test_a_bad_token_is_an_error_even_with_a_copy(server, load, monkeypatch):
    monkeypatch.setenv(server.variable, TOKEN)
    load(server.url())
    monkeypatch.setenv(server.variable, "expired-token")
    with pytest.raises(TrackerError, match=f"Check that {server.variable} is current") as caught:
        load(server.url())
    assert "expired-token" not in str(caught.value)


def test_a_new_token_fetches_everything_again(server, load, monkeypatch):
    load(server.url())
    server.items.append(Item(6, "bug"))
    monkeypatch.setenv(server.variable, TOKEN)
    assert len(load(server.url()).issues) == 6


def test_an_unknown_project_is_an_error(server, load):
    with pytest.raises(TrackerError, match=r"Check (the project's|that) name"):
        load(server.url("gadget"))


@pytest.mark.parametrize("kind", [GitHub, GitLab, Gitea])
def test_a_project_without_issues_is_a_warning(start, load, kind):
    server = start(kind)
    server.items = []
    assert "has no issues" in load(server.url()).warnings[0]


def test_a_login_page_is_not_taken_for_an_empty_list(server, load):
    server.fail_from(0, (200, b"<html>Sign in</html>"))
    with pytest.raises(TrackerError, match="not with a list of issues"):
        load(server.url())


@pytest.mark.parametrize("remote", [None, "https://git.example/acme/widget", "{}/acme/other"])
def test_a_tracker_that_only_the_settings_name_is_sent_nothing(server, load, remote):
    remote = remote and remote.format(server.origin)
    for url in server.url(), server.url().rpartition("+")[2]:
        tracker = load(url, named_by_user=False, remote=remote)
        assert (server.requests, tracker.issues) == ([], {})
        assert "pass its address to --tracker" in tracker.warnings[0]


@pytest.mark.parametrize("kind", [GitHub, GitLab, Gitea])
def test_the_settings_may_name_the_remotes_own_tracker(start, load, monkeypatch, kind):
    server = start(kind)
    monkeypatch.setenv(server.variable, TOKEN)
    remote = server.url().partition("+")[2] + ".git"
    assert len(load(f"{server.url()}/issues", named_by_user=False, remote=remote).issues) == 5
    assert not any(request.has_token for request in server.requests)
    monkeypatch.setenv(server.host_variable, server.origin)
    server.private = True
    assert len(load(server.url(), named_by_user=False, remote=remote).issues) == 5


def test_the_settings_cannot_point_a_token_at_another_project(server, load, monkeypatch):
    monkeypatch.setenv(server.variable, TOKEN)
    monkeypatch.setenv(server.host_variable, server.origin)
    options = {"named_by_user": False, "remote": f"{server.origin}/acme/other"}
    assert len(load(server.url(), **options).issues) == 5
    server.private = True
    with pytest.raises(TrackerError, match=r"gets no token\. Pass it to --tracker"):
        load(server.url(), cache=Cache(), **options)
    assert not any(request.has_token for request in server.requests)


def test_an_upgrade_keeps_the_copy(start, load, monkeypatch):
    server = start(GitHub)
    url = server.url().partition("+")[2]
    before = load(url)
    monkeypatch.setattr("defectscan.cache.program_version", lambda: "next")
    server.fail_from(0, DOWN)
    assert load(url).issues == before.issues


@pytest.mark.parametrize("is_scoped", [False, True])
def test_a_scoped_jira_token_goes_through_the_gateway(start, load, monkeypatch, is_scoped):
    site, gateway = start(JiraCloud), start(JiraCloud)
    login = f"Basic {b64encode(f'a@b:{TOKEN}'.encode()).decode()}"
    site.login = gateway.login = login
    site.private = gateway.private = True
    gateway.api = "/ex/jira/c10ud/rest/api/2"
    if is_scoped:
        site.faults = {0: (401, {}), 1: (200, {"cloudId": "c10ud"})}
    monkeypatch.setattr(tokens, "_JIRA_CLOUD", site.origin)
    monkeypatch.setattr(tokens, "_JIRA_GATEWAY", gateway.origin)
    monkeypatch.setenv("JIRA_API_TOKEN", TOKEN)
    monkeypatch.setenv("JIRA_EMAIL", "a@b")
    assert len(load(site.url()).issues) == 5
    assert bool(gateway.requests) == is_scoped


def test_a_redirect_to_another_server_is_followed_without_the_token(
    server, start, load, monkeypatch
):
    other = start(type(server))

    def redirect(request):
        return 301, b"", {"Location": other.link(request)["Link"][1:].partition(">")[0]}

    server.answer = redirect
    monkeypatch.setenv(server.variable, TOKEN)
    assert len(load(server.url()).issues) == 5
    assert server.requests[0].has_token
    assert not any(request.has_token for request in other.requests)


@pytest.mark.parametrize("kind", [GitHub, GitLab])
def test_a_paging_link_to_another_server_gets_no_token(start, load, monkeypatch, kind):
    server, other = start(kind), start(kind)
    server.link = other.link
    monkeypatch.setenv(server.variable, TOKEN)
    assert len(load(server.url()).issues) == 5
    assert [request.has_token for request in other.requests] == [False, False]


@pytest.mark.parametrize(
    ("kind", "reply"),
    [
        (JiraCloud, (200, {"issues": [], "nextPageToken": "2"})),
        (JiraDataCenter, (200, {"issues": [], "total": 5})),
        (Bugzilla, (200, {"bugs": [{"id": 1}]})),
    ],
)
def test_pages_that_go_round_in_circles_are_an_error(start, load, kind, reply):
    server = start(kind)
    server.fail_from(2, reply)
    with pytest.raises(TrackerError, match="never come to an end"):
        load(server.url())


def test_endless_redirects_and_huge_pages_are_errors(start, load, monkeypatch):
    server = start(GitHub)
    server.fail_from(0, (302, b"", {"Location": "/again"}))
    with pytest.raises(TrackerError, match="redirects without end"):
        load(server.url())
    server.faults = {}
    monkeypatch.setattr(session, "MAX_REPLY_BYTES", 10)
    with pytest.raises(TrackerError, match="sent a page of over"):
        load(server.url())


def test_gitlab_merge_requests_are_numbered_apart_and_close_issues(start, load):
    server = start(GitLab)
    request = {"iid": 1, "source_branch": "topic", "description": "Closes #3 and other/app#4"}
    server.merge_requests = (200, [request])
    issues = load(server.url()).issues
    assert (issues["1"].types, issues["!1"].closes) == (("bug",), ("3",))


def test_gitlab_issues_are_read_where_merge_requests_are_turned_off(start, load):
    server = start(GitLab)
    server.merge_requests = (403, {"message": "403 Forbidden"})
    assert len(load(server.url()).issues) == 5


@pytest.mark.parametrize("kind", [GitHub, GitLab, Gitea])
def test_auto_asks_the_remote_what_it_is_and_sends_no_token(start, load, monkeypatch, kind):
    server = start(kind)
    page = server.url().partition("+")[2]
    monkeypatch.setenv(server.variable, TOKEN)
    remote = page.replace("//", f"//user:{TOKEN}@") + ".git"
    tracker = load("auto", remote=remote)
    assert (len(tracker.issues), tracker.homes) == (5, (page,))
    assert not any(each.has_token or "Authorization" in each.headers for each in server.requests)
    server.fail_from(len(server.requests), HANG_UP)
    assert load("auto", remote=remote).issues == tracker.issues


def test_a_server_of_no_known_kind_is_an_error(start, load):
    server = start(GitHub)
    server.fail_from(0, (200, b"<html>Welcome</html>"))
    with pytest.raises(TrackerError, match="Cannot tell which kind"):
        load(f"{server.origin}/acme/widget")


@pytest.mark.parametrize("remote", [None, "/srv/git/widget.git"])
def test_auto_needs_a_remote_on_the_web(load, remote):
    with pytest.raises(ConfigError, match="no remote on a web host"):
        load("auto", remote=remote)


def test_nothing_is_loaded_or_imported_without_a_tracker(load):
    assert load() is None
    code = "import sys, defectscan.trackers.combining; sys.exit('httpx' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
