import socket

import pytest

from defectscan.errors import DefectscanError
from defectscan.study.design import Design
from defectscan.study.runner import run_study

ROCUS = Design(percents=(20,), splits=3)
CST = Design(percents=(30,), learners=("ripper", "3nn"), splits=3)


def loopback_cluster(workers):
    distributed = pytest.importorskip("distributed", reason="needs the study extra")
    return distributed.LocalCluster(
        host="127.0.0.1",
        n_workers=workers,
        threads_per_worker=1,
        dashboard_address=None,
        # Even without a dashboard, each process serves a health page.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    )


def test_results_are_the_same_for_any_number_of_jobs(defects, flowers):
    for files, design in (defects[:1], ROCUS), ([flowers], CST):
        assert run_study(files, design, jobs=2) == run_study(files, design, jobs=1)


def test_two_dask_workers_share_the_trials_and_give_the_same_results(defects):
    with loopback_cluster(2) as cluster, cluster.get_client() as client:
        remote = run_study(defects, ROCUS, scheduler=cluster.scheduler_address)
        tasks = client.run(lambda dask_worker: dask_worker.state.executed_count)
    assert len(tasks) == 2
    assert min(tasks.values()) > 0
    assert sum(tasks.values()) >= 9
    assert remote == run_study(defects, ROCUS, jobs=1)


def test_a_cluster_without_workers_is_an_error_rather_than_a_wait(defects, monkeypatch):
    monkeypatch.setattr("defectscan.cluster.WORKER_SECONDS", 0.2)
    with loopback_cluster(0) as cluster, pytest.raises(DefectscanError, match="has workers"):
        run_study(defects, ROCUS, scheduler=cluster.scheduler_address)


def test_a_scheduler_that_does_not_answer_is_named(defects, monkeypatch):
    pytest.importorskip("distributed", reason="needs the study extra")
    monkeypatch.setattr("defectscan.cluster.CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{silent.getsockname()[1]}"
        with pytest.raises(DefectscanError, match=f"No Dask scheduler answers at {address}"):
            run_study(defects, ROCUS, scheduler=address)
