import pytest

from defectscan import scan
from tests.unfixed.samples import PYTHON, C, fixed_once, places


def staged(repo, files=None, **settings):
    repo.write(files or {})
    repo.git("add", "-A")
    return scan(repo.path, staged=True, **settings)


def test_an_edit_to_one_of_two_twins_points_at_the_other(repo, sample):
    repo.commit("Add the readers", {sample.first: sample.original, sample.second: sample.copy})
    repo.edit(sample.first, sample.unfixed, sample.fixed)
    [found] = staged(repo).unfixed
    assert (found.kind, found.path, found.start_line) == ("twin", sample.second, sample.line)
    assert (found.fix, found.edit.path) == (None, sample.first)
    assert not staged(repo, dismiss=[found.id]).unfixed

    repo.edit(sample.second, sample.copy_unfixed, sample.copy_fixed)
    assert not staged(repo).unfixed


def test_a_twin_may_be_the_next_function(repo, sample):
    repo.commit("Add the readers", {sample.first: sample.original + sample.copy})
    repo.edit(sample.first, sample.unfixed, sample.fixed)
    assert places(staged(repo)) == [("twin", sample.first, None)]


@pytest.mark.parametrize("in_new_file", [True, False])
def test_new_code_that_reads_as_before_a_fix_names_it(repo, sample, in_new_file):
    fix = fixed_once(repo, sample, copy=False)
    path = sample.second if in_new_file else sample.first
    before = "" if in_new_file else (repo.path / path).read_text()
    assert places(staged(repo, {path: f"{before}\n{sample.copy}"})) == [("copied", path, fix)]


def test_a_copy_of_the_fixed_code_is_fine(repo, sample):
    fixed_once(repo, sample, copy=False)
    assert not staged(repo, {sample.second: (repo.path / sample.first).read_text()}).unfixed


def test_unfixed_code_that_a_change_only_moves_or_adjoins_is_not_its_doing(repo):
    repo.commit("Add a module", {"third.c": "int x;\n" * 40})
    fixed_once(repo, C)
    assert not staged(repo, {C.second: C.copy + "int y;\n"}).unfixed
    assert not staged(repo, {C.second: None, "third.c": "int x;\n" * 40 + C.copy}).unfixed


def test_undoing_a_fix_names_it(repo, sample):
    fix = fixed_once(repo, sample, copy=False)
    assert places(staged(repo, {sample.first: sample.original})) == [("undone", sample.first, fix)]


def test_a_fix_is_followed_through_a_rename_and_later_edits(repo):
    fix = fixed_once(repo, C, copy=False)
    repo.git("mv", C.first, "moved.c")
    repo.commit("Move the reader")
    repo.edit("moved.c", "ERR_MEMORY", "ERR_POOL")
    repo.commit("Rename an error")
    assert places(staged(repo, {"moved.c": C.original})) == [("undone", "moved.c", fix)]


def test_removing_only_the_guard_of_a_fix_names_it(repo):
    repo.commit("Add the reader", {"a.c": C.original})
    repo.edit("a.c", "if (got < 0)", "if (got < 0 || got > len)")
    repo.edit("a.c", "c->received += got", "c->received += (size_t)got")
    fix = repo.commit("Fix an overflow")
    repo.edit("a.c", " || got > len", "")
    assert places(staged(repo)) == [("undone", "a.c", fix)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("record is None", "not record"),
        ("record", "entry"),
        ("    if record is None:\n        return None\n", "    require(record)\n"),
        ("return None", "raise KeyError(key)"),
    ],
)
def test_rewording_a_guard_does_not_undo_it(repo, old, new):
    fixed_once(repo, PYTHON, copy=False)
    text = (repo.path / PYTHON.first).read_text()
    assert not staged(repo, {PYTHON.first: text.replace(old, new)}).unfixed


def test_deleting_the_fixed_function_does_not_undo_the_fix(repo, sample):
    fixed_once(repo, sample, copy=False)
    assert not staged(repo, {sample.first: sample.comment.format("Nothing is left.")}).unfixed


def test_a_comment_in_the_place_of_a_guard_dismisses_its_removal(repo):
    fixed_once(repo, C, copy=False)
    excused = C.original.replace(C.unfixed, "    /* defectscan: ignore */\n" + C.unfixed)
    assert not staged(repo, {C.first: excused}).unfixed


def test_a_branch_is_judged_as_a_whole_with_its_untracked_files(repo):
    fix = fixed_once(repo, C, copy=False)
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Simplify the reader", {C.first: C.original})
    assert places(scan(repo.path, diff="main")) == [("undone", C.first, fix)]
    repo.git("revert", "--no-edit", "HEAD")
    assert not scan(repo.path, diff="main").unfixed
    repo.write({C.second: C.copy})
    assert places(scan(repo.path, diff="main")) == [("copied", C.second, fix)]


def test_a_warm_run_equals_a_cold_one(repo):
    fixed_once(repo, C, copy=False)
    cold = staged(repo, {C.first: C.original})
    assert cold.unfixed
    assert cold == staged(repo) == staged(repo, cache=False)


def test_a_revert_is_named_though_the_fix_only_added_a_function(repo):
    repo.commit("Add the reader", {"a.c": C.original})
    fix = repo.commit("Fix a link error", {"a.c": "int zero(void) { return 0; }\n" + C.original})
    assert places(staged(repo, {"a.c": C.original})) == [("undone", "a.c", fix)]


def test_reworking_a_fix_does_not_undo_it(repo):
    repo.commit("Add the reader", {"a.c": C.original})
    repo.edit("a.c", "if (got < 0)", "if (got <= 0)")
    repo.edit("a.c", "buf, got);", "buf, len);")
    repo.commit("Fix a hang")
    assert not staged(repo, {"a.c": C.original.replace("got < 0", "got < 1")}).unfixed


def test_a_fix_that_swaps_two_statements_has_twins_and_can_be_undone(repo):
    one, other = "    drop_lock(s);\n", "    notify(s->owner, GONE);\n"
    before, after = (
        f"void f(struct s *s)\n{{\n    unlink_node(s->node);\n{steps}    count--;\n}}\n"
        for steps in (one + other, other + one)
    )
    repo.commit("Add the modules", {"a.c": before, "b.c": before})
    assert places(staged(repo, {"a.c": after})) == [("twin", "b.c", None)]
    fix = repo.commit("Fix a race")
    assert places(staged(repo, {"a.c": before})) == [("undone", "a.c", fix)]


def test_undoing_a_fix_does_not_point_at_a_twin_that_keeps_it(repo):
    fix = fixed_once(repo, C, copy=False)
    repo.commit("Add a module", {C.second: (repo.path / C.first).read_text()})
    assert places(staged(repo, {C.first: C.original})) == [("undone", C.first, fix)]


def test_a_file_whose_lines_git_counts_differently_is_no_failure(repo):
    # In UTF-16 this character holds the byte of a line feed.
    text = "/* " + "\N{CJK UNIFIED IDEOGRAPH-4E0A}" * 40 + " */\n" + C.original
    repo.commit("Add the reader", {"a.c": text.encode("utf-16")})
    edited = text.replace("len);", "len - 1);").replace("buf, got", "buf, len")
    assert not staged(repo, {"a.c": edited.encode("utf-16")}).unfixed


def test_dropping_an_assertion_that_came_with_a_fix_does_not_undo_it(repo):
    repo.commit("Add the reader", {"a.c": C.original})
    assertion = "    DEBUGASSERT(len <= INT_MAX);\n"
    cap = "    if (len > INT_MAX)\n        len = INT_MAX;\n"
    repo.edit("a.c", C.unfixed, assertion + cap + C.unfixed)
    fix = repo.commit("Fix an overflow")
    text = (repo.path / "a.c").read_text()
    assert not staged(repo, {"a.c": text.replace(assertion, "")}).unfixed
    assert places(staged(repo, {"a.c": text.replace(cap, "")})) == [("undone", "a.c", fix)]


def test_one_more_option_is_not_missing_from_other_option_loops(repo):
    def command(name, *options):
        tests = "".join(
            f'        if (args[i] == "-{each}") {{\n            {each} = true;\n'
            "            continue;\n        }\n"
            for each in options
        )
        return (
            f"void {name}(Args args)\n{{\n    begin_{name}();\n"
            f"    for (i = 1; i < args.size(); i++) {{\n{tests}    }}\n    run_{name}();\n}}\n"
        )

    options = "flat", "keep", "quiet", "wide"
    names = "map", "fold", "trim", "sort", "pack", "dump"
    repo.commit("Add commands", {f"{name}.cc": command(name, *options) for name in names})
    longer = command("map", *options[:2], "fast", *options[2:])
    assert not staged(repo, {"map.cc": longer}).unfixed


def test_a_function_is_not_the_twin_of_what_is_added_below_it(repo):
    repo.commit("Add the loader", {"a.py": PYTHON.original})
    assert not staged(repo, {"a.py": f"{PYTHON.original}\n\nMOST = limit(10)\n"}).unfixed


def test_a_twin_is_named_among_a_change_s_other_edits(repo, sample):
    values = "".join(f"def f{n}():\n    return g({n})\n" for n in range(8))
    files = {sample.first: sample.original, sample.second: sample.copy, "values.py": values}
    repo.commit("Add the readers", files)
    repo.edit(sample.first, sample.unfixed, sample.fixed)
    report = staged(repo, {"values.py": values.replace("g(", "h(1, ")})
    assert places(report) == [("twin", sample.second, None)]


@pytest.mark.parametrize(("option", "kinds"), [("-depth", ["copied"]), ("-width", [])])
def test_the_test_for_another_option_is_no_copy(repo, option, kinds):
    parser = C.original.replace("got < 0", 'equal(buf, "-depth")')
    repo.commit("Add the parser", {"a.c": parser})
    repo.commit("Fix a crash", {"a.c": parser.replace('"-depth")', '"-depth") && got < len')})
    report = staged(repo, {"b.c": parser.replace("-depth", option)})
    assert [each.kind for each in report.unfixed] == kinds
