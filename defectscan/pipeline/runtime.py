"""What a job runs with: the cache, the worker processes, and a way to show progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import Generic, TypeVar

from defectscan.cache import Cache
from defectscan.pipeline.target import Target
from defectscan.workers import Workers

Progress = Callable[[str], None]
Result = TypeVar("Result")


@dataclass(frozen=True)
class Runtime:
    cache: Cache
    workers: Workers
    progress: Progress


class Pending(Generic[Result]):
    """Work that the workers have begun. The caller goes on, and `result()` waits for it."""

    def __init__(self, collect: Callable[[], Result]) -> None:
        self.result: Callable[[], Result] = cache(collect)


@contextmanager
def open_runtime(target: Target, progress: Progress = lambda status: None) -> Iterator[Runtime]:
    with Workers(target.settings.jobs) as workers:
        yield Runtime(target.cache, workers, progress)
