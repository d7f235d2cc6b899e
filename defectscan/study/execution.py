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

from defectscan.errors import DefectscanError
from defectscan.study.datasets import Dataset
from defectscan.study.extras import require
from defectscan.study.protocol import Task, TaskResult

CONNECT_SECONDS = 10
WORKER_SECONDS = 60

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
    """As `on_cores`. Dask's own interface is used, since its joblib backend shows no progress."""
    require("distributed", "--scheduler")
    import distributed

    dask: Any = distributed  # Only part of it is typed.
    try:
        client = dask.Client(address, timeout=CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise DefectscanError(
            f"No Dask scheduler answers at {address}. Start one with `dask scheduler`, and give "
            "the address that it prints."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=WORKER_SECONDS)
            # Each data set crosses the network once, rather than once for every task.
            shared = [client.submit(_same, dataset, pure=False) for dataset in datasets]
            futures = [
                client.submit(_outcome, run, dataset, task, pure=False)
                for dataset in shared
                for task in tasks
            ]
            for future in dask.as_completed(futures, loop=client.loop):
                yield future.result()
        except Exception as error:  # Dask passes on whatever went wrong on any machine.
            raise DefectscanError(
                f"The cluster at {address} failed: {error!r}. Check that it has workers, and that "
                "they and the scheduler have this version of defectscan installed."
            ) from error


def _same(dataset: Dataset) -> Dataset:
    return dataset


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
