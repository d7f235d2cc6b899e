from defectscan.labels.edits import DIRECTIVES, edit_traits, shape_of
from defectscan.records.history import Patch


def shape(path, *lines):
    text = "\n@@ -1 +1 @@\n" + "".join(f"{line}\n" for line in lines)
    return shape_of(Patch(path, path, "", "", text.encode()))


def test_the_sorts_of_token_on_each_side_are_compared():
    edit = shape("a.py", "-if size > limit:", "+if size >= limit and strict:  # or return")
    assert edit_traits([edit]) == {
        *("same if", "same comparison", "more choice"),
        *("same lines", "1+ files", "1+ added", "1+ removed"),
    }


def test_a_preprocessor_condition_is_no_check():
    traits = edit_traits([shape("a.c", "+#if WIDE", "+#endif")])
    assert {"more directive", DIRECTIVES} <= traits
    assert "more if" not in traits


def test_a_commits_files_are_taken_together():
    directive, code = shape("a.h", "+#undef WIDE"), shape("a.c", "-x = 1;", "-y = 2;")
    assert edit_traits([directive, code]) == {
        *("more directive", "fewer assignment", "fewer lines"),
        *("1+ files", "2+ files", "1+ added", "1+ removed", "2+ removed"),
    }


def test_only_the_size_of_a_large_edit_is_taken():
    check = "+if (x) return;"
    assert "more if" in edit_traits([shape("a.c", check)] * 3)
    assert "more if" not in edit_traits([shape("a.c", check)] * 4)
    assert "more if" not in edit_traits([shape("a.c", *[check] * 500)])
