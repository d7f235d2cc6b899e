"""Decides whether a column holds numbers or categories, and turns its cells into an array."""

from collections.abc import Sequence
from dataclasses import dataclass
from unicodedata import normalize

import numpy as np

from defectscan.records.arrays import Floats
from defectscan.study.arff import Attribute
from defectscan.study.numbers import is_number, parse_number
from defectscan.tables import Table

MISSING = frozenset({"", "?", "na", "n/a", "#n/a", "nan", "null", "<null>", "<na>"})
DASH = "-"  # Among numbers it is a missing one, but elsewhere a category, as in "+" and "-".
FEW_VALUES = 5  # Up to this many numbers beside a word are categories, as in "2, 3, 4, more".


@dataclass(frozen=True)
class Column:
    """`values` has NaN where a cell is missing and, in a nominal column, places in `categories`."""

    name: str
    values: Floats
    categories: tuple[str, ...] | None


def is_missing(cell: str, attribute: Attribute | None) -> bool:
    declared = attribute is not None and cell != "?" and cell in (attribute.values or ())
    return cell.casefold() in MISSING and not declared


def read_column(
    table: Table, index: int, decimal: str, attribute: Attribute | None, *, nominal: bool
) -> Column:
    """`attribute` is what an ARFF file declares. Raises TableError at a cell that does not fit."""
    cells = [row.cells[index] for row in table.rows]
    numbers = {
        cell: parse_number(cell, decimal)
        for cell in dict.fromkeys(cells)
        if not is_missing(cell, attribute)
    }
    name = table.header[index]
    if attribute and attribute.values is not None:
        return _nominal(name, cells, _declared(table, index, attribute.values, list(numbers)))
    if nominal or not (attribute.is_numeric if attribute else _looks_numeric(cells, numbers)):
        return _nominal(name, cells, _spellings(numbers))
    numbers.pop(DASH, None)
    for row, cell in zip(table.rows, cells, strict=True):
        if numbers.get(cell, 0) is None:
            raise table.error(
                row,
                f"column {name!r} holds numbers, but {cell!r} is not written like the others. "
                "Correct it, leave it empty, or name the column with --nominal.",
            )
    return Column(name, np.array([numbers.get(cell, np.nan) for cell in cells], dtype=float), None)


def _looks_numeric(cells: list[str], numbers: dict[str, float | None]) -> bool:
    words = {cell for cell, number in numbers.items() if number is None and not is_number(cell)}
    if words <= {DASH} or len(numbers) - len(words) <= FEW_VALUES:
        return words <= {DASH}
    return 2 * sum(cell in words for cell in cells) < sum(cell in numbers for cell in cells)


def _spellings(numbers: dict[str, float | None]) -> dict[str, str]:
    """The category of each cell, by its first spelling: "yes" is "Yes", and "1.0" is "1"."""
    first: dict[str | float, str] = {}
    return {
        cell: first.setdefault(_plain(cell) if number is None else number, cell)
        for cell, number in numbers.items()
    }


def _plain(cell: str) -> str:
    # Some UCI files end each row with a full stop.
    return normalize("NFKC", cell).casefold().removesuffix(".")


def _declared(table: Table, index: int, values: Sequence[str], cells: list[str]) -> dict[str, str]:
    known = {value.casefold(): value for value in values} | {value: value for value in values}
    for cell in cells:
        if cell not in known and cell.casefold() not in known:
            raise table.error(
                next(row for row in table.rows if row.cells[index] == cell),
                f"{cell!r} is not a declared value of {table.header[index]!r}. "
                "Correct it, or add it to the @attribute line.",
            )
    return {cell: known[cell if cell in known else cell.casefold()] for cell in cells}


def _nominal(name: str, cells: list[str], category_of: dict[str, str]) -> Column:
    categories = sorted(set(category_of.values()), key=lambda text: (text.casefold(), text))
    places = {category: place for place, category in enumerate(categories)}
    values = [places[category_of[cell]] if cell in category_of else np.nan for cell in cells]
    return Column(name, np.array(values, dtype=float), tuple(categories))
