"""Adds to a report what the coverage reports say of its modules."""

from msgspec.structs import replace

from defectscan.coverage.matching import MatchedCoverage, ScannedCode, read_coverage
from defectscan.coverage.modules import untested_lines, with_coverage
from defectscan.errors import CoverageError
from defectscan.history.hunks import summarise
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.report import Report
from defectscan.records.tree import Snapshot
from defectscan.snapshot.contents import content_reader


def add_coverage(report: Report, target: Target, runtime: Runtime, code: Snapshot) -> Report:
    runtime.progress("Reading coverage")
    try:
        coverage = _read(target, code)
    except CoverageError as error:
        if target.chosen.coverage or (report.order == "untested" and not report.diff):
            raise
        # The settings hold in every checkout, whether or not its tests have just been run.
        return replace(report, warnings=(*report.warnings, f"Coverage is not shown: {error}"))
    return replace(
        with_coverage(report, coverage.files),
        untested_lines=untested_lines(report, coverage.files, _added_lines(target, code)),
        warnings=(*report.warnings, *coverage.warnings),
    )


def _read(target: Target, code: Snapshot) -> MatchedCoverage:
    files = {file.path: file for file in target.tree.sources}
    with content_reader(target.repository) as read:
        scanned = ScannedCode(
            root=target.root,
            paths=target.tree.paths,
            sources=code.sources,
            read=lambda path: read(files[path]),
        )
        return read_coverage(target.settings.coverage, scanned)


def _added_lines(target: Target, code: Snapshot) -> dict[str, list[range]]:
    added = {}
    for patch in target.patches_since(target.change.base) if target.change else ():
        if patch.new_path not in code.sources:
            continue
        if patch.old_path:
            added[patch.path] = [range(each.start, each.end) for each in summarise(patch).reversal]
        else:
            added[patch.path] = [range(1, code.sources[patch.path].metrics.total_lines + 1)]
    return added
