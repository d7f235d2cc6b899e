"""A plan: the functions most worth reading, or testing, within a number of lines."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec.structs import replace

from defectscan.errors import ConfigError
from defectscan.records.report import Plan, RankedFunction, Report


class Budget(NamedTuple):
    amount: float
    is_share: bool

    @classmethod
    def parse(cls, text: str) -> "Budget":
        if re.fullmatch(r"\s*0*[1-9]\d{0,14}\s*", text, re.ASCII):
            return cls(int(text), is_share=False)
        percent = re.fullmatch(r"\s*(\d*\.?\d+)\s*%\s*", text, re.ASCII)
        if percent and 0 < float(percent[1]) <= 100:
            return cls(float(percent[1]) / 100, is_share=True)
        raise ConfigError(
            f"--budget takes lines, such as 2000, or a share, such as 5%; not '{text}'."
        )


def planned(report: Report, budget: Budget) -> Report:
    """Takes functions in the report's order, passing over any that no longer fits."""
    for_tests = report.order == "untested"
    fixes_in = _untested if for_tests else _expected
    functions = _outermost(report.functions)
    all_lines = sum(function.metrics.total_lines for function in functions)
    left = allowed = int(budget.amount * all_lines if budget.is_share else budget.amount)
    chosen = []
    for function in functions:
        if function.metrics.total_lines <= left and (function.untested_fixes or not for_tests):
            left -= function.metrics.total_lines
            chosen.append(function)
    plan = Plan(
        budget_lines=allowed,
        lines=allowed - left,
        share_of_lines=round((allowed - left) / (all_lines or 1), 4),
        share_of_fixes=round(fixes_in(chosen) / (fixes_in(functions) or 1), 4),
        out_of=len(report.functions),
    )
    paths = {(function.project, function.path) for function in chosen}
    files = tuple(file for file in report.files if (file.project, file.path) in paths)
    return replace(report, plan=plan, functions=tuple(chosen), files=files)


def _outermost(functions: Sequence[RankedFunction]) -> list[RankedFunction]:
    """A nested function is read with the one around it, so its lines count once."""
    nested = set()
    outer = None
    for function in sorted(functions, key=lambda f: (f.project, f.path, f.start_line, -f.end_line)):
        if outer and _is_inside(function, outer):
            nested.add(function.rank)
        else:
            outer = function
    return [function for function in functions if function.rank not in nested]


def _is_inside(inner: RankedFunction, outer: RankedFunction) -> bool:
    """Two functions that share a line may stand side by side on it, so then their names decide."""
    if (inner.project, inner.path) != (
        outer.project,
        outer.path,
    ) or inner.end_line > outer.end_line:
        return False
    is_member = re.match(rf"{re.escape(outer.qualified_name)}[.:]", inner.qualified_name)
    return bool(is_member) or outer.start_line < inner.start_line <= inner.end_line < outer.end_line


def _untested(functions: Sequence[RankedFunction]) -> float:
    return sum(function.untested_fixes or 0 for function in functions)


def _expected(functions: Sequence[RankedFunction]) -> float:
    return sum(function.expected_fixes for function in functions)
