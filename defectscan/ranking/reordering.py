"""Ranks finished rows afresh, once coverage is known or other repositories' rows have joined."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from msgspec.structs import replace

from defectscan.records.report import Order, RankedFile, Report

Module = TypeVar("Module", bound=RankedFile)


def _untested(module: RankedFile) -> tuple[float, ...]:
    """Code without data may well be untested, so it comes before code that is known to be run."""
    return module.untested_fixes or 0, not module.coverage, module.score


def _untested_per_line(module: RankedFile) -> tuple[float, ...]:
    return (module.density * (1 - module.coverage.share) if module.coverage else 0,)


_PRIORITY: dict[Order, Callable[[RankedFile], tuple[float, ...]]] = {
    "score": lambda module: (module.score,),
    "density": lambda module: (module.density,),
    "untested": _untested,
}


def reordered(report: Report, *, per_line: bool = False) -> Report:
    """Ties keep their order. A change holds only some modules, so they keep their ranks."""
    by_line = per_line and report.order == "untested"
    priority = _untested_per_line if by_line else _PRIORITY[report.order]

    def ordered(modules: Sequence[Module]) -> tuple[Module, ...]:
        found = sorted(modules, key=priority, reverse=True)
        if report.diff:
            return tuple(found)
        return tuple(replace(module, rank=rank) for rank, module in enumerate(found, 1))

    return replace(report, functions=ordered(report.functions), files=ordered(report.files))
