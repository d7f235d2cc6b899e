"""The `metrics` job."""

from functools import partial

from defectscan import languages
from defectscan.cache import Cache
from defectscan.pipeline.project import Project
from defectscan.records.report import MeasuredFile, MeasuredFunction, MetricsReport
from defectscan.snapshot.measuring import Measurer
from defectscan.snapshot.scope import Scope


def measure_all(project: Project) -> MetricsReport:
    settings = project.settings
    tree = project.tree(named_only=True)
    scope = Scope(exclude=settings.exclude, everything=True)
    extract = partial(languages.extract, settings.extractor, for_ranking=False)
    project.progress("Measuring the code")
    # Hashing every file and storing its measures would cost much of what a cache could save.
    measurer = Measurer(project.repository, extract, "", Cache(), project.workers)
    [snapshot] = measurer.measure([tree.only(project.covers)], scope)
    return MetricsReport(
        revision=project.commit,
        functions=tuple(
            MeasuredFunction(path, f.name, f.qualified_name, f.start_line, f.end_line, f.metrics)
            for path, source in snapshot.sources.items()
            for f in source.functions
        ),
        files=tuple(
            MeasuredFile(path, source.metrics) for path, source in snapshot.sources.items()
        ),
        skipped=snapshot.skipped,
        warnings=(
            *snapshot.warnings,
            *snapshot.doubts(project.covers),
            *project.idle_patterns([file.path for file in tree.sources]),
        ),
    )
