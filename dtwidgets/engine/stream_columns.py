"""What a stream's columns mean, found out as its rows arrive."""

from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.names import plain, unknown
from dtwidgets.engine.schema import MISSING, Attribute, column_of, distinct, kind_of, sorted_order
from dtwidgets.engine.table import MAX_CLASSES, check_size

MAX_VALUES = 1_000  # of one nominal attribute
MAX_COUNTS = 500_000  # in one leaf
MAX_NUMBER = 1e100  # so that a sum of squares stays finite

_PLAIN_NUMBERS = {float, int, np.float64, np.float32, np.int64, np.int32}

# One row's nominal ranks and its numbers, each in the order of their slots.
Cells = tuple[list[int], list[float]]


@dataclass(frozen=True, eq=False)
class Batch:
    ranks: np.ndarray  # nominal slots × rows
    numbers: np.ndarray  # numeric slots × rows
    y: np.ndarray


@dataclass(frozen=True, eq=False)
class Columns:
    """Values, classes and slots are numbered in order of arrival, so that a late one never moves an earlier one.

    A column that has held nothing but gaps has no kind yet, and no slot.
    """

    target: Attribute
    named_nominal: tuple[Hashable, ...]
    attributes: tuple[Attribute, ...] = ()
    nominal: tuple[int, ...] = ()  # the position of the attribute in each nominal slot
    numeric: tuple[int, ...] = ()
    category_orders: Mapping[int, pd.Index] = field(default_factory=dict)

    @cached_property
    def shape(self) -> tuple[int, int, int, int]:
        """Classes, nominal slots, ranks in each of those, and numeric slots."""
        width = 1 + max((len(attribute.values) for attribute in self.attributes), default=0)
        return len(self.target.values), len(self.nominal), width, len(self.numeric)

    @property
    def counts_per_leaf(self) -> int:
        classes, nominal, width, numeric = self.shape
        return classes * (1 + nominal * width + numeric * 5)

    @cached_property
    def class_order(self) -> list[int]:
        return sorted_order(list(self.target.values))

    def ranks_in_order(self, position: int) -> list[int]:
        """A nominal attribute's ranks as people expect to see them, with the gap last."""
        values = list(self.attributes[position].values)
        if position in self.category_orders:
            values = self.category_orders[position].get_indexer(values).tolist()
        return [index + 1 for index in sorted_order(values)] + [MISSING]

    def read(self, frame: pd.DataFrame) -> tuple["Columns", Batch]:
        """These columns with whatever is new in the rows, and the rows encoded. Each row must have a target."""
        check_size(*frame.shape)
        attributes = list(self._attributes_for(frame))
        target, y = _with_values(self.target, frame[self.target.name], MAX_CLASSES, "Choose another target.")
        if target.name not in self.named_nominal and any(isinstance(one, float) and one % 1 for one in target.values):
            raise ValueError(
                f"A Hoeffding tree predicts classes, and {target.name!r} holds fractional numbers. "
                f"Group them with pd.cut or, if they are classes, pass nominal=[{target.name!r}]."
            )
        nominal, numeric, orders = list(self.nominal), list(self.numeric), dict(self.category_orders)
        cells, settled = {}, {*nominal, *numeric}
        for position, attribute in enumerate(attributes):
            column = column_of(frame, attribute.name)
            if position not in settled:
                if pd.isna(column.iloc[0]) is True and column.isna().all():
                    continue
                kind = "nominal" if attribute.name in self.named_nominal else kind_of(column)
                attribute = Attribute(attribute.name, kind)
                (nominal if attribute.is_nominal else numeric).append(position)
                if isinstance(column.dtype, pd.CategoricalDtype) and column.dtype.ordered:
                    orders[position] = column.dtype.categories
            if attribute.is_nominal:
                advice = "Drop it if it is an ID, or group its rarer values."
                attributes[position], cells[position] = _with_values(attribute, column, MAX_VALUES, advice)
            else:
                attributes[position], cells[position] = attribute, _numbers(attribute, column)
        columns = Columns(target, self.named_nominal, tuple(attributes), tuple(nominal), tuple(numeric), orders)
        if columns.counts_per_leaf > MAX_COUNTS:
            raise ValueError(
                f"Each leaf would keep {columns.counts_per_leaf:,} counts, and the limit is {MAX_COUNTS:,}. "
                "Use fewer columns, values or classes."
            )
        ranks = np.array([cells[position] for position in nominal], np.int16).reshape(len(nominal), len(frame))
        numbers = np.array([cells[position] for position in numeric], float).reshape(len(numeric), len(frame))
        return columns, Batch(ranks, numbers, y - 1)

    def read_familiar(self, row: Mapping[Any, Any]) -> tuple[Cells, int] | None:
        """One row and its class, without pandas. None if it holds anything new or odd, which is left to `read`."""
        classes, nominal, numeric, unsettled = self._lookups
        if len(row) != len(self.attributes) + 1:
            return None
        try:
            ranks = [known[value] if (value := row[name]) == value else MISSING for name, known in nominal]
            numbers = []
            for name, types in numeric:
                value = row[name]
                if value is not None and (type(value) not in types or abs(float(value)) > MAX_NUMBER):
                    return None
                numbers.append(np.nan if value is None else float(value))
            if unsettled and not all(pd.isna(row[name]) for name in unsettled):
                return None
            return (ranks, numbers), classes[row[self.target.name]]
        except (KeyError, TypeError, ValueError, OverflowError):
            return None

    @cached_property
    def _lookups(self) -> tuple[dict[Any, int], list[Any], list[Any], list[Hashable]]:
        nominal, numeric = ([self.attributes[position] for position in slots] for slots in (self.nominal, self.numeric))
        return (
            {value: index for index, value in enumerate(self.target.values)},
            [(one.name, {value: rank for rank, value in enumerate([None, *one.values])}) for one in nominal],
            [(one.name, _PLAIN_NUMBERS if one.kind == "number" else ()) for one in numeric],
            [one.name for one in self.attributes if one.is_nominal and not one.values],
        )

    def _attributes_for(self, frame: pd.DataFrame) -> tuple[Attribute, ...]:
        names = [name for name in frame.columns if name != self.target.name]
        if not self.target.values:
            for name in self.named_nominal:
                column_of(frame, name)
            return tuple(Attribute(name, "nominal") for name in names)
        known = {plain(attribute.name): None for attribute in self.attributes}
        for name in names:
            if plain(name) not in known:
                raise unknown("column", name, known, " in this stream, whose first row fixed its columns")
        return self.attributes


def _with_values(attribute: Attribute, column: pd.Series, limit: int, advice: str) -> tuple[Attribute, np.ndarray]:
    """The attribute with the column's new values added, and each cell's rank."""
    codes, values = distinct(column)
    new = {plain(value): value for value in values[: limit + 1] if attribute.rank_of(value) > len(attribute.values)}
    if max(len(values), len(attribute.values) + len(new)) > limit:
        raise ValueError(f"Column {column.name!r} has over {limit:,} different values, a stream's limit. {advice}")
    if new:
        attribute = replace(attribute, values=(*attribute.values, *new.values()))
    return attribute, np.array([*map(attribute.rank_of, values), MISSING], np.int16).take(codes)


def _numbers(attribute: Attribute, column: pd.Series) -> np.ndarray:
    try:
        numbers = attribute.read(column)
    except ValueError as error:
        raise ValueError(f"{error} To split it by value, start with nominal=[{column.name!r}].") from error
    if np.fmax.reduce(numbers) > MAX_NUMBER or np.fmin.reduce(numbers) < -MAX_NUMBER:
        raise ValueError(
            f"Column {column.name!r} holds a number that is infinite or beyond ±1e100. Use NaN if it is unknown."
        )
    return numbers
