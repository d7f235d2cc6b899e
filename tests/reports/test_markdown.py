from html.parser import HTMLParser

import cmarkgfm
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from defectscan.reports import View, render
from defectscan.reports.wording import printable
from tests.reports import samples
from tests.reports.expected import assert_as_expected


class Rendered(HTMLParser):
    """What GitHub's own parser makes of a report, with raw HTML let through."""

    def __init__(self, report, **view):
        super().__init__()
        self.tags, self.text = [], ""
        markdown = render(report, "markdown", View(**view)).decode()
        raw = cmarkgfm.Options.CMARK_OPT_UNSAFE
        self.feed(cmarkgfm.github_flavored_markdown_to_html(markdown, raw))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data.replace("\N{WORD JOINER}", "")


def report_of(words):
    function = samples.function(name=words, path=f"{words}.c", reasons=(f"in {words} here",))
    return samples.report([function])


@pytest.mark.parametrize(
    ("name", "report"), [("change", samples.change(diff="f6" * 20)), ("plan", samples.plan())]
)
def test_report_reads_as_expected(name, report):
    assert_as_expected(
        f"{name}.md", render(samples.held_to(0.5, report), "markdown", View()).decode()
    )


def test_a_scan_lists_twenty_under_a_heading_row():
    assert Rendered(samples.report()).tags.count("tr") == 21


PIECES = [*"\\`*_[]()<>|~$&#@!:;. \na1", "www.", "https://", "a.org", "&lt;", "<!--", "<b>", "__"]


@settings(derandomize=True, max_examples=400, deadline=None)
@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join))
def test_users_text_shows_as_written_and_adds_no_element(words):
    page = Rendered(report_of(words))
    assert page.tags == Rendered(report_of("plain")).tags
    assert f"{printable(words)}.c:100" in page.text
    assert f"in {printable(words)} here" in page.text


def test_users_text_is_plain_wherever_it_appears():
    page = Rendered(samples.awkward_change())
    assert not {"b", "img", "em", "script"} & set(page.tags)
    assert page.tags.count("td") == 6
    assert b"@team" not in render(samples.awkward_change(), "markdown", View())
