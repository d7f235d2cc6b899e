"""Runs batches of work in other processes, where there is enough to repay starting them.

Each worker has pipes of its own. The ready-made process pools share one pipe among all workers,
and wait for ever if one is killed halfway through a message, as by Ctrl-C or for lack of memory.
"""

import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import accumulate
from queue import SimpleQueue
from typing import IO, TYPE_CHECKING, Any, NoReturn, TypeVar

import msgspec

from defectscan.errors import DefectscanError

if TYPE_CHECKING:
    from concurrent.futures import Executor

Item = TypeVar("Item")
Result = TypeVar("Result")

_MOST_DEFAULT_JOBS = 8  # each worker runs a git of its own, and memory adds up
_SPAWNED_PROGRAM = "import os; from defectscan.workers import serve; serve(0, 1, os.getppid())"


def available_cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


class Workers:
    """A pool that starts on first need. Leaving its `with` block ends every worker at once."""

    def __init__(self, jobs: int | None) -> None:
        self._jobs = jobs or min(available_cores(), _MOST_DEFAULT_JOBS)
        self._running = ExitStack()
        self._idle: SimpleQueue[tuple[IO[bytes], IO[bytes]]] = SimpleQueue()
        self._threads: Executor | None = None

    def __enter__(self) -> "Workers":
        return self

    def __exit__(self, *_: object) -> None:
        self._threads = None
        self._running.close()

    def map(
        self,
        work: Callable[[Sequence[Item]], list[Result]],
        items: Sequence[Item],
        shape: type[Result],
        worthwhile: int,
        cost: Callable[[Item], int] = lambda item: 1,
    ) -> Iterator[Result]:
        """One result an item, in order. A batch that costs `worthwhile` just pays its way.

        Workers begin at once, so the caller may do other things before it reads the results.
        """
        batches = [items[part] for part in self._batches(map(cost, items), worthwhile)]
        if self._jobs == 1 or len(batches) < 2:
            return (result for batch in batches for result in work(batch))
        self._threads = self._threads or self._start()
        return _decoded(self._threads.map(partial(self._delegate, work), batches), shape)

    def _batches(self, costs: Iterable[int], worthwhile: int) -> Iterator[slice]:
        """Batches shrink toward the end, so that all workers finish together."""
        spent = [0, *accumulate(costs)]
        start = 0
        while (left := spent[-1] - spent[start]) > 0:
            size = min(max(left // (2 * self._jobs), worthwhile), 16 * worthwhile)
            size = left if left - size < worthwhile // 2 else size
            end = bisect_left(spent, spent[start] + min(size, left))
            yield slice(start, end)
            start = end

    def _start(self) -> "Executor":
        """Start the workers, and give as many threads to wait on them."""
        from concurrent.futures import ThreadPoolExecutor

        threads = ThreadPoolExecutor(self._jobs)
        self._running.callback(threads.shutdown, wait=False, cancel_futures=True)
        with _interrupts_held():
            for _ in range(self._jobs):
                self._idle.put(_start_worker(self._running))
        return threads

    def _delegate(self, work: Callable[[Sequence[Item]], object], batch: Sequence[Item]) -> bytes:
        requests, replies = worker = self._idle.get()
        try:
            pickle.dump((work, batch), requests)
            requests.flush()
            reply: bytes | Exception = pickle.load(replies)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise DefectscanError(
                "a worker process was killed, perhaps for lack of memory. Try again with --jobs 1."
            ) from error
        finally:
            self._idle.put(worker)
        if isinstance(reply, Exception):
            raise reply
        return reply


def _decoded(replies: Iterator[bytes], shape: Any) -> Iterator[Any]:
    for reply in replies:
        yield from msgspec.msgpack.decode(reply, type=list[shape])


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """Workers inherit this, so Ctrl-C cannot reach one before it has chosen to ignore it."""
    with ExitStack() as held:
        if sys.platform != "win32":
            before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
            held.callback(signal.pthread_sigmask, signal.SIG_SETMASK, before)
        yield


def _start_worker(running: ExitStack) -> tuple[IO[bytes], IO[bytes]]:
    """The pipes to and from a new process, which ends when `running` is closed."""
    import multiprocessing

    (its_input, our_output), (our_input, its_output) = os.pipe(), os.pipe()
    requests, replies = os.fdopen(our_output, "wb"), os.fdopen(our_input, "rb")
    running.callback(_close, requests, replies)
    chosen = multiprocessing.get_start_method(allow_none=True)
    if (chosen or multiprocessing.get_all_start_methods()[0]) == "fork":
        arguments = its_input, its_output, os.getpid()
        forked = multiprocessing.get_context("fork").Process(target=serve, args=arguments)
        forked.start()
        running.callback(forked.join)
        running.callback(forked.kill)
    else:
        # Not through multiprocessing, which would run the caller's script again.
        spawned = subprocess.Popen(
            [sys.executable, "-P", "-c", _SPAWNED_PROGRAM],
            stdin=its_input,
            stdout=its_output,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            creationflags=getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )
        running.callback(spawned.wait)
        running.callback(spawned.kill)
    os.close(its_input)
    os.close(its_output)
    return requests, replies


def _close(requests: IO[bytes], replies: IO[bytes]) -> None:
    with suppress(OSError), requests, replies:  # a request may be half sent
        pass


def serve(input_pipe: int, output_pipe: int, parent: int) -> NoReturn:
    """A worker's life: one reply to each request, until it is killed or its parent has gone."""

    def follow_parent() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides what Ctrl-C does
    threading.Thread(target=follow_parent, daemon=True).start()
    gc.disable()  # the work makes many objects and no cycles
    sys.stdout = sys.stderr  # a spawned worker replies on its standard output
    requests, replies = os.fdopen(input_pipe, "rb"), os.fdopen(output_pipe, "wb")
    with suppress(OSError, EOFError, pickle.UnpicklingError):
        while True:
            work, batch = pickle.load(requests)
            pickle.dump(_reply(work, batch), replies)
            replies.flush()
    os._exit(1)


def _reply(work: Callable[[Sequence[Item]], object], batch: Sequence[Item]) -> bytes | Exception:
    try:
        # Records cross between processes several times faster as MessagePack than as pickles.
        return msgspec.msgpack.encode(work(batch))
    except Exception as error:
        error.add_note(traceback.format_exc())  # which pickling would lose
        return error
