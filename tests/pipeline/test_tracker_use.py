"""A tracker that changes nothing says so."""

import pytest

from defectscan import scan
from tests.repos import c_function, run


@pytest.fixture
def with_export(repo, tmp_path):
    repo.commit("Start", {"a.c": c_function("f")})
    for number in (1, 2, 3, 4):
        repo.commit(f"Tune (#{number})", {"a.c": c_function("f", number)}, days_later=30)

    def export(*rows):
        (tmp_path / "issues.csv").write_text("\n".join(["id,type,resolution", *rows]))
        return tmp_path / "issues.csv"

    return export


def test_an_export_that_matches_no_commit_is_a_warning(repo, with_export):
    [warning] = scan(repo.path, issues=[with_export("90,bug,")]).warnings
    assert warning.startswith("The tracker decided 0 of 5 commits. Check that")


def test_the_commonest_unknown_types_are_named_until_the_settings_know_them(repo, with_export):
    issues = [with_export("1,Chose,", "2,Panne,", "3,Panne,", "4,bug,wontfix", "9,Uncited,")]
    [warning] = scan(repo.path, issues=issues).warnings
    assert 'items of 3 commits have unknown types, most often "Panne", "Chose". List' in warning
    report = scan(repo.path, issues=issues, bug_labels=["panne"])
    assert report.warnings == ()
    assert report.model.basis.endswith("The tracker decided 2 of 5 commits.")


def test_labels_names_unknown_types_even_if_they_are_few(repo, with_export):
    done = run("labels", repo.path, "--issues", with_export("1,bug,", "2,task,", "3,Panne,"))
    text = " ".join(done.stdout.split())
    assert (done.stderr, "decided 2 of 5 commits" in text, '"Panne"' in text) == ("", True, True)
