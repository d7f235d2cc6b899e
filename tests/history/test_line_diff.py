from io import BytesIO
from random import Random

import pytest

from defectscan.history.hunks import Replacement
from defectscan.history.line_diff import replacements_between
from defectscan.history.revisions import Revision
from defectscan.languages import C


@pytest.mark.parametrize("distinct_lines", [2, 30, 10_000])
def test_the_replacements_turn_the_old_lines_into_the_new(distinct_lines):
    random = Random(distinct_lines)

    def some(most):
        return [b"%d\n" % random.randrange(distinct_lines) for _ in range(random.randint(0, most))]

    for _ in range(300):
        old = some(200)
        new = old.copy()
        for _ in range(random.randint(0, 5)):
            at = random.randint(0, len(new))
            new[at : at + random.randint(0, 6)] = some(6)
        before, after = (b"".join(side) + random.choice([b"", b"end"]) for side in (old, new))
        found = replacements_between(BytesIO(before).readlines(), BytesIO(after).readlines())
        assert Revision.of(C, before, found).content == after


def test_edits_far_apart_are_separate_replacements():
    old = [b"%d\n" % number for number in range(300)]
    new = [*old[:10], b"new\n", *old[10:250], *old[252:]]
    assert replacements_between(old, new) == [
        Replacement(11, 11, b"new\n", 1),
        Replacement(251, 253, b"", 0),
    ]
