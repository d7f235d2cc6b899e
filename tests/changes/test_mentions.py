import random

import pytest

from defectscan.changes.mentions import find_mentions


def causes(message):
    return [mention.name for mention in find_mentions(message) if mention.is_cause]


@pytest.mark.parametrize(
    "message",
    [
        'Fixes: 1a2b3c4d ("url: allow empty hosts")',
        "This reverts commit 1a2b3c4d.",
        "Regression from 1a2b3c4d, shipped in 8.1",
        "Regression-from: 1a2b3c4d",
        "The bug was introduced in 2.9-dev3 by the\ncommit 1a2b3c4d.",
        "It crashes since commit 1a2b3c4d",
        'Commit 1a2b3c4d ("allow empty hosts") broke the parser.',
        "Caused by https://example.org/team/app/commit/1a2b3c4d",
    ],
)
def test_a_commit_is_named_as_the_cause(message):
    assert causes(message) == ["1a2b3c4d"]


@pytest.mark.parametrize(
    "message",
    [
        "See 1a2b3c4d for a like fix",
        "This must be backported with 1a2b3c4d",
        "It was not introduced by 1a2b3c4d",
        "A regression. The same was done for FTP in 1a2b3c4d",
        "The regression was partly fixed in 1a2b3c4d",
        "Fix a regression\n\n(cherry picked from commit 1a2b3c4d)",
        "Fix a regression\nRef: 1a2b3c4d",
    ],
)
def test_a_commit_is_only_mentioned(message):
    assert find_mentions(message) == [("1a2b3c4d", False)]


def test_a_number_is_a_cause_only_as_the_change_that_did_it():
    assert causes("Fix a regression from #12") == ["#12"]
    assert causes("Broken in https://example.org/team/app/pull/12") == ["#12"]
    assert causes("Fix a regression (#13)\n\nFixes #14") == []


def test_whatever_is_found_stands_in_the_message():
    rng = random.Random(0)
    words = ["introduced", "by", "#12", "1a2b3c4d", "(", '"', "\n", ".", "Fixes:", "/pull/", "7"]
    for _ in range(300):
        message = "".join(word + rng.choice(["", " "]) for word in rng.choices(words, k=12))
        assert all(mention.name.lstrip("#") in message for mention in find_mentions(message))
