"""What the runner needs to know about an experiment."""

from collections.abc import Callable
from typing import NamedTuple

from defectscan.study.datasets import Dataset
from defectscan.study.design import LearnerName

TaskResult = dict[str, dict[str, float]]  # by measure, then by method


class Task(NamedTuple):
    """One unit of work. Its result depends on nothing else but the data set."""

    percent: float
    learner: LearnerName | None
    split: int
    splits: int
    seed: int


class Protocol(NamedTuple):
    run: Callable[[Dataset, Task], TaskResult]
    description: str  # with {splits} for their number
    methods: dict[str, str]
    control: str
    unranked: tuple[str, ...]  # shown for reference, but no rivals for wins and ranks
    percents: tuple[float, ...]
    learners: tuple[LearnerName | None, ...]
    splits: int
