"""The risk of a change, by the model as it stood when the week of the change's base began."""

from collections.abc import Iterable, Sequence
from contextlib import suppress

import numpy as np
from msgspec import Struct

from defectscan.cache import digest
from defectscan.changes.features import ChangeFeatures, ChangeRow, code_hunks
from defectscan.changes.places import CountFixes, divide
from defectscan.changes.terms import TermHistory
from defectscan.errors import UnreadableSourceError
from defectscan.history.code_diffs import EditReader, code_diffs, within
from defectscan.models.change_scorer import TrainedChangeModel
from defectscan.models.prior import load_change_model
from defectscan.pipeline.cache_keys import history_key
from defectscan.pipeline.change import Change
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.diffs import CodeDiff
from defectscan.records.history import FileChange, Patch
from defectscan.records.labels import Tracker
from defectscan.records.risk import ChangeRisk, RiskyPlace, no_risk
from defectscan.reports.change_reasons import change_reasons

_KIND = "change model"
_PLACES_LISTED = 3


class _Learned(Struct, frozen=True):
    model: TrainedChangeModel
    terms: TermHistory


def risk_of_change(
    target: Target,
    runtime: Runtime,
    tracker: Tracker | None,
    change: Change,
    patches: Sequence[Patch],
    files: Sequence[FileChange],
    count_fixes: CountFixes,
) -> ChangeRisk:
    """`patches` are those of the change that are judged, and `files` what they do to functions."""
    diffs = _read(target, patches)
    if change.resolved is not None:
        diffs = [within(diff, change.resolved.get(diff.path, set())) for diff in diffs]
    tests_changed = target.scope.has_tests(change.paths)
    if not code_hunks(diffs):
        return no_risk(tests_changed)
    learned = _learned(target, runtime, tracker, change)
    (row,) = ChangeFeatures([diffs]).rows(learned.terms)
    return assess(learned.model, row, diffs, files, count_fixes, tests_changed)


def assess(
    model: TrainedChangeModel,
    row: ChangeRow,
    diffs: Sequence[CodeDiff],
    files: Sequence[FileChange],
    count_fixes: CountFixes,
    tests_changed: bool,
) -> ChangeRisk:
    risk, weights = model.risk(row.values), np.array(model.weights)
    places = divide(diffs, row.risk_by_hunk(weights).tolist(), files, count_fixes)
    return ChangeRisk(
        risk=risk,
        higher_than=model.share_below(risk),
        reasons=change_reasons(places, row.history_odds(weights)),
        places=tuple(
            RiskyPlace(place.path, place.line, place.function, round(place.share, 4))
            for place in places[:_PLACES_LISTED]
        ),
        files=len({place.path for place in places}),
        lines_added=sum(place.written for place in places),
        lines_removed=sum(place.deleted for place in places),
        tests_changed=tests_changed,
    )


def _read(target: Target, patches: Iterable[Patch]) -> list[CodeDiff]:
    read = []
    with target.need_repository("A diff").blob_reader() as read_blob:
        reader = EditReader(read_blob, lambda path, opening: False)
        for patch in patches:
            with suppress(UnreadableSourceError):
                read.append(reader.read_patch(patch))
    return code_diffs(list(filter(None, read)))


def _learned(target: Target, runtime: Runtime, tracker: Tracker | None, change: Change) -> _Learned:
    repository = target.need_repository("A diff")
    checkpoint = change.checkpoint.commit if change.checkpoint else None
    key = digest(checkpoint, history_key(target, repository, tracker))
    if known := runtime.cache.get(_KIND, key, _Learned):
        return known
    # A warm hook does not wait for these imports.
    from defectscan.pipeline import change_history

    timeline = change_history.timeline_to(target, checkpoint)
    history = change_history.read_change_history(target, runtime, timeline, tracker)
    prior, table = load_change_model(target.settings.prior), history.data.table
    learned = _Learned(
        change_history.model_as_of(target, table, table.now, prior), history.data.terms
    )
    if history.is_whole:
        runtime.cache.put(_KIND, key, learned)
    return learned
