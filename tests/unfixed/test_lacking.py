import pytest

from defectscan import DefectscanError, find_unfixed
from tests.unfixed.samples import SUBJECT, C, fixed_once, places


def stable_branch(repo, sample, **options):
    """Check out a branch that left main just before the fix, whose id this gives."""
    fix = fixed_once(repo, sample, **options)
    repo.git("checkout", "-q", "-b", "stable", "HEAD^")
    return fix


def lacking(repo):
    return places(find_unfixed(repo.path, fixes_from="main"))


def test_a_fix_that_the_branch_lacks_is_listed_at_its_own_place(repo, sample):
    fix = stable_branch(repo, sample)
    assert lacking(repo) == [("lacking", sample.first, fix)]


def test_it_is_found_in_a_file_that_was_renamed(repo):
    fix = stable_branch(repo, C, copy=False)
    repo.git("mv", C.first, "moved.c")
    repo.commit("Move the reader")
    assert lacking(repo) == [("lacking", "moved.c", fix)]


def test_a_fix_that_was_made_again_is_not_listed(repo, sample):
    stable_branch(repo, sample)
    repo.edit(sample.first, sample.unfixed, sample.fixed)
    repo.commit("Bring over some changes")
    assert not lacking(repo)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (C.unfixed, "    if (buf == NULL) { return -1; }\n" + C.unfixed),
        (C.unfixed, "    stats.reads++;\n    if (!buf) abort();\n" + C.unfixed),
        ("pool_alloc(", "pool_alloc_or_die("),
    ],
)
def test_an_altered_backport_is_not_listed(repo, old, new):
    stable_branch(repo, C, copy=False)
    repo.edit(C.first, old, new)
    repo.commit("Bring over some changes")
    assert not lacking(repo)


@pytest.mark.parametrize("message", ["Guard it\n\n(cherry picked from commit {})", SUBJECT])
def test_a_backport_that_says_so_is_believed_until_it_is_reverted(repo, message):
    fix = stable_branch(repo, C)
    repo.commit(message.format(fix), {"pool.c": "void *pool_alloc(void) { abort(); }\n"})
    assert not lacking(repo)
    repo.git("revert", "--no-edit", "HEAD")
    assert lacking(repo) == [("lacking", C.first, fix)]


def test_a_fix_that_its_own_branch_withdrew_is_not_listed(repo):
    fixed_once(repo, C)
    repo.git("revert", "--no-edit", "HEAD")
    repo.git("checkout", "-q", "-b", "stable", "HEAD~2")
    assert not lacking(repo)


def test_a_branch_that_has_every_commit_lacks_nothing(repo):
    fixed_once(repo, C)
    assert not lacking(repo)


def test_an_unknown_revision_is_refused(repo):
    fixed_once(repo, C)
    with pytest.raises(DefectscanError, match="'nowhere' names no commit"):
        find_unfixed(repo.path, fixes_from="nowhere")


def test_a_fix_that_only_swaps_a_variable_is_listed(repo):
    repo.commit("Add the reader", {"a.c": C.original})
    fix = repo.commit("Fix the count", {"a.c": C.original.replace("+= got", "+= len")})
    repo.git("checkout", "-q", "-b", "stable", "HEAD^")
    assert lacking(repo) == [("lacking", "a.c", fix)]


def test_a_backport_is_not_listed_because_a_twin_in_its_file_lacks_it(repo):
    fixed = C.original.replace(C.unfixed, C.fixed).replace(
        "    if (got", "    note(got);\n    if (got"
    )
    repo.commit("Add the readers", {"a.c": C.original + C.original})
    repo.commit(SUBJECT, {"a.c": fixed + C.original})
    repo.git("checkout", "-q", "-b", "stable", "HEAD^")
    repo.commit("Bring over some changes", {"a.c": fixed + C.original})
    assert not lacking(repo)
