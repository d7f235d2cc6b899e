import multiprocessing
import os
import signal
import threading

import pytest

from defectscan.errors import ConfigError, DefectscanError
from defectscan.workers import Workers


@pytest.fixture(autouse=True, params=["fork", "spawn"])
def _start_method(request, monkeypatch):
    monkeypatch.setattr(multiprocessing, "get_start_method", lambda allow_none: request.param)


def with_process(numbers):
    print("stray output")
    return [(number, os.getpid()) for number in numbers]


def refuse(numbers):
    raise ConfigError("refused")


def die_while_replying(numbers):
    threading.Timer(0.02, os.kill, (os.getpid(), signal.SIGKILL)).start()
    return [bytes(2**22) for _ in numbers]


def test_results_come_in_order_from_other_processes_which_then_end():
    with Workers(2) as workers:
        numbers, processes = zip(*workers.map(with_process, range(40), tuple, 2), strict=True)
    assert numbers == tuple(range(40))
    for process in set(processes):
        with pytest.raises(ProcessLookupError):
            os.kill(process, 0)


def test_a_workers_error_is_raised_in_the_caller():
    with Workers(2) as workers, pytest.raises(ConfigError, match="refused"):
        list(workers.map(refuse, range(4), int, 1))


def test_a_worker_killed_halfway_through_a_reply_is_an_error_rather_than_a_wait():
    with Workers(2) as workers, pytest.raises(DefectscanError, match="worker process was killed"):
        for _ in workers.map(die_while_replying, range(4000), bytes, 1):
            pass
