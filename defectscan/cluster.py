"""Runs work on a Dask cluster. Dask's own interface is used, since joblib's shows no progress."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from defectscan.errors import DefectscanError
from defectscan.extras import require

Value = TypeVar("Value")

CONNECT_SECONDS = 10
WORKER_SECONDS = 60


class Cluster:
    def __init__(self, client: Any) -> None:
        self._client = client

    def share(self, value: Value) -> Value:
        """A stand-in to pass to `run`, so that the value crosses the network only once."""
        stand_in: Value = self._client.submit(_same, value, pure=False)
        return stand_in

    def run(
        self,
        work: Callable[..., Value],
        calls: Iterable[tuple[object, ...]],
        if_killed: Callable[..., Value] | None = None,
    ) -> Iterator[Value]:
        """The result of `work` for each call's arguments, as it finishes.

        A call whose workers keep dying gets the result of `if_killed`, or else ends the run.
        """
        import distributed

        dask: Any = distributed  # only part of it is typed
        futures = {self._client.submit(work, *call, pure=False): call for call in calls}
        for future in dask.as_completed([*futures], loop=self._client.loop):
            killed = isinstance(future.exception(), dask.KilledWorker)
            yield if_killed(*futures[future]) if killed and if_killed else future.result()


@contextmanager
def open_cluster(address: str) -> Iterator[Cluster]:
    require("distributed", "--scheduler")
    import distributed

    dask: Any = distributed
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
            yield Cluster(client)
        except Exception as error:  # Dask passes on whatever went wrong on any machine.
            raise DefectscanError(
                f"The cluster at {address} failed: {error!r}. Check that it has workers, and that "
                "they and the scheduler have this version of defectscan installed."
            ) from error


def _same(value: Value) -> Value:
    return value
