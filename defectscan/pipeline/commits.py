"""The `commits` job: a range's changes by risk."""

from collections import defaultdict
from collections.abc import Sequence
from functools import cache, partial

from msgspec import structs

from defectscan.changes.dataset import PastChange
from defectscan.history.timeline import continued
from defectscan.labels.merges import title_of
from defectscan.models.change_scorer import TrainedChangeModel
from defectscan.models.prior import load_change_model
from defectscan.pipeline.change_history import (
    ChangeHistory,
    model_as_of,
    read_change_history,
    timeline_to,
)
from defectscan.pipeline.history import mine_history
from defectscan.pipeline.labels import read_tracker
from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.risk import assess
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.site import web_url
from defectscan.pipeline.target import Target
from defectscan.records.commits import CommitsReport, RankedCommit
from defectscan.records.dates import YEAR, iso_date
from defectscan.records.history import Commit, CommitNode, FileChange, History, Timeline
from defectscan.records.labels import PastFix
from defectscan.records.report import ModelSummary
from defectscan.records.tree import Tree
from defectscan.reports import basis
from defectscan.reports.wording import SHORT_COMMIT
from defectscan.repository import log, patches
from defectscan.repository.checkout import Repository


def rank_commits(
    target: Target, runtime: Runtime, start: str | None, end: str | None
) -> CommitsReport:
    """`start` and `end` are as the user named them. The target is at the end."""
    repository = target.need_repository("Listing changes")
    head = target.commit or repository.resolve("HEAD")
    start = start or _usual_start(repository, head)
    outside = [f"^{repository.resolve(start)}"] if start else []
    mainline = list(log.walk(repository.git, "--first-parent", head, *outside))
    in_range = {node.id for node in mainline}
    base = next(iter(mainline[-1].parents), None) if mainline else head

    # Nothing after the base may bear on a risk: not even a later .gitattributes, or a later date.
    target = target.judged_by(base) if base else target
    before = timeline_to(target, base)
    timeline = continued(before, log.walk(repository.git, head, *([f"^{base}"] if base else [])))
    history = read_change_history(target, runtime, timeline, read_tracker(target, runtime))

    changes = [
        change
        for change in history.data.changes
        if timeline.commits[change.position].id in in_range
        and any(target.covers(diff.path) for diff in history.diffs[change.position])
    ]
    prior, table = load_change_model(target.settings.prior), history.data.table
    model_at = cache(lambda time: model_as_of(target, table, time, prior))
    models = [model_at(change.checkpoint) for change in changes]
    rows = sorted(_rows(target, runtime, history, changes, models), key=lambda row: -row.risk)
    return CommitsReport(
        project=target.name,
        revision=head,
        web_url=web_url(target),
        range=f"{start}..{end or 'HEAD'}" if start else end or "HEAD",
        model=_summary(models[-1] if models else model_at(table.now)),
        total_commits=len(rows),
        unranked_commits=len(in_range) - len(rows),
        commits=tuple(structs.replace(row, rank=rank) for rank, row in enumerate(rows, 1)),
        warnings=(*history.mined.warnings, *history.labels.warnings, *target.warnings()),
    )


def _usual_start(repository: Repository, head: str) -> str | None:
    """The last tag before the end. Without one, a year before it, if there was a commit by then."""
    if tag := log.last_tag_before(repository.git, head):
        return tag
    mainline = log.walk(repository.git, "--first-parent", head)
    now = next(mainline).time
    return next((node.id[:SHORT_COMMIT] for node in mainline if node.time < now - YEAR), None)


def _rows(
    target: Target,
    runtime: Runtime,
    history: ChangeHistory,
    changes: Sequence[PastChange],
    models: Sequence[TrainedChangeModel],
) -> list[RankedCommit]:
    mined = history.mined.history
    nodes = [history.mined.timeline.commits[change.position] for change in changes]
    of_merges = _file_changes_of_merges(target, runtime, nodes)
    pairs = list(map(patches.with_first_parent, nodes))
    paths = patches.paths_by_commit(target.need_repository("Listing changes").git, pairs)
    fix_log = _FixLog(mined, history.labels.fixes)
    rows = []
    for change, model, pair in zip(changes, models, pairs, strict=True):
        commit = mined.commits[change.position]
        risk = assess(
            model=model,
            row=change.row,
            diffs=history.diffs[change.position],
            files=of_merges.get(commit.id, mined.changes[change.position]),
            count_fixes=partial(fix_log.count, commit),
            tests_changed=target.scope.has_tests(paths[pair]),
        )
        fixes = (mined.commits[position] for position in change.fixed_by)
        rows.append(
            RankedCommit(
                **structs.asdict(risk),
                commit=commit.id,
                rank=0,
                date=iso_date(commit.time),
                subject=title_of(commit),
                fixed_by=tuple(
                    PastFix(f.id, iso_date(f.time), f.subject, history.labels.verdicts[f.id].issues)
                    for f in fixes
                ),
            )
        )
    return rows


def _file_changes_of_merges(
    target: Target, runtime: Runtime, nodes: Sequence[CommitNode]
) -> dict[str, tuple[FileChange, ...]]:
    """History gives a merge no changes of its own, so each is read again as if it were a squash."""
    squashes = tuple(CommitNode(n.id, n.parents[:1], n.time) for n in nodes if len(n.parents) > 1)
    nothing = start_measuring(target, runtime, Tree(()))
    mined = mine_history(target, runtime, Timeline(squashes), nothing)
    return {node.id: files for node, files in zip(squashes, mined.history.changes, strict=True)}


class _FixLog:
    """When each function and each file was fixed."""

    def __init__(self, history: History, fixes: frozenset[str]) -> None:
        self._commits = history.commits
        self._positions = {commit.id: at for at, commit in enumerate(history.commits)}
        self._fixes: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for position, commit in enumerate(history.commits):
            for file in history.changes[position] if commit.id in fixes else ():
                for key in (None, *(touch.key for touch in file.touches)):
                    self._fixes[file.path, key].append(position)

    def count(self, change: Commit, path: str, key: str | None) -> int:
        """In the year before a change, and not on the branch that it merges."""
        parent = self._positions.get(change.parents[0], -1) if change.parents else -1
        since = change.time - YEAR
        fixes = self._fixes[path, key]
        return sum(at <= parent and self._commits[at].time > since for at in fixes)


def _summary(model: TrainedChangeModel) -> ModelSummary:
    sentence = basis.of_changes(model.labelled + model.unlabelled, model.defective, model.adapted)
    return ModelSummary("rocus", model.labelled, model.defective, model.unlabelled, sentence)
