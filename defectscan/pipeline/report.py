"""Makes a report from a scan."""

from msgspec.structs import replace

from defectscan.pipeline.scan import Scan
from defectscan.pipeline.selection import other_languages
from defectscan.pipeline.site import hosts_issues, web_url
from defectscan.pipeline.target import Target
from defectscan.records.report import ModelSummary, Report
from defectscan.records.source import count_kinds
from defectscan.reports import basis
from defectscan.reports.tracker_wording import commits_decided

_FEW_FIXES = 0.05  # of the commits
_FEWEST_COMMITS = 10


def report_on_scan(target: Target, scan: Scan) -> Report:
    ranking = scan.ranking
    report = replace(
        report_without_modules(target, scan),
        functions=tuple(map(ranking.function, ranking.functions.by_rank)),
        files=tuple(map(ranking.file, ranking.files.by_rank)),
    )
    others = filter(target.covers, target.tree.others)
    unread = other_languages(others, target.scope, report.total_files)
    return replace(report, warnings=(*report.warnings, *unread))


def note_on(scan: Scan, report: Report) -> str | None:
    today = scan.dataset.today
    if today.depth == "code":
        return report.model.basis
    if today.commits >= _FEWEST_COMMITS and today.fixes < _FEW_FIXES * today.commits:
        return basis.few_fixes(today.fixes, today.commits)
    return None


def report_without_modules(target: Target, scan: Scan) -> Report:
    excluded = tuple(each for each in scan.code.excluded if target.concerns(each.path))
    site = web_url(target)
    return Report(
        project=target.name,
        revision=target.commit,
        web_url=site,
        hosts_issues=hosts_issues(target, site, scan.mined.timeline),
        uncommitted=tuple(file.new_path for file in scan.uncommitted.changes if file.new_path),
        model=model_summary(target, scan),
        order=target.settings.order,
        diff=target.compared_with,
        total_functions=len(scan.ranking.functions.by_rank),
        total_files=len(scan.ranking.files.by_rank),
        excluded_files=len(excluded),
        excluded_kinds=count_kinds(excluded),
        excluded=excluded if target.change or target.settings.list_excluded else (),
        functions=(),
        files=(),
        skipped=tuple(skip for skip in scan.code.skipped if target.concerns(skip.path)),
        warnings=(*scan.warnings, *scan.code.doubts(target.concerns), *target.warnings()),
    )


def model_summary(target: Target, scan: Scan) -> ModelSummary:
    model, today = scan.model, scan.dataset.today
    if today.depth == "code":
        shallow = bool(target.repository and target.repository.shallow)
        judged = model.judged if model.adapted else 0
        sentence = basis.code_alone(target.why_no_history, judged, shallow=shallow)
    else:
        history = basis.history(today.fixes, today.commits, today.span)
        engine = model.engine if model.adapted else None
        sentence = basis.learned_from(history, model.judged, engine)
        if (use := scan.labels.tracker_use) and not target.change:
            sentence += f" {commits_decided(use)}"
    return ModelSummary(
        name=model.engine,
        labelled=model.labelled,
        defective=model.defective,
        unlabelled=len(scan.scores.functions.scores) - model.judged,
        basis=sentence,
    )
