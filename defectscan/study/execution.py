"""Runs tasks on this machine's cores or on a Dask cluster, with the same results either way."""

import warnings
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor
from functools import cache
from typing import Any

import numpy as np
from joblib import Parallel, delayed
from sklearn.exceptions import ConvergenceWarning
from threadpoolctl import ThreadpoolController

from defectscan.cluster import open_cluster
from defectscan.errors import DefectscanError
from defectscan.study.datasets import Dataset
from defectscan.study.protocol import Task, TaskResult

Run = Callable[[Dataset, Task], TaskResult]
Outcome = tuple[str, Task, TaskResult]  # with the data set's name


def on_cores(
    run: Run, datasets: Sequence[Dataset], tasks: Sequence[Task], jobs: int | None
) -> Iterator[Outcome]:
    """Each task on each data set, as it finishes. Without `jobs`, every core works."""
    work = (delayed(_outcome)(run, dataset, task) for dataset in datasets for task in tasks)
    try:
        yield from Parallel(jobs or -1, return_as="generator_unordered")(work)
    except BrokenExecutor as error:
        raise DefectscanError(
            "A worker process was killed, perhaps for lack of memory. Try again with --jobs 1."
        ) from error


def on_cluster(
    run: Run, datasets: Sequence[Dataset], tasks: Sequence[Task], address: str
) -> Iterator[Outcome]:
    """As `on_cores`."""
    with open_cluster(address) as cluster:
        shared = [cluster.share(dataset) for dataset in datasets]
        yield from cluster.run(_outcome, [(run, data, task) for data in shared for task in tasks])


def _outcome(run: Run, dataset: Dataset, task: Task) -> Outcome:
    # Sums split between threads round differently, so each task keeps to one.
    with _thread_pools().limit(limits=1), warnings.catch_warnings(), np.errstate(all="ignore"):
        # The network is refitted a hundred times a task, so it gets few iterations on purpose.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        return dataset.name, task, run(dataset, task)


@cache
def _thread_pools() -> Any:
    return ThreadpoolController()
