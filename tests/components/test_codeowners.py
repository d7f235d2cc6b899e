"""The rules are those of GitHub's "About code owners" and GitLab's "Syntax of CODEOWNERS file"."""

import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.components.codeowners import read_codeowners
from defectscan.components.globs import Glob


def owners(text, path, site):
    return " ".join(read_codeowners({"CODEOWNERS": text}, site).owners_of(path))


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/b/c.c", True, True),
        ("*.c", "a/.b.c", True, True),
        ("*.C", "a/b.c", False, False),
        ("b?.c", "b1.c", True, True),
        ("/*", "a/b.c", False, False),
        ("/b.c", "a/b.c", False, False),
        ("net/", "src/net/tls/a.c", True, True),
        ("/net/", "src/net/a.c", False, False),
        ("a.c/", "a.c", False, False),
        ("/net/*", "net/a.c", True, True),
        ("/net/*", "net/tls/a.c", False, False),
        ("/net/*/a.c", "net/tls/a.c", True, True),
        ("/net/**/a.c", "net/a.c", True, True),
        ("/net/**/a.c", "net/x/y/a.c", True, True),
        (r"my\ code/", "my code/a.c", True, True),
        (r"a\*.c", "ab.c", False, False),
        ("net/a.c", "src/net/a.c", False, True),
        ("/net", "net/tls/a.c", True, False),
        ("**/net", "src/net/a.c", True, False),
        ("/net/**", "net/tls/a.c", True, False),
        ("*.[ch]", "a.h", False, True),
        (r"\#a.c", "#a.c", False, True),
    ],
)
def test_each_host_matches_patterns_in_its_own_way(pattern, path, on_github, on_gitlab):
    found = [bool(owners(f"{pattern} @a", path, site)) for site in ("github.com", "gitlab.com")]
    assert found == [on_github, on_gitlab]


@pytest.mark.parametrize("site", ["github.com", "gitlab.com"])
def test_the_last_matching_rule_decides_even_if_it_names_nobody(site):
    text = "# all\r\n/src/a.c @first\r\n*\t@org/all dev@example.org\r\n\r\n  /src/free/\r\n"
    assert owners(text, "src/a.c", site) == "@org/all dev@example.org"
    assert owners(text, "src/free/a.c", site) == ""


def test_github_skips_an_invalid_line_where_gitlab_skips_only_the_word():
    text = "* @all\n*.c @a someone\n*.h @b # ask @c\n!*.py"
    assert [owners(text, f, "github.com") for f in ("a.c", "a.h", "a.py")] == ["@all", "@b", "@all"]
    assert [owners(text, f, "gitlab.com") for f in ("a.c", "a.h", "a.py")] == ["@a", "@b @c", ""]
    assert read_codeowners({"CODEOWNERS": text}, "github.com").invalid_lines == [2, 4]


SECTIONS = """
* @all
[Core code][2] @core @@maintainer
/src/
/src/net/ @net
!/src/gen/
/src/gen/kept.c @late
^[Security]
tls.c @group/sub/security
[Unclosed
/lib/ @lib
[CORE CODE] @legacy
/src/old/
"""


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        ("main.c", "@all"),
        ("src/a.c", "@all @core @@maintainer"),
        ("src/net/tls.c", "@all @net @group/sub/security"),
        ("src/gen/kept.c", "@all"),
        ("src/gen/tls.c", "@all @group/sub/security"),
        ("lib/tls.c", "@all @lib"),
        ("src/old/a.c", "@all @legacy"),
    ],
)
def test_each_gitlab_section_names_its_own_owners(path, expected):
    assert owners(SECTIONS, path, site="") == expected


@pytest.mark.parametrize(
    ("files", "site", "used"),
    [
        ([".github/", "", "docs/", ".gitlab/"], "github.com", ".github/"),
        ([".github/", "", "docs/", ".gitlab/"], "gitlab.example.org", ""),
        (["docs/", ".gitlab/"], "gitlab.com", "docs/"),
        ([".github/", "docs/"], "", ".github/"),
        ([".gitlab/"], "github.com", ".gitlab/"),
    ],
)
def test_the_first_file_that_the_host_looks_for_is_used(files, site, used):
    texts = {f"{folder}CODEOWNERS": "* @a" for folder in files}
    assert read_codeowners(texts, site).file == f"{used}CODEOWNERS"


def test_a_file_in_any_other_place_is_ignored():
    assert read_codeowners({"src/CODEOWNERS": "* @a"}, "github.com") is None


def test_an_owner_spelt_in_two_ways_is_one_owner():
    assert owners("*.h @Team\n*.c @team @TEAM", "a.c", "github.com") == "@Team"


def test_a_pattern_full_of_wildcards_is_no_trouble():
    text = f"{'**/a/' * 40}{'*a' * 40}b @a"
    assert owners(text, f"{'a/' * 80}{'a' * 200}", "github.com") == ""


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.lists(st.sampled_from(["**", "*", "a", "b", "a*"]), max_size=5),
    st.lists(st.sampled_from(["a", "b", "ab"]), min_size=1, max_size=5),
)
def test_a_glob_agrees_with_the_regular_expression_that_it_stands_for(parts, names):
    pieces = ["(?:[ab]+/)*" if p == "**" else p.replace("*", "[ab]*") + "/" for p in parts]
    assert Glob(parts).matches(names) == bool(re.fullmatch("".join(pieces), "/".join(names) + "/"))
