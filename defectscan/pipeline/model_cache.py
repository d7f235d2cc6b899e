"""Lets the commit hook skip most of history and all of training, without changing its result.

In a long history, `--staged` takes its model from a checkpoint, which is a commit that
depends on HEAD alone. A scan of that commit is stored under a key of all that it depends on, and
the few later commits are applied on every run. So a warm run and a cold one do the same sums.
"""

from itertools import islice

from msgspec import structs

from defectscan.cache import digest
from defectscan.history.timeline import build_timeline
from defectscan.pipeline.cache_keys import history_key
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.scan import CheckpointState, Resumption, run_scan
from defectscan.pipeline.target import Target
from defectscan.records.labels import Tracker
from defectscan.repository import log

_KIND = "checkpoint"
# A shorter history is quick to learn from anyway.
_FEWEST_COMMITS = 1000


def resume(target: Target, runtime: Runtime, tracker: Tracker | None) -> Resumption | None:
    """The checkpoint and the commits since, or None if the scan is to read all of history."""
    repository, head, settings = target.repository, target.commit, target.settings
    # Other engines' residuals, and judgements, are indexed by today's functions.
    if not (repository and head) or settings.model != "rocus" or settings.labels:
        return None
    commit = target.change.recent_checkpoint if target.change else None
    if commit is None:
        return None
    key = digest(commit, history_key(target, repository, tracker))
    checkpoint = runtime.cache.get(_KIND, key, CheckpointState)
    if checkpoint is None:
        if not any(islice(log.walk(repository.git, commit), _FEWEST_COMMITS, None)):
            return None
        scan = run_scan(target.at(commit), runtime, tracker)
        checkpoint = scan.checkpoint
        if scan.is_whole:
            runtime.cache.put(_KIND, key, checkpoint)
    # A young history may have grown since, and need another of the prior's models.
    if checkpoint.depth != "full":
        return None
    since = build_timeline(log.walk(repository.git, head, f"^{commit}"), settings.history_years)
    return Resumption(checkpoint, structs.replace(since, pauses=checkpoint.pauses + since.pauses))
