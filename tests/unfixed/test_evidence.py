"""Each piece of evidence, on a pair of functions where it is plain to see."""

from difflib import unified_diff
from itertools import pairwise

import pytest

from defectscan.languages import known_language
from defectscan.records.dates import DAY, YEAR
from defectscan.records.history import Patch
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.evidence import Circumstances, evidence_for
from defectscan.unfixed.matching import find_matches
from defectscan.unfixed.ordering import least_weight
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.patterns import Pattern
from defectscan.unfixed.signatures import signatures_of_fix
from tests.unfixed.samples import C

FIXED = C.original.replace(C.unfixed, C.fixed)


def signatures(before, after, path="a.c"):
    diff = "".join(unified_diff(before.splitlines(True), after.splitlines(True), n=12))
    return tuple(signatures_of_fix([Patch(path, path, "", "", diff.encode())]))


def evidence(
    other=C.original, before=C.original, after=FIXED, subject="", elsewhere="", path="b.c"
):
    """For the first edit of a fix to one file, in another."""
    texts = {"a.c": after, path: other, "c.c": elsewhere}
    code = Codebase((p, statements_in(known_language(p), t.encode())) for p, t in texts.items())
    edits = [Pattern.of(each) for each in signatures(before, after)]

    def best(pattern, path):
        matches = [match for match in find_matches(pattern, code) if match.path == path]
        return max(matches, key=lambda match: match.run)

    known = Circumstances(best(edits[0].reversed(), "a.c"), 1, edits, edits[:1])
    return evidence_for(best(edits[0], path), known, subject)


def test_a_plain_copy_has_nothing_against_it():
    found = evidence(subject="Fix a crash when the pool is empty")
    assert (found.verbatim, found.nearest, found.name_parts) == (1, 1, 1)
    assert (found.same_uses, found.covered, found.edits_in_fix) == (1, 1, 0)
    assert not any([found.particular, found.off_topic, found.names_site, found.other_platform])


def test_renamed_locals_change_no_evidence():
    renamed = C.original.replace("buf", "data").replace("got", "n").replace("len", "size")
    assert evidence(renamed) == evidence()


def test_the_nearest_statements_are_the_two_on_each_side():
    # The head is left aside, so one stands above and two below.
    assert evidence(C.original.replace("if (got < 0)", "wait()")).nearest == pytest.approx(2 / 3)
    assert evidence(C.original.replace("c->received += got", "wait()")).nearest == 1


def test_a_subject_may_name_the_fixed_function_alone():
    other = C.original.replace("read_header", "read_trailer")
    assert evidence(other, subject="Fix a crash on a long header").names_site
    assert not evidence(other, subject="Fix a crash on a long read").names_site


def test_a_file_may_be_for_another_platform():
    assert evidence(path="src/win/b.c").other_platform
    assert not evidence(path="src/window/b.c").other_platform


@pytest.mark.parametrize(
    ("old", "new", "kinds"),
    [
        ("got < 0", "got <= 0", {"edits_test"}),
        ("ERR_READ", "ERR_CLOSED", {"swaps_constant"}),
        ("    c->received += got;\n", "", {"deletion"}),
        (C.unfixed, C.fixed, {"insertion"}),
    ],
)
def test_the_kind_of_edit_is_told(old, new, kinds):
    found = evidence(after=C.original.replace(old, new))
    flags = "edits_test", "swaps_constant", "deletion", "insertion"
    assert {flag for flag in flags if getattr(found, flag)} == kinds


def test_statements_that_stand_in_many_places_count_less():
    assert evidence(elsewhere=C.original * 8).rarity < evidence().rarity - 0.5


def test_other_uses_of_the_tested_variable_are_compared():
    # `buf` is used three times, and one use differs.
    assert evidence(C.original.replace("parse_header", "skip")).same_uses == pytest.approx(2 / 3)


def test_a_subject_may_speak_of_what_only_the_fixed_function_does():
    other = C.original.replace("header", "body")
    assert evidence(other, subject="Fix an empty pool in a header").off_topic == 0.5


def test_an_edit_may_speak_of_what_only_its_own_surroundings_do():
    after = C.original.replace("got < 0", "got < 0 || c->header_only")
    assert evidence(C.original.replace("header", "body"), after=after).particular
    assert not evidence(after=after).particular


def test_an_edit_may_only_prepare_for_another():
    after = C.original.replace(C.unfixed, f"    int was = c->state;\n{C.unfixed}")
    assert not evidence(after=after).prepares
    found = evidence(after=after.replace("buf, got)", "buf, got, was)"))
    assert found.prepares
    assert found.covered < 1


def test_an_edit_may_add_one_more_of_a_series():
    another = "    int more = conn_read(c, tail, len);\n"
    assert evidence(after=C.original.replace("    if (got", f"{another}    if (got")).extends_list
    assert not evidence().extends_list


def test_more_is_asked_of_a_match_as_its_fix_ages_and_the_history_grows():
    cases = (0, 1000), (DAY, 1000), (YEAR, 100), (YEAR, 1000)
    assert all(least_weight(*less) < least_weight(*more) for less, more in pairwise(cases))
    assert least_weight(-DAY, 1000) == least_weight(0, 1000) == least_weight(YEAR, 0)
