"""Reads a repository's history the way that a scan does."""

from defectscan.history.lineage import Lineage
from defectscan.pipeline.history import list_commits, mine_history
from defectscan.pipeline.labels import label_commits
from defectscan.pipeline.measurement import start_measuring
from tests.repos import run_job


def _mined(target, runtime):
    today = start_measuring(target, runtime, target.tree)
    history = mine_history(target, runtime, list_commits(target, runtime, 100), today).history
    return history, label_commits(target, history, None).verdicts, today.result().sources


def changes_by_commit(repo):
    history, _, _ = run_job(_mined, repo.path, cache=False, jobs=1)
    return dict(zip((commit.id for commit in history.commits), history.changes, strict=True))


def tracked_today(repo):
    history, verdicts, sources = run_job(_mined, repo.path, cache=False, jobs=1)
    return Lineage().after(history, verdicts).track(sources, history.commits[-1].time)[1]


def commits_by_function(repo):
    """For each of today's functions by name, the commits that changed it."""
    today = tracked_today(repo)
    names = [f.qualified_name for source in today.sources.values() for f in source.functions]
    events = today.log.functions.of(today.function_ids)
    events = events.where(~events.born)
    found = {name: set() for name in names}
    for module, commit in zip(events.module, events.commit, strict=True):
        found[names[module]].add(today.log.commits[commit].id)
    return found
