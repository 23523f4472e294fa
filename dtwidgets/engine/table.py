"""A training table, encoded once as integer ranks."""

import sys
import warnings
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.impurity import CRITERIA, Criterion, criterion_named
from dtwidgets.engine.names import as_names, unknown
from dtwidgets.engine.schema import (
    Attribute,
    Rows,
    Schema,
    as_frame,
    column_of,
    distinct,
    kind_of,
    sorted_order,
)

MAX_ROWS = 5_000_000
MAX_COLUMNS = 10_000
MAX_CELLS = 250_000_000  # rows × columns, and rows × classes
MAX_CLASSES = 1_000
MAX_TARGET = 1e150  # larger numbers overflow when squared


@dataclass(frozen=True, eq=False)
class Table:
    frame: pd.DataFrame
    schema: Schema
    ranks: np.ndarray  # attributes × rows
    numbers: np.ndarray  # numbers[offsets[attribute] + rank] is what Attribute.read gives for that cell
    offsets: np.ndarray
    is_nominal: np.ndarray
    y: np.ndarray  # indices into schema.classes, or the numbers to predict

    def __len__(self) -> int:
        return len(self.y)

    def ranks_at(self, attributes: np.ndarray | int, rows: np.ndarray) -> np.ndarray:
        return self.ranks.ravel().take(attributes * len(self) + rows)

    def values_at(self, attributes: np.ndarray | int, rows: np.ndarray) -> np.ndarray:
        return self.numbers.take(self.offsets.take(attributes) + self.ranks_at(attributes, rows))

    def cells(self, attribute: int, rows: np.ndarray) -> list[Any]:
        """Cells in the user's own terms. For a few rows this is much quicker than going through the frame."""
        column, values = self.schema.attributes[attribute], self.values_at(attribute, rows).tolist()
        return [column.value_of(int(value)) if column.is_nominal else column.in_own_units(value) for value in values]

    def known_numbers(self, attribute: int) -> np.ndarray:
        """A numeric attribute's distinct values, in order."""
        return self.numbers[self.offsets[attribute] + 1 : self.offsets[attribute + 1]]

    def take(self, rows: np.ndarray) -> "Table":
        """Those rows, repeats included, in the same encoding."""
        return replace(self, frame=self.frame.iloc[rows], ranks=self.ranks.take(rows, axis=1), y=self.y[rows])


def encode(
    rows: Rows, target: Hashable, criterion: str | None = None, nominal: Iterable[Hashable] = ()
) -> tuple[Table, Criterion]:
    """Check and encode a table, and settle the criterion where it is left out."""
    # Copy-on-write makes this copy free, and keeps the caller's later changes out of it.
    frame = as_frame(rows).copy(deep=False)
    check_size(*frame.shape)
    nominal = as_names(nominal)
    for name in [target, *nominal]:
        if name not in list(frame.columns):
            raise unknown("column", name, frame.columns)
    frame = rows_with_target(frame, target)
    if frame.empty:
        raise ValueError(f"The table has no row with a value for {target!r}, so there is nothing to learn from.")

    chosen = default_criterion(frame[target], target in nominal) if criterion is None else criterion_named(criterion)
    y, classes = _encode_numbers(frame[target]) if chosen.is_regression else _encode_classes(frame[target])

    names = [name for name in frame.columns if name != target]
    ranks = np.empty((len(names), len(frame)), dtype=np.int32)
    attributes, numbers = [], []
    for position, name in enumerate(names):
        attribute, ranks[position], values = _encode_attribute(column_of(frame, name), name in nominal)
        attributes.append(attribute)
        numbers.append(values)
    offsets = np.cumsum([0, *map(len, numbers)])
    is_nominal = np.array([attribute.is_nominal for attribute in attributes], dtype=bool)
    schema = Schema(tuple(attributes), target, classes)
    return Table(frame, schema, ranks, _joined(numbers, offsets), offsets, is_nominal, y), chosen


def check_size(n_rows: int, n_columns: int) -> None:
    sizes = [(n_rows, MAX_ROWS, "rows"), (n_columns, MAX_COLUMNS, "columns"), (n_rows * n_columns, MAX_CELLS, "cells")]
    for size, limit, unit in sizes:
        if size > limit:
            raise ValueError(f"The table has {size:,} {unit}, and the limit is {limit:,}. Use a part of it.")


def rows_with_target(frame: pd.DataFrame, target: Hashable) -> pd.DataFrame:
    gaps = column_of(frame, target).isna().to_numpy()
    if not gaps.any():
        return frame
    _warn(f"Left out {gaps.sum():,} of {len(frame):,} rows that have no value for {target!r}.")
    return frame[~gaps]


def _warn(message: str) -> None:
    """Warn at the first line outside this package, which is the one that the user wrote."""
    package, level, frame = str(Path(__file__).parents[1]), 1, sys._getframe()
    while frame.f_back and frame.f_code.co_filename.startswith(package):
        level, frame = level + 1, frame.f_back
    warnings.warn(message, stacklevel=level)


def default_criterion(target: pd.Series, is_nominal: bool = False) -> Criterion:
    if is_nominal or kind_of(target) == "nominal" or target.nunique() <= 2:
        return CRITERIA["entropy"]
    if (_encode_numbers(target)[0] % 1).any():
        return CRITERIA["sdr"]
    raise ValueError(
        f"{target.name!r} holds whole numbers, which could be classes or amounts. "
        'Pass criterion="entropy" to predict a class, or criterion="sdr" to predict an amount.'
    )


def _encode_numbers(target: pd.Series) -> tuple[np.ndarray, pd.Index]:
    try:
        y = Attribute(target.name, "number").read(target).copy()
    except ValueError as error:
        raise ValueError(f'Regression predicts numbers. {error} For classes, pass criterion="entropy".') from error
    if not (np.abs(y) <= MAX_TARGET).all():
        raise ValueError(f"Column {target.name!r} holds a number that is infinite or beyond ±1e150. Drop its row.")
    return y, pd.Index([])


def _encode_classes(target: pd.Series) -> tuple[np.ndarray, pd.Index]:
    codes, values = distinct(target)
    limit = min(MAX_CLASSES, MAX_CELLS // len(target))
    if len(values) > limit:
        raise ValueError(
            f"{target.name!r} has {len(values):,} classes, and the limit for a table of this length is {limit:,}. "
            'Choose another target or, if it is an amount, pass criterion="sdr".'
        )
    order = sorted_order(values)
    labels = np.argsort(order).astype(np.min_scalar_type(len(values)))
    return labels[codes], pd.Index([values[index] for index in order], tupleize_cols=False)


def _encode_attribute(column: pd.Series, as_nominal: bool) -> tuple[Attribute, np.ndarray, np.ndarray]:
    kind = "nominal" if as_nominal else kind_of(column)
    if kind == "nominal":
        codes, values = distinct(column)
        is_ordered = isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered
        order = sorted_order(column.dtype.categories.get_indexer(values).tolist() if is_ordered else values)
        ranks = np.append(np.argsort(order) + 1, 0)[codes]
        attribute = Attribute(column.name, kind, tuple(values[index] for index in order))
        return attribute, ranks, np.arange(len(values) + 1.0)
    attribute = Attribute(column.name, kind)
    cells = attribute.read(column)
    gaps = np.isnan(cells)
    if np.isinf(cells).any():
        raise ValueError(f"Column {column.name!r} holds an infinite number. Replace it, with NaN if it is unknown.")
    # As the lowest number, gaps take rank 0; they also sort several times faster than NaN does.
    numbers, ranks = np.unique(np.concatenate([[-np.inf], np.where(gaps, -np.inf, cells + 0.0)]), return_inverse=True)
    numbers[0] = np.nan
    return attribute, ranks[1:], numbers


def _joined(parts: list[np.ndarray], offsets: np.ndarray) -> np.ndarray:
    """Concatenate, letting go of each part on the way: together they can be as large as the table."""
    whole = np.empty(offsets[-1])
    for position in reversed(range(len(parts))):
        whole[offsets[position] : offsets[position + 1]] = parts.pop()
    return whole
