"""Make the splits that someone names, in place of those that the search would choose."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.frontier import Frontier
from dtwidgets.engine.growth import grow
from dtwidgets.engine.names import unknown
from dtwidgets.engine.node import SIDES
from dtwidgets.engine.nodes import NONE, Nodes, value_key
from dtwidgets.engine.schema import MISSING, Attribute
from dtwidgets.engine.search import Search, Splits


def with_splits(
    search: Search, nodes: Nodes, frontier: Frontier, named: list[Mapping[str, Any]], skip_unfit: bool = False
) -> Nodes:
    """Give each leaf of the frontier its split, in the form of `Node.split`. One that parts no rows is unfit."""
    table = search.table
    positions = np.array([table.schema.position(split["attribute"]) for split in named])
    columns = [table.schema.attributes[position] for position in positions]
    pairs = list(zip(columns, named, strict=True))
    threshold = np.array([_threshold(column, split) for column, split in pairs])
    missing_side = np.array([_missing_side(split) for split in named])
    left_values = [value_key(place, rank) for place, pair in enumerate(pairs) for rank in _left_ranks(*pair)]

    gaps = table.ranks_at(positions.take(frontier.node_of_row), frontier.rows) == MISSING
    for place in np.unique(frontier.node_of_row[gaps]):
        if missing_side[place] == NONE and not columns[place].is_nominal:
            alone = frontier.only(np.arange(len(frontier)) == place)
            missing_side[place] = _better_side_for_gaps(search, alone, positions[place], threshold[place])

    splits = Splits(positions, threshold, missing_side, np.array(left_values, dtype=np.int64))
    grown = grow(table, nodes, frontier, lambda _: splits, lambda stats, _: np.zeros(len(stats), dtype=bool))
    has_rows = search.criterion.rows(grown.stats[len(nodes) :]) > 0
    used_branches = np.bincount(grown.parent[len(nodes) :], has_rows)[frontier.ids]
    is_unfit = used_branches < 2
    if is_unfit.any() and not skip_unfit:
        place = is_unfit.argmax()
        values = table.values_at(positions[place], frontier.rows[frontier.node_of_row == place])
        raise ValueError(_why_no_split(columns[place], values))
    return grown.keeping(~grown.below(frontier.ids[is_unfit])) if is_unfit.any() else grown


def _threshold(column: Attribute, split: Mapping[str, Any]) -> float:
    given = split.get("threshold")
    if column.is_nominal:
        if given is not None or split.get("missing") is not None:
            raise ValueError(f"{column.name!r} is nominal, so it splits by value and takes no threshold.")
        return np.nan
    if split.get("left") is not None or given is None:
        raise ValueError(f"{column.name!r} holds numbers here, so it splits at a threshold and not by value.")
    is_number = isinstance(given, int | float | np.number) or given == "inf"
    threshold = float(given) if is_number else float(column.read(pd.Series([given]))[0])
    if np.isnan(threshold):
        raise ValueError(f"The threshold for {column.name!r} is not a number.")
    return threshold


def _missing_side(split: Mapping[str, Any]) -> int:
    side = split.get("missing")
    if side is not None and side not in SIDES:
        raise unknown("side", side, SIDES, " for missing values")
    return NONE if side is None else SIDES.index(side)


def _left_ranks(column: Attribute, split: Mapping[str, Any]) -> list[int]:
    left = split.get("left")
    if left is None:
        return []
    values = list(left) if pd.api.types.is_list_like(left) else [left]
    if not values:
        raise ValueError(f"Name at least one value of {column.name!r} to send left.")
    for value in values:
        if column.rank_of(value) > len(column.values):
            raise unknown("value", value, column.values, f" in {column.name!r}")
    return [column.rank_of(value) for value in values]


def _better_side_for_gaps(search: Search, alone: Frontier, position: int, threshold: float) -> int:
    values = search.table.values_at(position, alone.rows)
    cuts_passed = len(np.unique(values[values <= threshold]))
    return int(search.curve(alone, position)[2][cuts_passed - 1]) if cuts_passed else 1


def _why_no_split(column: Attribute, values: np.ndarray) -> str:
    if len(np.unique(values)) == 1:
        return f"Every row at this node has the same {column.name!r}, so it can't part them."
    if column.is_nominal:
        return f"Those values of {column.name!r} leave one side with no rows."
    low, high = (column.in_own_units(value) for value in (np.nanmin(values), np.nanmax(values)))
    return f"That threshold leaves one side with no rows: here {column.name!r} runs from {low} to {high}."
