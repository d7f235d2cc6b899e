"""Mines git's history: its commits, what each did to functions, and the code at chosen times."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial

from defectscan import languages
from defectscan.history.chains import Attributor
from defectscan.history.commit_cache import CommitCache
from defectscan.history.hunks import FileEdit
from defectscan.history.reading import HistoryReader, LogSource
from defectscan.history.timeline import build_timeline
from defectscan.labels.edits import shape_of
from defectscan.labels.messages import read_message
from defectscan.pipeline.cache_keys import scope_key
from defectscan.pipeline.measurement import start_measuring_all
from defectscan.pipeline.runtime import Pending, Runtime
from defectscan.pipeline.target import Target
from defectscan.records.history import History, Timeline
from defectscan.records.tree import Snapshot, Tree
from defectscan.repository import log
from defectscan.repository.checkout import Repository
from defectscan.repository.process import GitFailedError
from defectscan.snapshot import listing


@dataclass(frozen=True)
class MinedHistory:
    timeline: Timeline
    history: History
    snapshots: dict[int, Snapshot] = field(default_factory=dict)  # by position in the history
    warnings: tuple[str, ...] = ()
    edits: dict[str, list[FileEdit]] = field(default_factory=dict)  # by id, of all but merges


def list_commits(target: Target, runtime: Runtime, years: float | None = None) -> Timeline:
    if target.repository is None or target.commit is None:
        return Timeline()
    runtime.progress("Listing commits")
    walk = log.walk(target.repository.git, target.commit)
    return build_timeline(walk, years or target.settings.history_years)


def mine_history(
    target: Target,
    runtime: Runtime,
    timeline: Timeline,
    measuring: Pending[Snapshot],
    snapshot_positions: Sequence[int] = (),
) -> MinedHistory:
    """`measuring` is the target's tree, whose files then need no second parse."""
    repository, nodes = target.repository, timeline.commits
    if repository is None or not nodes:
        return MinedHistory(timeline, History((), ()))
    reader = _reader(target, runtime, repository)
    # Start reading commits and measuring past trees before waiting, so that no worker idles.
    entries = reader.entries(nodes)
    trees = [_tree_if_present(repository, nodes[at].id) for at in snapshot_positions]
    snapshots = start_measuring_all(target, runtime, trees)
    git_files, read = target.git_files, list(entries)
    history = reader.history(
        nodes, read, git_files.ignored_commits, git_files.mailmap, measuring.result()
    )

    warnings = list(timeline.warnings)
    if repository.shallow:
        warnings.append(
            "This is a shallow clone, so older history is missing."
            " Run `git fetch --unshallow` for a better ranking."
        )
    if history.unreadable:
        warnings.append(
            f"The changes of {history.unreadable:,} of {len(nodes):,} commits are missing from"
            " this clone, and are not fetched. Clone again without --filter to use them."
        )
    by_position = dict(zip(snapshot_positions, snapshots.result(), strict=True))
    edits = {
        node.id: entry.edits or []
        for node, entry in zip(nodes, read, strict=True)
        if entry.is_whole and len(node.parents) < 2
    }
    return MinedHistory(timeline, history, by_position, tuple(warnings), edits)


def _tree_if_present(repository: Repository, commit: str) -> Tree:
    try:
        return listing.commit_tree(repository, commit)
    except GitFailedError:  # a partial clone, which gets a warning
        return Tree(())


def _reader(target: Target, runtime: Runtime, repository: Repository) -> HistoryReader:
    extractor, scope = target.settings.extractor, target.scope
    return HistoryReader(
        source=LogSource(repository, scope, shape_of, read_message),
        attributor=Attributor(
            repository=repository,
            find_spans=partial(languages.function_spans, extractor),
            extractor_key=languages.identity(extractor),
            cache=runtime.cache,
            workers=runtime.workers,
            progress=runtime.progress,
        ),
        scope_key=scope_key(target),
        commits=CommitCache(runtime.cache, runtime.workers, runtime.progress),
    )
