"""The clones that a benchmark trains on, with each left out in turn."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from defectscan.pipeline.runtime import open_runtime
from defectscan.pipeline.target import Request, locate
from defectscan.pipeline.train import TrainingHistory, read_history


def read_histories(clones: Sequence[Path]) -> dict[Path, TrainingHistory]:
    histories = {}
    for clone in clones:
        target = locate(Request(clone))
        with open_runtime(target) as runtime:
            histories[clone] = read_history(target, runtime)
    return histories


def unrelated(clone: Path, histories: Mapping[Path, TrainingHistory]) -> list[TrainingHistory]:
    """The histories of the clones that are neither this one nor a fork of the same project."""
    root = histories[clone].repository.root
    return [history for history in histories.values() if history.repository.root != root]
