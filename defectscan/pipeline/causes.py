"""Traces a repository's fixes to their causes."""

from bisect import bisect_left
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial

from defectscan.cache import digest
from defectscan.changes.mentions import find_mentions
from defectscan.changes.szz import Mentioned, Trace, trace_fixes
from defectscan.history.code_log import CommitDiffs, DiffSource, read_diffs
from defectscan.history.commit_cache import CommitCache
from defectscan.history.hunks import FileEdit
from defectscan.pipeline.cache_keys import scope_key
from defectscan.pipeline.history import MinedHistory, list_commits
from defectscan.pipeline.runtime import Pending, Runtime
from defectscan.pipeline.target import Target
from defectscan.records.dates import DAY, iso_date
from defectscan.records.history import Commit, CommitNode, Timeline, split_message
from defectscan.records.report import Cause
from defectscan.references import find_references
from defectscan.repository import log
from defectscan.repository.checkout import Repository
from defectscan.snapshot.markers import sign_in
from defectscan.snapshot.scope import Scope

_KIND = "causes"
# Bugs often outlive the history that a scan reads, so lines are followed this many times as far.
REACH = 3


def find_causes(
    target: Target, runtime: Runtime, mined: MinedHistory, fixes: Collection[str]
) -> dict[str, tuple[Cause, ...]]:
    """By id, for those of the `fixes` that can be traced."""
    if not (target.repository and fixes):
        return {}
    git, ignored = target.repository.git, target.git_files.ignored_commits
    years = REACH * target.settings.history_years
    key = digest(
        target.commit,
        years,
        sorted(fixes),
        sorted(ignored),
        scope_key(target),
        target.repository.graph_edits,
    )
    if (known := runtime.cache.get(_KIND, key, dict[str, tuple[Cause, ...]])) is not None:
        return known

    timeline = list_commits(target, runtime, years)
    diffs = start_reading_diffs(target, runtime, timeline, mined.edits).result()
    traces = trace(target, runtime, timeline, diffs, mined.history.commits, fixes)
    ids = sorted({id for each in traces.values() for id in each.causes})
    times = {node.id: node.time for node in (*log.nodes(git, ids), *timeline.commits)}
    texts = dict(zip(ids, log.authors_and_messages(git, ids), strict=True))
    causes = {
        timeline.commits[position].id: tuple(
            Cause(
                commit=id,
                date=iso_date(times[id]),
                subject=split_message(texts[id][1])[0],
                lived_days=max(timeline.commits[position].time - times[id], 0) // DAY,
                source="message" if each.by_message else "lines",
            )
            for id in each.causes
        )
        for position, each in traces.items()
    }
    if all(diff.is_whole for diff in diffs):
        runtime.cache.put(_KIND, key, causes)
    return causes


def start_reading_diffs(
    target: Target, runtime: Runtime, timeline: Timeline, edits: Mapping[str, list[FileEdit]]
) -> Pending[list[CommitDiffs]]:
    scope, repository = target.scope, target.need_repository("Tracing fixes")
    source = DiffSource(repository, scope, partial(_opening_excludes, scope))
    commits = CommitCache(runtime.cache, runtime.workers, runtime.progress)
    diffs = read_diffs(source, timeline, edits, commits, scope_key(target))
    return Pending(lambda: list(diffs))


def trace(
    target: Target,
    runtime: Runtime,
    timeline: Timeline,
    diffs: Sequence[CommitDiffs],
    commits: Sequence[Commit],
    fixes: Collection[str],
) -> dict[int, Trace]:
    runtime.progress("Tracing fixes to their causes")
    mentioned = mentioned_commits(target.need_repository("Tracing fixes"), timeline, commits, fixes)
    files = [diff.files for diff in diffs]
    return trace_fixes(timeline, files, target.git_files.ignored_commits, mentioned)


def mentioned_commits(
    repository: Repository, timeline: Timeline, commits: Sequence[Commit], fixes: Collection[str]
) -> dict[int, Mentioned]:
    """The earlier commits that each fix's message speaks of, by the fix's position."""
    mentions = {
        commit.id: find_mentions(commit.message) for commit in commits if commit.id in fixes
    }
    blamed = {m.name for of_fix in mentions.values() for m in of_fix if m.is_cause}
    names = _CommitNames(timeline.commits, _before(repository, timeline, blamed), commits)
    found = {}
    for position, node in enumerate(timeline.commits):
        if node.id in mentions:
            ids = [(names.before(position, m.name), m.is_cause) for m in mentions[node.id]]
            causes = dict.fromkeys(id for id, is_cause in ids if id and is_cause)
            found[position] = Mentioned(tuple(causes), tuple(id for id, _ in ids if id))
    return found


def _before(repository: Repository, timeline: Timeline, names: Iterable[str]) -> list[str]:
    """The commits so named that are older than the timeline. Others may be of another branch."""
    prefixes = [name for name in names if not name.startswith("#")]
    nodes = log.nodes(repository.git, prefixes)
    return [node.id for node in nodes if node.time < timeline.commits[0].time]


class _CommitNames:
    """Finds commits by the start of their id, or by their pull request's number."""

    def __init__(
        self, nodes: Sequence[CommitNode], older: Iterable[str], commits: Sequence[Commit]
    ) -> None:
        self._positions = dict.fromkeys(older, -1) | {node.id: at for at, node in enumerate(nodes)}
        self._ids = sorted(self._positions)
        self._pulls = {
            reference.citation(): commit.id
            for commit in reversed(commits)
            if "#" in commit.subject
            for reference in find_references(commit.subject)
            if reference.role == "pull"
        }

    def before(self, position: int, name: str) -> str | None:
        prefix = self._pulls.get(name, name)
        fitting = self._ids[bisect_left(self._ids, prefix) : bisect_left(self._ids, f"{prefix}~")]
        return next((id for id in fitting if self._positions[id] < position), None)


def _opening_excludes(scope: Scope, path: str, opening: bytes) -> bool:
    sign = sign_in(path, opening)
    return bool(sign and not scope.insists_on(path, sign.kind))
