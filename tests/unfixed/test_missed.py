import pytest

from defectscan import DefectscanError, find_unfixed
from tests.unfixed.samples import PYTHON, SUBJECT, C, fixed_once, places


def test_a_reworded_copy_is_listed_beside_its_fix(repo, sample):
    fix = fixed_once(repo, sample)
    [found] = find_unfixed(repo.path).unfixed
    assert (found.kind, found.path, found.start_line) == ("missed", sample.second, sample.line)
    assert (found.fix.commit, found.fix.subject, found.fix.issues) == (fix, SUBJECT, ("#12",))
    shown = found.excerpt[found.start_line - found.excerpt_line]
    assert shown == sample.copy.splitlines()[sample.line - 1]
    assert any(line[0] == "+" and sample.fixed.split("\n")[0] in line for line in found.edit.diff)


def test_an_old_fix_still_counts(repo, sample):
    fixed_once(repo, sample)
    repo.commit("Add notes", {"NOTES": "none"}, days_later=1000)
    assert len(find_unfixed(repo.path).unfixed) == 1


def test_a_copy_that_was_mended_in_other_words_is_not_listed(repo, sample):
    fixed_once(repo, sample)
    repo.edit(sample.second, sample.copy_unfixed, sample.copy_fixed)
    repo.commit("Tidy the other reader")
    assert not find_unfixed(repo.path).unfixed


def test_an_edit_that_is_no_fix_is_not_looked_for(repo):
    repo.commit("Add the readers", {C.first: C.original, C.second: C.copy})
    repo.edit(C.first, C.unfixed, C.fixed)
    repo.commit("Add support for small pools")
    assert not find_unfixed(repo.path).unfixed


def test_a_fix_that_was_withdrawn_is_not_looked_for(repo, sample):
    fixed_once(repo, sample)
    repo.git("revert", "--no-edit", "HEAD")
    assert not find_unfixed(repo.path).unfixed


def test_the_places_that_one_fix_missed_are_one_entry(repo):
    repo.commit("Add more", {f"more{n}.c": C.copy.replace("trailer", f"t{n}") for n in range(3)})
    fix = fixed_once(repo, C)
    [found] = find_unfixed(repo.path).unfixed
    paths = sorted(place.path for place in (found, *found.also))
    assert paths == ["more0.c", "more1.c", "more2.c", "second.c"]
    assert found.id == fix[:10]


def test_the_original_of_a_slip_in_copying_is_not_listed(repo):
    def loader(name, checked):
        return (
            f"int load_{name}(struct ssl *s)\n{{\n    lock_store(s->store);\n"
            f"    if (!is_readable(s->{checked}_file))\n        return fail(s, ERR_FILE);\n"
            f"    use_{name}(s, s->{name}_file);\n    return unlock_store(s->store);\n}}\n"
        )

    repo.commit("Add TLS", {"cert.c": loader("cert", "cert"), "key.c": loader("key", "cert")})
    repo.commit("Fix the check of the key file", {"key.c": loader("key", "key")})
    assert not find_unfixed(repo.path).unfixed


def test_a_fix_to_a_message_is_not_looked_for(repo):
    repo.commit("Add the readers", {"a.py": PYTHON.original, "b.py": PYTHON.original})
    repo.commit("Fix a wrong error", {"a.py": PYTHON.original.replace("too old", "over the limit")})
    assert not find_unfixed(repo.path).unfixed


def test_a_folder_is_searched_with_the_fixes_of_the_whole_repository(repo):
    repo.commit("Add more", {"lib/third.c": C.copy})
    fix = fixed_once(repo, C)
    report = find_unfixed(repo.path / "lib")
    assert places(report) == [("missed", "lib/third.c", fix)]
    assert not report.unfixed[0].also


def test_uncommitted_edits_count_unless_a_revision_is_named(repo):
    fixed_once(repo, C)
    repo.edit(C.second, C.copy_unfixed, C.copy_fixed)
    assert not find_unfixed(repo.path).unfixed
    assert find_unfixed(repo.path, rev="HEAD").unfixed


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_line_ends_and_encodings_do_not_matter(repo, sample, encoding):
    fixed_once(repo, sample)
    clean = find_unfixed(repo.path).unfixed
    repo.write({sample.second: sample.copy.replace("\n", "\r\n").encode(encoding)})
    assert find_unfixed(repo.path).unfixed == clean


def test_a_warm_run_equals_a_cold_one(repo):
    fixed_once(repo, C)
    assert (
        find_unfixed(repo.path) == find_unfixed(repo.path) == find_unfixed(repo.path, cache=False)
    )


def test_a_repository_without_commits_has_none(repo):
    repo.write({"a.c": C.original})
    assert find_unfixed(repo.path).unfixed == ()


def test_a_plain_folder_is_refused(tmp_path):
    with pytest.raises(DefectscanError, match="needs a git repository"):
        find_unfixed(tmp_path)


def test_a_leak_is_listed_though_the_next_statement_releases_the_same_thing(repo):
    leaky = "int f(char *p)\n{\n    FILE *in = open_file(p);\n    if (load(in) < 0) {\n"
    leaky += "        return -1;\n    }\n    fclose(in);\n    return 0;\n}\n"
    repo.commit("Add the loaders", {"a.c": leaky, "b.c": leaky})
    fix = repo.commit("Fix a leak", {"a.c": leaky.replace("return -1", "fclose(in); return -1")})
    assert places(find_unfixed(repo.path)) == [("missed", "b.c", fix)]


def test_a_fix_in_one_language_says_nothing_of_another(repo):
    steps = "x = fetch(key);\ny = decode(x, LIMIT);\nstore(key, y);\n"
    repo.commit("Add the steps", {"a.c": steps, "b.cpp": steps, "c.py": steps})
    fix = repo.commit("Fix an overflow", {"a.c": steps.replace("LIMIT", "LIMIT - 1")})
    report = find_unfixed(repo.path)
    assert (places(report), report.unfixed[0].also) == ([("missed", "b.cpp", fix)], ())


def test_a_plain_copy_outlasts_many_later_fixes_and_a_looser_one_does_not(repo):
    loose = C.copy.replace("link->received += n", "count(n)").replace("conn_fail", "give_up")
    files = {"a.c": C.original, "plain.c": C.original, "loose.c": loose, "other.py": "x = 0\n"}
    repo.commit("Add the readers", files)
    repo.edit("a.c", C.unfixed, C.fixed)
    fix = repo.commit(SUBJECT)
    assert [place.path for place in find_unfixed(repo.path).unfixed[0].also] == ["loose.c"]
    for number in range(1, 91):
        repo.commit("Fix a wrong value", {"other.py": f"x = {number}\n"}, days_later=10)
    report = find_unfixed(repo.path)
    assert (places(report), report.unfixed[0].also) == ([("missed", "plain.c", fix)], ())


def test_edits_close_together_in_one_function_are_one_place(repo):
    repo.commit("Add the readers", {"a.c": C.original, "b.c": C.original})
    repo.edit("a.c", C.unfixed, C.fixed)
    repo.edit("a.c", "c->received += got", "c->received += min(got, len)")
    repo.commit(SUBJECT)
    [found] = find_unfixed(repo.path).unfixed
    assert (found.start_line, found.end_line, found.also) == (3, 7, ())


@pytest.mark.parametrize("check", ["assert(buf != NULL);", "TRACE_STATE(c, buf);"])
def test_an_assertion_or_a_trace_is_not_looked_for(repo, check):
    repo.commit("Add the readers", {"a.c": C.original, "b.c": C.original})
    repo.commit(SUBJECT, {"a.c": C.original.replace(C.unfixed, f"    {check}\n{C.unfixed}")})
    assert not find_unfixed(repo.path).unfixed


def test_a_place_without_a_variable_that_the_edit_needs_is_not_listed(repo):
    limited = C.original.replace("size_t len)", "size_t len, int most)")
    repo.commit("Add the readers", {"a.c": limited, "b.c": C.copy})
    repo.commit(SUBJECT, {"a.c": limited.replace("got < 0", "got < 0 || got > most")})
    assert not find_unfixed(repo.path).unfixed


def test_a_variable_that_the_fix_declares_is_not_wanted_of_the_place(repo):
    repo.commit("Add the readers", {"a.c": C.original, "b.c": C.original})
    repo.edit("a.c", "    char *buf =", "    size_t most;\n    char *buf =")
    repo.edit("a.c", "if (got < 0)", "if (got < 0 || limit_of(c, &most) < got)")
    fix = repo.commit(SUBJECT)
    assert places(find_unfixed(repo.path)) == [("missed", "b.c", fix)]


@pytest.mark.parametrize("test", ["!buf", "unlikely(buf == NULL)", "buf == nullptr"])
def test_a_restyled_test_is_not_looked_for(repo, test):
    guarded = C.original.replace(C.unfixed, C.fixed.replace("!buf", "buf == NULL"))
    repo.commit("Add the readers", {"a.cc": guarded, "b.cc": guarded})
    repo.commit(SUBJECT, {"a.cc": guarded.replace("buf == NULL", test)})
    assert not find_unfixed(repo.path).unfixed


def test_an_inverted_test_is_no_restyling(repo):
    guarded = C.original.replace(C.unfixed, C.fixed.replace("!buf", "buf != NULL"))
    repo.commit("Add the readers", {"a.c": guarded, "b.c": guarded})
    fix = repo.commit(SUBJECT, {"a.c": guarded.replace("buf != NULL", "!buf")})
    assert places(find_unfixed(repo.path)) == [("missed", "b.c", fix)]


def test_a_place_that_has_the_inserted_statement_a_little_further_on_is_not_listed(repo):
    step = "    c->flags |= READING;\n"
    late = C.original.replace("    return parse", f"{step}    return parse")
    before = C.original.replace("    int got", "    c->flags &= READING;\n    int got")
    late = late.replace("    int got", "    c->flags &= READING;\n    int got")
    repo.commit("Add the readers", {"a.c": before, "b.c": late})
    repo.commit(SUBJECT, {"a.c": before.replace("    c->flags &=", f"{step}    c->flags &=")})
    assert not find_unfixed(repo.path).unfixed


def test_an_idiom_is_not_listed_though_as_many_copies_are(repo):
    idiom = "int f{0}(struct conn *c)\n{{\n    int rc = start{0}(c);\n    if (rc < 0)\n"
    idiom += "        return rc;\n    return finish{0}(c);\n}}\n"
    repo.commit("Add steps", {f"step{n}.c": idiom.format(n) for n in range(25)})
    repo.commit("Fix a hang", {"step0.c": idiom.format(0).replace("rc < 0", "rc <= 0")})
    assert not find_unfixed(repo.path).unfixed

    repo.commit("Add more", {f"more{n}.c": C.copy for n in range(24)})
    fixed_once(repo, C)
    [found] = find_unfixed(repo.path).unfixed
    assert len(found.also) == 24
