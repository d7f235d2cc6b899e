import re
from pathlib import Path

import numpy as np
import pytest

from defectscan.features.catalogue import OF_FUNCTIONS, of_files
from defectscan.features.tables import Features
from defectscan.models.prior import load_prior
from defectscan.pipeline.dataset import labelled_snapshots
from defectscan.pipeline.history import list_commits
from tests.history.generated import Author
from tests.history.reading import tracked_today
from tests.repos import c_function, run_job


def labelled_at(repo, commit):
    def job(target, runtime):
        timeline = list_commits(target, runtime, 100)
        ids = [node.id for node in timeline.commits]
        positions = [ids.index(commit), len(ids) - 1]
        return labelled_snapshots(target, runtime, timeline, positions, None)[0][0]

    return run_job(job, repo.path, cache=False, jobs=1)


def tables(snapshot):
    features = Features(snapshot, years=4)
    return features.functions, features.files(np.full(len(snapshot.function_ids), 0.1))


@pytest.mark.parametrize(("seed", "suffix"), [(1, ".c"), (2, ".py"), (3, ".cpp")])
def test_deleting_all_later_history_leaves_a_snapshots_features_unchanged(repo, seed, suffix):
    author = Author(repo, seed, suffix)
    author.work(25)
    snapshot = repo.git("rev-parse", "HEAD")
    author.work(25)
    past = labelled_at(repo, snapshot)
    assert past.function_fixes.any()
    with_future = tables(past.snapshot)

    repo.git("reset", "-q", "--hard", snapshot)
    repo.git("branch", "-q", "-D", "topic")
    repo.git("reflog", "expire", "--expire=now", "--all")
    repo.git("gc", "-q", "--prune=now")
    for seen, blind in zip(with_future, tables(tracked_today(repo)), strict=True):
        assert any(feature.from_history for feature in seen.features)
        assert seen.fix_share == blind.fix_share
        np.testing.assert_array_equal(seen.values, blind.values)


def test_a_branch_that_lands_after_a_snapshot_is_its_future_however_old(repo):
    repo.commit("Start", {"a.c": c_function("f"), "b.c": c_function("g")})
    repo.git("checkout", "-q", "-b", "topic")
    repo.commit("Fix a crash", {"a.c": c_function("f", 1)})
    repo.git("checkout", "-q", "main")
    snapshot = repo.commit("Fix a leak", {"b.c": c_function("g", 1)}, days_later=50)
    repo.merge("topic")
    past = labelled_at(repo, snapshot)
    assert tables(past.snapshot)[0].facts.fixes.tolist() == [0, 1]
    assert past.function_fixes.tolist() == [1, 0]


def test_the_prior_and_the_docs_name_every_feature():
    manual = (Path(__file__).parents[2] / "docs/ranking.md").read_text()
    documented = set(re.findall(r"`(\w+)`", manual))
    models = load_prior(None).models
    for catalogue, level in ((OF_FUNCTIONS, "function"), (of_files(np.zeros(0)), "file")):
        names = [feature.name for feature, _ in catalogue]
        assert list(getattr(models["full"], level).terms) == names
        assert list(getattr(models["young"], level).terms) == names
        from_code = [feature.name for feature, _ in catalogue if not feature.from_history]
        assert list(getattr(models["code"], level).terms) == from_code
        assert set(names) <= documented
