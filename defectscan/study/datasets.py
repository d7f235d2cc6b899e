"""Reads an ARFF or CSV file into the arrays that a study learns from."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from defectscan.errors import TableError
from defectscan.records.arrays import Floats, Ints
from defectscan.study.arff import Attribute, is_arff, parse_arff
from defectscan.study.columns import Column, is_missing, read_column
from defectscan.study.design import Columns
from defectscan.study.numbers import decimal_mark, is_number
from defectscan.tables import Table, find_columns, parse_table, plain_name, read_text

DEFECT_COUNTS = ("bug", "bugs", "defects", "faults", "bugcount", "errorcount")
TARGETS = (*DEFECT_COUNTS, "defective", "buggy", "problems", "class", "label", "target")
SIZES = (
    "loc_total",
    "loc",
    "sloc",
    "nloc",
    "code_lines",
    "lines_of_code",
    "CountLineCode",
    "lines",
)
MANY_VALUES = 20  # Past this, a column in which most rows differ names rows rather than groups.
MOST_VALUES = 1000  # Past this it always does, which also bounds a one-hot encoding's width.
_ROW_NUMBER = re.compile(r"|id|index|unnamed\d+|row(id|number)")


@dataclass(frozen=True)
class Dataset:
    """`X` has NaN for missing values and numbered categories; `y` has places in `classes`."""

    name: str
    features: tuple[str, ...]
    nominal: tuple[int, ...]
    size: int | None  # the feature that counts lines of code
    X: Floats
    target: str
    classes: tuple[str, ...]
    y: Ints
    notes: tuple[str, ...]


def read_datasets(files: Sequence[Path], wanted: Columns) -> list[Dataset]:
    """Each is named for its file, with as many folders as tell it from the others."""
    paths = {file.resolve(): file for file in files}
    names = {path: path.stem for path in paths}
    for depth in range(2, max(len(path.parts) for path in paths) + 1):
        uses = Counter(names.values())
        names |= {
            path: "/".join(path.parts[-depth:]) for path, name in names.items() if uses[name] > 1
        }
    datasets = [read_dataset(file, wanted, names[path]) for path, file in paths.items()]
    for name in wanted.nominal:
        if not any(find_columns((*each.features, each.target), name) for each in datasets):
            raise TableError(f"No data set has a feature named {name!r}. Check --nominal.")
    return datasets


def read_dataset(file: Path, wanted: Columns, name: str) -> Dataset:
    """Raises TableError if the file is not a table with features and at least two classes."""
    table, attributes = _read_table(file)
    target = _target(table, wanted.target)
    rows = [row for row in table.rows if not is_missing(row.cells[target], attributes[target])]
    notes = [f"Left out {len(table.rows) - len(rows):,} of the rows for having no class."]
    notes, table = notes * (len(rows) < len(table.rows)), table._replace(rows=rows)

    decimal = decimal_mark(table)
    nominal = {index for each in wanted.nominal for index in table.columns(each)}
    counts_defects = plain_name(table.header[target]) in DEFECT_COUNTS
    nominal |= set() if counts_defects else {target}
    columns = [
        read_column(table, index, decimal, attribute, nominal=index in nominal)
        for index, attribute in enumerate(attributes)
    ]
    classes = _classes(columns.pop(target), file)
    features = [column for column in columns if not _names_rows(column)]
    notes += [f"Left out {each.name!r}, which names rows." for each in columns if _names_rows(each)]
    if not features:
        raise TableError(f"{file} has no features. It needs columns besides {classes.name!r}.")
    return Dataset(
        name=name,
        features=tuple(column.name for column in features),
        nominal=tuple(i for i, column in enumerate(features) if column.categories is not None),
        size=_size(features, wanted.size, file),
        X=np.column_stack([column.values for column in features]),
        target=classes.name,
        classes=classes.categories or (),
        y=classes.values.astype(int),
        notes=tuple(notes),
    )


def _read_table(file: Path) -> tuple[Table, Sequence[Attribute | None]]:
    text = read_text(file)
    if is_arff(file, text):
        return parse_arff(text, file)
    table = parse_table(text, file, None, "a row of column names")
    if _lacks_header(table):
        raise TableError(f"{file} starts with data. Add a first row that names the columns.")
    return table, [None] * len(table.header)


def _lacks_header(table: Table) -> bool:
    """Whether each name is a number or recurs below it, and they do not just count the columns."""
    counts = [[str(n + start) for n in range(len(table.header))] for start in (0, 1)]
    return list(table.header) not in counts and all(
        is_number(name) or is_missing(name, None) or any(r.cells[i] == name for r in table.rows)
        for i, name in enumerate(table.header)
    )


def _target(table: Table, name: str | None) -> int:
    if name is not None:
        if not (found := table.columns(name)):
            raise TableError(f"{table.file} has no column {name!r}. Check --target.")
        return found[-1]
    last = len(table.header) - 1
    return (
        last if find_columns(table.header[last:], *TARGETS) else (*table.columns(*TARGETS), last)[0]
    )


def _classes(column: Column, file: Path) -> Column:
    if column.categories is None:  # a count of defects
        has_defect = column.values > 0
        found = ("0", "1 or more") if 0 < has_defect.sum() < len(has_defect) else ()
        column = Column(column.name, has_defect.astype(float), found)
    sizes = np.bincount(column.values.astype(int))
    if _mostly_distinct(column):
        raise TableError(
            f"{file}: column {column.name!r} has {len(sizes):,} different values, so it does not "
            "hold classes. Name the column that does with --target."
        )
    if np.count_nonzero(sizes >= 2) < 2:
        raise TableError(
            f"{file}: column {column.name!r} needs at least two classes with two rows each. "
            "If the classes are in another column, name it with --target."
        )
    return column


def _names_rows(column: Column) -> bool:
    return bool(_ROW_NUMBER.fullmatch(plain_name(column.name))) or _mostly_distinct(column)


def _mostly_distinct(column: Column) -> bool:
    return len(column.categories or ()) > min(max(MANY_VALUES, len(column.values) / 2), MOST_VALUES)


def _size(features: list[Column], name: str | None, file: Path) -> int | None:
    names = [column.name for column in features]
    found = find_columns(names, *([name] if name else SIZES))
    numeric = [index for index in found if features[index].categories is None]
    if name and not numeric:
        raise TableError(f"{file} has no column of numbers named {name!r}. Check --size.")
    return numeric[0] if numeric else None
