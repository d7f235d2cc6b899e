"""Every link in a real repository's reports leads to what it names, in the commit that it names."""

import re
from urllib.parse import unquote

import pytest

from defectscan.pipeline.api import make_report
from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate
from defectscan.reports import View, render
from tests.reports.html.projects import HOME
from tests.repos import Repo, c_function


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    """Its files are shifted, renamed, staged, untracked, or as they were."""
    repo = Repo(tmp_path_factory.mktemp("edited"))
    repo.git("remote", "add", "origin", f"{HOME}.git")
    names = {"shifted.c": "shifted", "old.c": "renamed", "a b#é.c": "odd", "kept.c": "kept"}
    repo.commit("Start", {path: c_function(name) for path, name in names.items()})
    for value in range(1, 6):
        repo.commit("Fix a crash", {"kept.c": c_function("before") + c_function("kept", value)})
    repo.git("mv", "old.c", "new.c")
    repo.write({"staged.c": c_function("staged")})
    repo.git("add", "staged.c")
    repo.write({"shifted.c": "\n" * 40 + c_function("shifted"), "loose.c": c_function("loose")})
    return repo


def scanned(repo, **request):
    target = locate(Request(repo.path, **request))
    with open_runtime(target) as runtime:
        return make_report(target, runtime, None)


def linked_lines(repo, urls):
    """Fails on a link to a commit, file or line that does not exist."""
    lines = set()
    for url in urls:
        kind, commit, path, line = re.fullmatch(
            rf"{HOME}/(blob|commit)/(\w+)(?:/(.*)#L(\d+))?", url
        ).groups()
        assert repo.git("cat-file", "-t", commit) == "commit"
        if kind == "blob":
            lines.add(repo.git("show", f"{commit}:{unquote(path)}").split("\n")[int(line) - 1])
    return lines


@pytest.mark.parametrize(
    ("request_", "expected"),
    [
        ({}, {"int odd(int x)", "int before(int x)", "int kept(int x)"}),
        ({"diff": "HEAD~"}, {"    return x + 5;"}),
        ({"staged": True}, set()),
    ],
)
def test_links_lead_to_the_lines_that_were_scanned(edited, visit, request_, expected):
    report = scanned(edited, **request_)
    in_markdown = re.findall(r"\]\((https:.*?)\)", render(report, "markdown", View()).decode())
    assert linked_lines(edited, in_markdown) == expected
    page, in_page = visit(report), []
    for name in page.names():
        page.click("tbody .name", name)
        in_page += page.links("body")
    assert linked_lines(edited, set(in_page)) == expected


def test_the_page_has_every_past_fix_and_json_the_newest(edited, visit):
    report = scanned(edited)
    page = visit(report, "#show=kept.c:kept")
    page.click("#details summary", "And 2 earlier")
    assert len(page.texts(".fixes li")) == 5
    assert (
        len(re.findall(b"Fix a crash", render(report, "json", View()))) == 3 + 3
    )  # its file's too
