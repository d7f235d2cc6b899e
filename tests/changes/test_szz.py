import random

import pytest

from defectscan.changes.origins import replay
from defectscan.pipeline.causes import start_reading_diffs
from defectscan.pipeline.history import list_commits
from defectscan.pipeline.labels import list_labels
from tests.repos import c_function, run, run_job, run_json

PARSE = c_function("parse", branches=8)
BUG, MENDED = "x += read_header(x, 4096);", "x += read_header(x, 4095);"


@pytest.fixture
def bug(repo):
    """The commit that wrote a faulty line, with a later one beside it."""
    repo.commit("Start", {"a.c": PARSE + c_function("send", branches=8)})
    repo.edit("a.c", "x += parse_3();", BUG)
    commit = repo.commit("Read the header", days_later=30)
    repo.edit("a.c", "if (x > 4)", "if (x > 40)")
    repo.commit("Raise a limit", days_later=30)
    return commit


def fix(repo, path="a.c", message="Fix an overflow"):
    repo.edit(path, "4096", "4095")
    return repo.commit(message, days_later=10)


def labelled(repo, commit, **settings):
    report = run_job(list_labels, repo.path, **settings)
    return next(row for row in report.commits if row.commit == commit)


def test_a_fix_is_traced_to_the_line_that_it_edits(repo, bug):
    row = labelled(repo, fix(repo))
    assert row.introduced_by == (bug,)
    assert [(c.subject, c.lived_days, c.source) for c in row.causes] == [
        ("Read the header", 40, "lines")
    ]


def test_the_edited_line_outweighs_a_much_younger_neighbour(repo, bug):
    repo.edit("a.c", "if (x > 3)", "if (x > 30)")
    repo.commit("Raise another limit", days_later=400)
    assert labelled(repo, fix(repo)).introduced_by == (bug,)


def test_through_a_rename_and_a_move_to_another_file(repo, bug):
    repo.git("mv", "a.c", "b.c")
    repo.commit("Rename")
    parse, send = (repo.path / "b.c").read_text().split("\n\n", 1)
    repo.commit("Split", {"b.c": send, "c.c": c_function("other", branches=30) + parse})
    assert labelled(repo, fix(repo, "c.c")).introduced_by == (bug,)


@pytest.mark.parametrize(
    "layout", ["\t\tx+=read_header(x,4096); /* why */", "x += read_header(\n x,\n 4096);"]
)
def test_through_a_new_layout(repo, bug, layout):
    repo.edit("a.c", BUG, layout)
    repo.commit("Format")
    assert labelled(repo, fix(repo)).introduced_by == (bug,)


def test_through_an_ignored_revision(repo, bug):
    repo.edit("a.c", "read_header", "app_read_header")
    sweep, mend = repo.commit("Prefix names"), fix(repo)
    assert labelled(repo, mend).introduced_by == (sweep,)
    repo.commit("Ignore it", {".git-blame-ignore-revs": f"{sweep}\n"})
    assert labelled(repo, mend).introduced_by == (bug,)


def test_to_the_very_commit_of_a_branch_that_merged_the_main_line(repo):
    repo.commit("Start", {"a.c": PARSE + c_function("send", branches=8)})
    repo.git("switch", "-qc", "topic")
    repo.edit("a.c", "x += parse_3();", BUG)
    on_branch = repo.commit("Read the header")
    repo.edit("a.c", "parse_6", "parse_six")
    repo.commit("Spell it out")
    repo.git("switch", "-q", "main")
    repo.edit("a.c", "x += send_5();", "x += flush_all(x, 512);")
    on_main = repo.commit("Flush")
    repo.git("switch", "-q", "topic")
    repo.merge("main")
    repo.git("switch", "-q", "main")
    repo.edit("a.c", "send_1", "send_one")
    repo.commit("Spell this out too")
    repo.merge("topic")
    first = fix(repo)
    repo.edit("a.c", "512", "511")
    second = repo.commit("Fix a crash")
    assert labelled(repo, first).introduced_by == (on_branch,)
    assert labelled(repo, second).introduced_by == (on_main,)


def test_an_insertion_is_traced_to_the_code_around_it(repo, bug):
    wrote = repo.commit("Add a reader", {"b.c": c_function("load")})
    repo.edit("b.c", "{\n", "{\n    if (!x)\n        return -1;\n")
    assert labelled(repo, repo.commit("Fix a crash")).introduced_by == (wrote,)


def test_a_restored_line_is_traced_to_its_deletion(repo, bug):
    before = (repo.path / "a.c").read_text()
    repo.edit("a.c", "    if (x > 6)\n        x += send_6();\n", "")
    deletion = repo.commit("Drop a step", days_later=100)
    assert labelled(repo, repo.commit("Fix a hang", {"a.c": before})).introduced_by == (deletion,)


def test_a_cause_that_the_message_names_is_believed(repo, bug):
    named = repo.commit("Grow the buffer (#7)", {"b.c": c_function("grow")})
    by_id = labelled(repo, fix(repo, message=f"Fix an overflow\n\nFixes: {named[:12]}"))
    assert (by_id.introduced_by, by_id.causes[0].source) == ((named,), "message")
    repo.edit("a.c", "4095", "4094")
    assert labelled(repo, repo.commit("Fix a regression from #7")).introduced_by == (named,)


def test_an_id_of_no_commit_here_leaves_it_to_the_lines(repo, bug):
    mend = fix(repo, message="Fix an overflow\n\nFixes: 0123456789ab")
    assert labelled(repo, mend).introduced_by == (bug,)


def test_a_cause_from_before_the_history_is_unknown_unless_it_is_named(repo, bug):
    repo.commit("Go on", {"b.c": c_function("more")}, days_later=200)
    assert labelled(repo, fix(repo), history_years=0.1).introduced_by == ()
    repo.edit("a.c", "4095", "4094")
    named = repo.commit(f"Fix a crash\n\nIt was introduced in {bug}.")
    assert labelled(repo, named, history_years=0.1).introduced_by == (bug,)


def test_labels_and_explain_show_the_cause_and_how_long_the_bug_lived(repo, bug):
    mend = fix(repo)
    line = f"probably introduced by {bug[:10]}, 40 days earlier: Read the header"
    assert line in " ".join(run("labels", repo.path).stdout.split())
    assert line in " ".join(run("explain", repo.path, "a.c:parse").stdout.split())
    assert run_json("explain", repo.path, "a.c")["causes"][mend][0]["commit"] == bug


def test_origins_agree_with_git_blame_on_random_edits(repo):
    rng, lines, serial = random.Random(0), [], iter(range(10**6))
    for _ in range(15):
        for _ in range(3):
            at = rng.randint(0, len(lines))
            new = [f"total += step({next(serial)});\n" for _ in range(rng.randint(0, 5))]
            lines[at : at + rng.randint(0, 2)] = new
        repo.commit("Edit", {"a.c": "".join(lines)})
    blamed = [row.split()[0] for row in repo.git("blame", "-l", "--root", "a.c").splitlines()]
    repo.commit("Delete", {"a.c": None})

    def origins(target, runtime):
        timeline = list_commits(target, runtime)
        diffs = start_reading_diffs(target, runtime, timeline, {}).result()
        *_, (last,) = replay(timeline, [diff.files for diff in diffs], ())
        return [timeline.commits[line.origin.position].id for line in last]

    assert run_job(origins, repo.path) == blamed
