"""A scan with nothing changed shows the kept ranking, and equals a scan without the cache."""

import pytest

from defectscan import scan
from defectscan.pipeline import scan as steps
from tests.repos import c_function


@pytest.fixture
def scans(repo, monkeypatch):
    """The targets of the scans that really run, after a first one."""
    repo.commit("Start", {"a.c": c_function("f") + c_function("g", 0, 9), "tests/t.c": "int x;\n"})
    repo.commit("Fix a crash", {"a.c": c_function("f", 1) + c_function("g", 0, 9)}, days_later=30)
    repo.write({"run.info": "SF:a.c\nDA:3,1\nDA:4,0\nend_of_record\n"})
    scan(repo.path)
    targets, run_scan = [], steps.run_scan
    monkeypatch.setattr(steps, "run_scan", lambda *a: targets.append(a[0]) or run_scan(*a))
    monkeypatch.chdir(repo.path)
    return targets


@pytest.mark.parametrize(
    ("settings", "is_scanned"),
    [
        ({"top": 1, "level": "folder", "fail_above": 0.0}, False),
        ({"coverage": ["run.info"]}, False),
        ({"order": "density"}, True),
        ({"list_excluded": True}, True),
        ({"include": ["tests/"]}, True),
        ({"history_years": 0.01}, True),
    ],
)
def test_only_settings_that_bear_on_the_ranking_cause_a_scan(repo, scans, settings, is_scanned):
    warm = scan(repo.path, **settings)
    assert len(scans) == is_scanned
    assert warm == scan(repo.path, cache=False, **settings)


def test_an_edit_causes_a_scan(repo, scans):
    repo.write({"a.c": c_function("h")})
    assert [function.name for function in scan(repo.path).functions] == ["h"]


def test_one_of_several_repositories_is_not_scanned_again(repo, scans, tmp_path):
    other = tmp_path / "other"
    other.mkdir()
    (other / "b.c").write_text(c_function("k"))
    warm = scan([repo.path, other])
    assert [target.root for target in scans] == [other]
    assert warm == scan([repo.path, other], cache=False)
