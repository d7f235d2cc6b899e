"""The report on all of a tree's code: its ranking, with coverage and owners laid over it."""

from msgspec.structs import replace

from defectscan.pipeline.measurement import start_measuring
from defectscan.pipeline.owners import add_owners
from defectscan.pipeline.report_cache import ScanReport, cached_report
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target


def report_on_tree(target: Target, runtime: Runtime) -> ScanReport:
    scanned = cached_report(target, runtime)
    report = scanned.report
    if target.settings.coverage:
        from defectscan.pipeline.coverage import add_coverage

        code = start_measuring(target, runtime, target.tree).result()
        report = add_coverage(report, target, runtime, code)
    return replace(scanned, report=add_owners(report, target))
