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


class ScanReport(Struct, frozen=True):
    report: Report
    note: str | None  # why its scores may not compare with other repositories'
    is_whole: bool  # the clone had all that the scan needs


class _KeptReport(Struct, frozen=True):
    key: str
    scanned: ScanReport


def cached_report(target: Target, runtime: Runtime) -> ScanReport:
    settings, repository = target.settings, target.repository
    # The key does not cover these further inputs.
    has_more = settings.tracker or settings.issues or settings.labels
    if has_more or repository is None or runtime.cache.file is None:
        return _scanned(target, runtime)
    target = replace(target, tree=identified(repository, target.tree, target.scope))
    key = digest(
        history_key(target, repository, tracker=None),
        [target.commit, target.from_commit, target.named, target.name, repository.remote()],
        [settings.order, settings.list_excluded, ascii(target.warnings())],
        target.tree,
    )
    kept = runtime.cache.get(_KIND, "last", _KeptReport)
    if kept and kept.key == key:
        return kept.scanned
    scanned = _scanned(target, runtime)
    if scanned.is_whole:
        runtime.cache.put(_KIND, "last", _KeptReport(key, scanned))
    return scanned


def _scanned(target: Target, runtime: Runtime) -> ScanReport:
    # These imports load numpy.
    from defectscan.pipeline.labels import read_tracker
    from defectscan.pipeline.report import note_on, report_on_scan
    from defectscan.pipeline.scan import run_scan

    scan = run_scan(target, runtime, read_tracker(target, runtime))
    report = report_on_scan(target, scan)
    return ScanReport(report, note_on(scan, report), scan.is_whole)
