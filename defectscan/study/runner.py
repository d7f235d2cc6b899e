"""Plans a study's tasks, has them run, and sums them up."""

from collections.abc import Callable, Iterator, Sequence
from itertools import product
from pathlib import Path

import numpy as np

from defectscan.errors import ConfigError
from defectscan.study import cst_protocol, rocus_protocol
from defectscan.study.datasets import Dataset, read_datasets
from defectscan.study.design import Design, ProtocolName
from defectscan.study.execution import on_cluster, on_cores
from defectscan.study.protocol import Protocol, Task, TaskResult
from defectscan.study.results import DatasetSummary, MethodComparison, Study
from defectscan.study.significance import rank_test, wins

PROTOCOLS = {"rocus": rocus_protocol.PROTOCOL, "cst-voting": cst_protocol.PROTOCOL}


def run_study(
    files: Sequence[Path],
    design: Design,
    *,
    jobs: int | None = None,
    scheduler: str | None = None,
    progress: Callable[[str], None] = lambda _: None,
) -> Study:
    """Raises DefectscanError, before any task runs, if a table or the design cannot be used."""
    progress("Reading the data sets")
    datasets = read_datasets(files, design.columns)
    name = design.protocol or _suited_protocol(datasets, design)
    protocol = PROTOCOLS[name]
    splits = design.splits or protocol.splits
    datasets = _prepared(datasets, name, design, splits)
    settings = list(
        product(
            dict.fromkeys(design.learners or protocol.learners),
            sorted(set(map(float, design.percents or protocol.percents))),
        )
    )
    groups = [
        [Task(percent, learner, split, splits, design.seed) for split in range(splits)]
        for learner, percent in settings
    ]
    tasks = [task for group in groups for task in group]
    outcomes = (
        on_cluster(protocol.run, datasets, tasks, scheduler)
        if scheduler
        else on_cores(protocol.run, datasets, tasks, jobs)
    )
    scores = {}
    for done, (dataset, task, found) in enumerate(outcomes, start=1):
        scores[dataset, task] = found
        progress(f"Task {done:,} of {len(datasets) * len(tasks):,}: {dataset}")

    comparisons = [
        comparison
        for group in groups
        for comparison in _comparisons(
            protocol, group[0], [[scores[each.name, task] for task in group] for each in datasets]
        )
    ]
    return Study(
        protocol=name,
        description=protocol.description.format(splits=splits),
        splits=splits,
        seed=design.seed,
        control=protocol.control,
        methods={method: protocol.methods[method] for method in comparisons[0].means},
        datasets=[_summary(dataset, name) for dataset in datasets],
        comparisons=comparisons,
    )


def _suited_protocol(datasets: Sequence[Dataset], design: Design) -> ProtocolName:
    is_defect_data = all(len(each.classes) == 2 and each.size is not None for each in datasets)
    wants_rocus = design.columns.defective is not None or design.columns.size is not None
    return "rocus" if wants_rocus or (is_defect_data and not design.learners) else "cst-voting"


def _prepared(
    datasets: list[Dataset], protocol: ProtocolName, design: Design, splits: int
) -> list[Dataset]:
    if protocol == "rocus":
        if design.learners:
            raise ConfigError("--learner belongs to --protocol cst-voting. Drop one of them.")
        return [rocus_protocol.prepared(each, design.columns.defective) for each in datasets]
    if design.columns.defective is not None or design.columns.size is not None:
        raise ConfigError(
            "--defective and --size belong to --protocol rocus. Drop them, or use it."
        )
    smallest = min(datasets, key=lambda dataset: len(dataset.y))
    if not 2 <= splits <= len(smallest.y):
        raise ConfigError(
            f"{smallest.name} cannot be cut into {splits} folds. "
            f"Give --splits from 2 to {len(smallest.y)}, its number of rows."
        )
    return datasets


def _comparisons(
    protocol: Protocol, setting: Task, found: Sequence[Sequence[TaskResult]]
) -> Iterator[MethodComparison]:
    """One for each measure. `found` is by data set, then by split."""
    for measure in found[0][0]:
        # A method that some data set cannot run, for lack of a size column, is left out.
        values = {
            method: np.array([[scores[measure][method] for scores in each] for each in found])
            for method in protocol.methods
            if all(method in each[0][measure] for each in found)
        }
        scores = {method: table.mean(axis=1).tolist() for method, table in values.items()}
        rivals = {
            method: each for method, each in scores.items() if method not in protocol.unranked
        }
        yield MethodComparison(
            measure=measure,
            percent_labelled=setting.percent,
            learner=setting.learner,
            scores=scores,
            deviations={method: table.std(axis=1).tolist() for method, table in values.items()},
            means={method: float(table.mean()) for method, table in values.items()},
            wins=wins(rivals),
            test=rank_test(rivals, protocol.control) if len(found) > 1 else None,
        )


def _summary(dataset: Dataset, protocol: ProtocolName) -> DatasetSummary:
    notes = dataset.notes
    if protocol == "rocus" and dataset.size is None:
        notes += ("It has no column for lines of code, so size is left out. Name one with --size.",)
    return DatasetSummary(
        name=dataset.name,
        rows=len(dataset.y),
        features=len(dataset.features),
        nominal=len(dataset.nominal),
        missing=int(np.isnan(dataset.X).sum()),
        target=dataset.target,
        classes=dict(zip(dataset.classes, np.bincount(dataset.y).tolist(), strict=True)),
        defective=dataset.classes[1] if protocol == "rocus" else None,
        notes=notes,
    )
