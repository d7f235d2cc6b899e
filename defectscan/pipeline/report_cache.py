"""Keeps the last whole ranking, so that a scan with nothing changed only has to show it."""

from dataclasses import replace

from msgspec import Struct

from defectscan.cache import digest
from defectscan.pipeline.cache_keys import history_key
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.report import Report
from defectscan.snapshot.measurer import identified

_KIND = "report"


class _KeptReport(Struct, frozen=True):
    key: str
    report: Report


def cached_report(target: Target, runtime: Runtime) -> Report:
    settings, repository = target.settings, target.repository
    # The key does not cover these further inputs.
    has_more = settings.tracker or settings.issues or settings.labels or settings.coverage
    if has_more or repository is None or runtime.cache.file is None:
        return _scanned(target, runtime)[0]
    target = replace(target, tree=identified(repository, target.tree, target.scope))
    key = digest(
        history_key(target, repository, tracker=None),
        [target.commit, target.from_commit, target.named, target.name, repository.remote()],
        ascii((settings, target.chosen)),
        target.tree,
    )
    kept = runtime.cache.get(_KIND, "last", _KeptReport)
    if kept and kept.key == key:
        return kept.report
    report, is_whole = _scanned(target, runtime)
    if is_whole:
        runtime.cache.put(_KIND, "last", _KeptReport(key, report))
    return report


def _scanned(target: Target, runtime: Runtime) -> tuple[Report, bool]:
    """The report, and whether the clone had all that it needs. These imports load numpy."""
    from defectscan.pipeline.labels import read_tracker
    from defectscan.pipeline.report import report_on_scan
    from defectscan.pipeline.scan import run_scan

    scan = run_scan(target, runtime, read_tracker(target, runtime))
    return report_on_scan(target, runtime, scan), scan.is_whole
