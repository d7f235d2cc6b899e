"""The `metrics` job."""

from functools import partial

from defectscan import languages
from defectscan.cache import Cache
from defectscan.pipeline.runtime import Runtime
from defectscan.pipeline.target import Target
from defectscan.records.report import MeasuredFile, MeasuredFunction, MetricsReport
from defectscan.snapshot.measurer import Measurer
from defectscan.snapshot.scope import Scope


def measure_all(target: Target, runtime: Runtime) -> MetricsReport:
    scope = Scope(exclude=target.settings.exclude, everything=True, scripts=target.scope.scripts)
    extract = partial(languages.extract, target.settings.extractor, for_ranking=False)
    runtime.progress("Measuring the code")
    # Hashing every file and storing its measures would cost much of what a cache could save.
    measurer = Measurer(target.repository, extract, "", Cache(), runtime.workers)
    [snapshot] = measurer.measure([target.tree.only(target.covers)], scope)
    return MetricsReport(
        revision=target.commit,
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
            *snapshot.doubts(target.covers),
            *target.warnings(),
        ),
    )
