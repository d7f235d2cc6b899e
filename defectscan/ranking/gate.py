"""Decides whether a report passes `--fail-above` and `--fail-on-unfixed`."""

from msgspec.structs import replace

from defectscan.records.report import Gate, Report
from defectscan.records.settings import Settings


def gated(report: Report, settings: Settings) -> Report:
    if settings.fail_on_unfixed and report.unfixed:
        report = replace(report, fails_on_unfixed=True)
    if (limit := settings.fail_above) is None:
        return report
    if report.change:
        above, unread = int(report.change.risk > limit), len(report.skipped)
        return replace(report, gate=Gate(not (above or unread), limit, "change", above, unread))
    modules = report.files if settings.level == "file" else report.functions
    above = sum(module.score > limit for module in modules)
    return replace(report, gate=Gate(not above, limit, settings.module_level, above))
