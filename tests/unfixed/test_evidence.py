"""Each piece of evidence, on a pair of functions where it is plain to see."""

from difflib import unified_diff
from itertools import pairwise

import pytest

from defectscan.languages import known_language
from defectscan.records.dates import DAY, YEAR
from defectscan.records.history import Patch
from defectscan.records.labels import PastFix
from defectscan.records.statements import SignedFix
from defectscan.unfixed.codebase import Codebase
from defectscan.unfixed.matching import find_matches
from defectscan.unfixed.ordering import Circumstances, evidence_for, least_weight
from defectscan.unfixed.passages import statements_in
from defectscan.unfixed.past_fixes import PastFixes
from defectscan.unfixed.patterns import Pattern
from defectscan.unfixed.signatures import signatures_of_fix
from tests.unfixed.samples import C

FIXED = C.original.replace(C.unfixed, C.fixed)


def signatures(before, after, path="a.c"):
    diff = "".join(unified_diff(before.splitlines(True), after.splitlines(True), n=12))
    return tuple(signatures_of_fix([Patch(path, path, "", "", diff.encode())]))


def evidence(other=C.original, before=C.original, after=FIXED, subject="", elsewhere=""):
    """For the first edit of a fix to one file, in another."""
    texts = {"a.c": after, "b.c": other, "c.c": elsewhere}
    code = Codebase((p, statements_in(known_language(p), t.encode())) for p, t in texts.items())
    edits = [Pattern.of(each) for each in signatures(before, after)]

    def best(pattern, path):
        matches = [match for match in find_matches(pattern, code) if match.path == path]
        return max(matches, key=lambda match: match.run)

    known = Circumstances(best(edits[0].reversed(), "a.c"), 1, edits, edits[:1])
    return evidence_for(best(edits[0], "b.c"), known, subject)


def test_a_plain_copy_has_nothing_against_it():
    found = evidence(subject="Fix a crash when the pool is empty")
    assert (found.verbatim, found.same_uses, found.covered, found.general_fault) == (1, 1, 1, 1)
    assert not any([found.counterpart, found.particular, found.off_topic, found.prepares])


def test_a_function_with_the_opposite_name_is_a_counterpart():
    assert evidence(C.original.replace("read_header", "write_header")).counterpart
    assert not evidence(C.original.replace("read_header", "read_trailer")).counterpart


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


def test_a_check_further_down_the_function_counts_as_handling_it():
    after = C.original.replace(C.unfixed, f"    wipe(buf);\n{C.unfixed}")
    steps = "    step(c);\n" * 12
    found = evidence(
        C.original.replace("    return parse", f"{steps}    wipe(buf);\n    return parse"),
        after=after,
    )
    assert (found.handled, found.handled_further) == (0, 1)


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


def test_an_edit_recurs_if_another_fix_made_it_elsewhere_but_not_if_it_was_picked():
    def fix(commit, path):
        after = C.original.replace("c->received += got", "c->received += clamp(got)")
        return SignedFix(PastFix(commit, "", ""), 0, signatures(C.original, after, path))

    def recurs(*fixes):
        past = PastFixes(fixes)
        return past.recurs(fixes[0], past.patterns(fixes[0])[0])

    assert recurs(fix("1", "a.c"), fix("2", "b.c"))
    assert not recurs(fix("1", "a.c"), fix("2", "a.c"))


def test_more_is_asked_of_a_match_as_days_and_fixes_pass():
    cases = (0, 0, 100), (DAY, 0, 100), (YEAR, 0, 100), (YEAR, 99, 100), (YEAR, 99, 1000)
    assert all(least_weight(*less) < least_weight(*more) for less, more in pairwise(cases))
    assert least_weight(-DAY, 0, 100) == least_weight(0, 0, 1)
