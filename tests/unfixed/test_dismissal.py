import pytest

from defectscan import DefectscanError, find_unfixed
from tests.unfixed.samples import C, fixed_once


@pytest.mark.parametrize("above", [True, False])
def test_a_comment_dismisses_a_place(repo, sample, above):
    fixed_once(repo, sample)
    comment, lines = (
        sample.comment.format("defectscan: ignore (it is safe)"),
        sample.copy.split("\n"),
    )
    line = lines[sample.line - 1]
    lines[sample.line - 1] = f"    {comment}\n{line}" if above else f"{line} {comment}"
    repo.write({sample.second: "\n".join(lines)})
    report = find_unfixed(repo.path)
    assert (report.unfixed, report.dismissed) == ((), 1)


def test_a_comment_after_the_code_above_dismisses_nothing(repo):
    fixed_once(repo, C)
    repo.edit(C.second, "size) {", "size) { /* defectscan: ignore */")
    assert find_unfixed(repo.path).unfixed


def test_an_id_in_the_settings_holds_when_lines_move_and_spares_new_copies(repo):
    fixed_once(repo, C)
    [found] = find_unfixed(repo.path).unfixed
    repo.commit(
        "Add a reader",
        {
            ".defectscan.toml": f'dismiss = ["{found.id}"]\n',
            C.second: C.copy.replace("read_trailer", "read_body") + "\n\n" + C.copy,
        },
    )
    report = find_unfixed(repo.path)
    assert [(each.function, each.also) for each in report.unfixed] == [("read_body", ())]
    assert report.dismissed == 1


@pytest.mark.parametrize(("ending", "left"), [("", 0), (":second.c", 0), (":first.c", 1)])
def test_an_id_may_name_a_whole_fix_or_file(repo, ending, left):
    fix = fixed_once(repo, C)
    assert len(find_unfixed(repo.path, dismiss=[fix[:7] + ending]).unfixed) == left


@pytest.mark.parametrize("slip", ["", "abc", "second.c:2"])
def test_what_is_no_id_is_refused(repo, slip):
    with pytest.raises(DefectscanError, match="dismiss"):
        find_unfixed(repo.path, dismiss=[slip])
