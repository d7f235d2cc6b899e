from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.message_accuracy import measure, read_examples
from defectscan.labels.messages import read_message
from tests.labels.test_edits import shape

LABELLED = Path(__file__).parents[2] / "../shared/data/commits/labelled_messages.csv"


@pytest.mark.parametrize(
    "message",
    [
        "Fix the length of the last chunk",
        "fix(parser)!: accept an empty list",
        "BUG/MINOR: quic: release the stream",
        "BUG: wrong dtype",
        "[3.12] url: fixed port parsing (#12)",
        "Fix comment parsing",
        "Fix whitespace handling in headers",
        "Fix formatting of negative dates",
        "Fix build_request() for empty bodies",
        "Fix typo that crashed the server",
        "Fix the docs and fix the retry count",
        "Fixed size of the header buffer",
        "refactor: split the pool and fix a leak",
        "Avoid a use-after-free when closing",
        "Don't crash on empty input",
        "Add missing unlock",
        "Add a bounds check to prevent overflow",
        "Return the correct offset",
        'Revert "Cache the parsed address"',
        'Take the lock first\n\nFixes: 0123456789ab ("Add the pool")',
        "Count empty packets\n\nReported-by: Someone",
        "Limit the header size\n\nCVE-2024-12345",
        "Escape quotes in the realm\n\nFixes #12",
        "Allow null keys\n\nFixed a bug where they were dropped.",
        "Copy the name\n\nIt was freed too early, which caused a crash.",
        "Add a retry limit and fix header parsing",
        "Add a retry limit - fix header parsing",
        "Add a fix for empty hosts",
        "Fix the workaround for errata 843419",
        "Fix a crash on exit\n\nmain.c:3:5: warning: use after free [-Wuse-after-free]",
        "Fix the shift\n\nhash.c:9:14: runtime error: shift exponent 64 is too large",
        "BUG/MINOR: report the line\n\nIt printed a.cfg:0: error: bad key",
        "Keep the cursor inside the window 🐛",
        "🔒️ Escape the realm",
        "Merge pull request #7 from acme/fix_retry_count\n\nCount retries once",
    ],
)
def test_a_fix_is_recognised(message):
    assert read_message(message).fix


@pytest.mark.parametrize(
    "message",
    [
        "",
        "Use a table for the opcodes\n\nCloses #12",
        "Add a prefix option\n\nFixes #12",
        "Add fixtures for debugging",
        "Fixed #12 - Add support for long names",
        "ftp: drop support for one cipher\n\nReported-by: Someone",
        "Use a fixed-size buffer",
        "Support fixed point numbers",
        "Add a crash handler",
        "Add a regression test",
        "Update the bug report template",
        "Rename `fix` to `mend`",
        "Reorder the checks (not a bug fix)",
        "Return early\n\nThis doesn't fix the problem.",
        "Avoid the wrong idiom\n\nNo functional change.",
        "Fix typo",
        "fix: spelling in the help text",
        "Fix the build on Windows",
        "Fix some compiler warnings",
        "Fix overflow warning",
        "Fix -Wshadow",
        "ssh: fix `-Wnull-dereference` in 32-bit builds",
        "Fix link in docs",
        "Minor doc fix (#12)",
        "style fixes",
        "Fix mypy errors",
        "Fix flaky test",
        "Remove dead code\n\nThis avoids an uninitialized variable.",
        "docs: fix the example's crash",
        "feat: retry when the connection fails",
        "MINOR: quic: do not copy the frame",
        'Revert "Revert "Cache the parsed address""',
        'Revert "ci: try a newer image"',
        "Report the position fix quality",
        "Show the fix age in seconds",
        "Add FIX session recovery",
        "Split fix.c and Gps::fix",
        "url: don't log the state\n\nThis doesn't seem useful to users.\n\nCloses #12",
        "cspell: update the list, fix issues found",
        "lib: match the masks\n\nFixing:\nlib/a.c:6:2: error: format '%u' expects\n\nBug: http://a",
        "Use a macro\n\na.c:2:5: error: never run [-Werror]\n\nReported-by: Someone\nFixes #12",
        "Fix the cast\n\nsha.h(75,8): error C2011: redefinition",
        "Fix the order of objects\n\nundefined reference to `sin'",
        "✏️ Fix the greeting",
        ":rotating_light: Fix the shadowed name",
        "✨ Handle invalid input when empty",
        "Pool connections (#9)\n\n* first try\n\n* fix a crash\n\n* fix the bug",
    ],
)
def test_other_work_is_not_a_fix(message):
    assert not read_message(message).fix


def test_a_claim_gives_its_reason_and_says_whether_it_is_explicit():
    stated, hinted = read_message("Fix the count"), read_message("Plug a leak")
    assert (stated.why, stated.explicit) == ('the subject says "fix"', True)
    assert (hinted.why, hinted.explicit) == ('the message says "leak", "plug"', False)


GUARD = [shape("a.c", "+if (size > limit)", "+    return -1;")]
REWRITE = [shape("a.c", *["-old(first);"] * 90, *["+new(first);"] * 200)] * 6


@pytest.mark.parametrize(
    "message",
    [
        "Check the size before copying",
        "telnet: abort on a bad sequence\n\nReported-by: Someone",
        "Reject empty host names",
        "Close the file on error",
    ],
)
def test_a_fix_told_by_its_new_behaviour_is_inferred(message):
    verdict = read_message(message, GUARD)
    assert (verdict.fix, verdict.explicit) == (True, False)
    assert verdict.why.endswith('", and the edit adds a check')


def test_the_edit_settles_a_message_that_could_be_either():
    assert read_message("Handle wide strings", GUARD).fix
    assert not read_message("Handle wide strings", REWRITE).fix


@pytest.mark.parametrize("message", ["Raise the limit", "More work", "wip", "Use the new table"])
def test_an_edit_alone_makes_no_fix(message):
    assert not read_message(message, GUARD).fix


def test_a_stated_fix_is_doubted_only_with_a_reason():
    assert read_message("Fix the pool", REWRITE).fix
    directives = [shape("a.c", "+#ifdef _MSC_VER", "+#include <io.h>", "+#endif")]
    verdict = read_message("Fix the MSVC macros for tests", directives)
    assert not verdict.fix
    assert verdict.why == 'the subject says "fix", but it changes little but preprocessor lines'


@pytest.mark.parametrize(
    "message",
    ["wip", "Update main.c", "more changes", "Add files via upload", "Hata giderildi", "."],
)
def test_a_message_may_tell_nothing(message):
    assert not read_message(message).informative


@pytest.mark.parametrize(
    "message", ["Add dark mode", "cleanup", "Fix typo", "Read the port first", "新增导出功能"]
)
def test_a_short_message_may_tell_enough(message):
    assert read_message(message).informative


def test_the_trailers_of_a_huge_message_are_read():
    assert read_message(f"Take the lock\n\n{'word ' * 200_000}\nFixes: 0123456789ab").fix


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(["fix", "revert", "a", "in", *" \n:[](`#"]) | st.text(max_size=3)))
def test_any_message_gets_a_printable_reason(parts):
    why = read_message("".join(parts)).why
    assert why.isprintable()
    assert why.startswith(("the ", "it "))


@pytest.mark.skipif(not LABELLED.exists(), reason="the labelled messages are not distributed")
def test_the_rules_agree_with_peoples_labels():
    accuracy = measure(read_examples(LABELLED))
    assert accuracy.f1 >= 0.80
    assert accuracy.precision >= 0.82
