"""Whatever happens to a clone, the hook gives with its cache what it gives without."""

import random
import shutil

import pytest

from benchmarks.synthetic import generate
from defectscan import scan
from defectscan.pipeline import model_cache
from defectscan.pipeline import scan as scan_module
from tests.repos import Repo, by_name

UNIT = "src/part0/unit1.c"


@pytest.fixture(scope="module")
def origin(tmp_path_factory):
    return generate(tmp_path_factory.mktemp("origin") / "repo", files=6, commits=200, years=3)


@pytest.fixture(autouse=True)
def _checkpoints_in_short_histories(monkeypatch):
    monkeypatch.setattr(model_cache, "_FEWEST_COMMITS", 20)


def edit(repo):
    repo.edit(UNIT, "    return value;", "    if (value) step();\n    return value;")


def staged(repo, **settings):
    edit(repo)
    repo.git("add", "-A")
    report = scan(repo.path, staged=True, **settings)
    repo.git("reset", "-q", "--hard")
    return report


def make_fixes(repo, rng):
    for _ in range(rng.randint(1, 8)):
        edit(repo)
        repo.commit("Fix a crash", days_later=rng.choice([0, 0, 3]))


def amend_and_prune(repo, rng):
    repo.git("commit", "-q", "--amend", "--allow-empty", "-m", f"Tune {rng.random()}")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")


def clone_again(repo, rng):
    origin = repo.git("remote", "get-url", "origin").removeprefix("file://")
    shutil.rmtree(repo.path)
    Repo.clone(origin, repo.path, f"--depth={rng.choice([1, 80, 500])}")


def deepen(repo, rng):
    repo.git("fetch", "-q", f"--deepen={rng.choice([5, 70])}")


def graft(repo, rng):
    commits = repo.git("rev-list", "HEAD").split()
    (repo.path / ".git/info/grafts").write_text(f"{rng.choice(commits[len(commits) // 2 :])}\n")


def pause(repo, rng):
    repo.commit("Add notes", {"NOTES": str(rng.random())}, days_later=rng.choice([8, 60, 800]))


@pytest.mark.parametrize("seed", range(4))
def test_warm_equals_cold_after_any_steps(origin, tmp_path, seed):
    rng = random.Random(seed)
    repo = Repo.clone(origin, tmp_path / "clone", f"--depth={[1, 90, 500, 500][seed]}")
    steps = [make_fixes, amend_and_prune, clone_again, deepen, graft, pause]
    scan(repo.path)
    for step in rng.sample(steps, len(steps)):
        staged(repo)
        step(repo, rng)
        assert staged(repo) == staged(repo, cache=False), step.__name__


def test_a_warm_hook_trains_nothing_and_knows_the_newest_fix(origin, tmp_path, monkeypatch):
    repo = Repo.clone(origin, tmp_path / "clone")
    repo.commit("Add notes", {"NOTES": ""})
    staged(repo)
    edit(repo)
    fix = repo.commit("Fix a crash", days_later=0)
    edit(repo)
    whole = by_name(scan(repo.path, cache=False))["step_1_0"]
    repo.git("reset", "-q", "--hard")
    monkeypatch.delattr(scan_module, "train")
    [touched] = staged(repo).functions
    assert (touched.fix_count, touched.fixes[0].commit) == (whole.fix_count, fix)
    assert touched.score == pytest.approx(whole.score, abs=0.05)
