"""Scans several repositories, each as it would be alone, and joins their reports."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from msgspec import structs

from defectscan.cluster import open_cluster
from defectscan.components.totals import RepositoryFacts
from defectscan.errors import DefectscanError, RepositoryError
from defectscan.pipeline.projects import Project
from defectscan.pipeline.runtime import Progress, open_runtime
from defectscan.pipeline.tree_report import report_on_tree
from defectscan.records.components import FailedRepository
from defectscan.records.report import ModelSummary, Report
from defectscan.reports import basis


class _Scanned(NamedTuple):
    report: Report
    facts: RepositoryFacts


_Outcome = _Scanned | FailedRepository


def joint_report(
    projects: Sequence[Project], scheduler: str | None, progress: Progress
) -> tuple[Report, list[RepositoryFacts]]:
    """The modules are not yet in one order."""
    outcomes = list(
        _there(projects, scheduler, progress) if scheduler else _here(projects, progress)
    )
    failures = sorted(
        (each for each in outcomes if isinstance(each, FailedRepository)),
        key=lambda failure: (failure.project, failure.reason),
    )
    scanned = sorted(
        (each for each in outcomes if isinstance(each, _Scanned)),
        key=lambda each: (each.facts.project, [file.path for file in each.report.files[:1]]),
    )
    if not scanned:
        causes = (f"{failure.project}: {failure.reason}" for failure in failures)
        raise RepositoryError("\n".join(["no repository could be scanned.", *causes]))
    facts = {each.facts.project: each.facts for each in scanned}
    report = _joined([each.report for each in scanned], len(facts))
    return structs.replace(report, failures=tuple(failures)), [*facts.values()]


def _here(projects: Sequence[Project], progress: Progress) -> Iterator[_Outcome]:
    for number, project in enumerate(projects, 1):
        lead = f"{project.name} ({number} of {len(projects)})"
        yield _outcome(project, partial(_after, lead, progress))


def _after(lead: str, progress: Progress, status: str) -> None:
    progress(f"{lead}: {status}")


def _there(projects: Sequence[Project], scheduler: str, progress: Progress) -> Iterator[_Outcome]:
    progress(f"Waiting for {scheduler}")
    with open_cluster(scheduler) as cluster:
        outcomes = cluster.run(_on_a_worker, [(project,) for project in projects], _killed)
        for done, outcome in enumerate(outcomes, 1):
            progress(f"Scanned {done} of {len(projects)}")
            yield outcome


def _on_a_worker(project: Project) -> _Outcome:
    """Dask's workers may not start processes of their own."""
    request = replace(project.request, choices={**project.request.choices, "jobs": 1})
    return _outcome(replace(project, request=request), lambda status: None)


def _killed(project: Project) -> _Outcome:
    return FailedRepository(project.name, "its workers died, perhaps for lack of memory.")


def _outcome(project: Project, progress: Progress) -> _Outcome:
    try:
        target = project.target()
        with open_runtime(target, progress) as runtime:
            scanned = report_on_tree(target, runtime)
    except DefectscanError as error:
        return FailedRepository(project.name, str(error))
    except Exception as error:  # even a fault of ours must not cost the others' results
        return FailedRepository(project.name, f"unexpected {type(error).__name__}: {error}")
    report = scanned.report
    facts = RepositoryFacts(
        project=project.name,
        revision=report.revision,
        web_url=report.web_url,
        basis=report.model.basis,
        note=scanned.note,
        hosts_issues=report.hosts_issues,
        uncommitted=report.uncommitted,
    )
    return _Scanned(_within(project.name, report), facts)


def _within(project: str, report: Report) -> Report:
    return structs.replace(
        report,
        functions=tuple(structs.replace(each, project=project) for each in report.functions),
        files=tuple(structs.replace(each, project=project) for each in report.files),
        excluded=tuple(structs.replace(e, path=f"{project}/{e.path}") for e in report.excluded),
        skipped=tuple(structs.replace(s, path=f"{project}/{s.path}") for s in report.skipped),
        warnings=tuple(f"{project}: {warning}" for warning in report.warnings),
    )


def _joined(reports: Sequence[Report], repositories: int) -> Report:
    models = [report.model for report in reports]
    return Report(
        project=basis.several(repositories),
        revision=None,
        model=ModelSummary(
            name=", ".join(sorted({model.name for model in models})),
            labelled=sum(model.labelled for model in models),
            defective=sum(model.defective for model in models),
            unlabelled=sum(model.unlabelled for model in models),
            basis=basis.EACH_ALONE,
        ),
        total_functions=sum(report.total_functions for report in reports),
        total_files=sum(report.total_files for report in reports),
        excluded_files=sum(report.excluded_files for report in reports),
        excluded_kinds=dict(sum((Counter(r.excluded_kinds) for r in reports), Counter())),
        excluded=tuple(each for report in reports for each in report.excluded),
        functions=tuple(each for report in reports for each in report.functions),
        files=tuple(each for report in reports for each in report.files),
        skipped=tuple(each for report in reports for each in report.skipped),
        warnings=tuple(dict.fromkeys(each for report in reports for each in report.warnings)),
    )
