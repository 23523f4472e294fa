"""The nodes that are open at one moment, and their rows sorted by attribute."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtwidgets.engine.impurity import MEAN, VARIANCE
from dtwidgets.engine.nodes import starts_of
from dtwidgets.engine.runs import Costs, NumberCosts, Runs, group_of, group_starts, sizes_of, sums_up_to
from dtwidgets.engine.schema import MISSING
from dtwidgets.engine.table import Table


@dataclass(frozen=True, eq=False)
class Frontier:
    ids: np.ndarray
    stats: np.ndarray
    depth: np.ndarray
    sizes: np.ndarray  # entries of `rows` for each node
    rows: np.ndarray  # positions in the table, node after node
    weights: np.ndarray | None = None  # how often each was drawn into a bootstrap sample
    tree: np.ndarray | None = None  # in a forest, each node's tree

    def __len__(self) -> int:
        return len(self.ids)

    @cached_property
    def node_of_row(self) -> np.ndarray:
        return group_of(starts_of(self.sizes), len(self.rows))

    @cached_property
    def commonest(self) -> np.ndarray:
        return self.stats.argmax(axis=1)

    def only(self, mask: np.ndarray) -> "Frontier":
        if mask.all():
            return self
        kept = mask.repeat(self.sizes)
        weights = None if self.weights is None else self.weights[kept]
        nodes = self.ids[mask], self.stats[mask], self.depth[mask], self.sizes[mask]
        return Frontier(*nodes, self.rows[kept], weights, None if self.tree is None else self.tree[mask])

    def batches(self, n_rows: int) -> Iterator[tuple[slice, "Frontier"]]:
        """Neighbouring nodes, with about so many rows in each batch."""
        starts = starts_of(self.sizes)
        firsts = group_starts(starts // n_rows)
        for first, count in zip(firsts, sizes_of(firsts, len(self)), strict=True):
            nodes = slice(first, first + count)
            span = slice(starts[first], starts[first] + self.sizes[nodes].sum())
            weights = None if self.weights is None else self.weights[span]
            parts = self.ids[nodes], self.stats[nodes], self.depth[nodes], self.sizes[nodes]
            yield nodes, Frontier(*parts, self.rows[span], weights)


def summarise(
    table: Table, rows: np.ndarray, weights: np.ndarray | None, group: np.ndarray, n_groups: int
) -> np.ndarray:
    """The stats of each group of rows."""
    y, n_classes = table.y.take(rows), len(table.schema.classes)
    if n_classes:
        counts = np.zeros(n_groups * n_classes, dtype=np.int32)
        np.add.at(counts, group * n_classes + y, np.int32(1) if weights is None else weights.astype(np.int32))
        return counts.reshape(n_groups, n_classes)
    # Measured from one of its own values, a pure group has exactly that mean and no variance.
    origin = np.zeros(n_groups)
    origin[group] = y
    y -= origin.take(group)
    weight = None if weights is None else weights.astype(float)
    count = np.bincount(group, weight, n_groups)

    def mean_of(amounts: np.ndarray) -> np.ndarray:
        return np.bincount(group, amounts if weight is None else amounts * weight, n_groups) / np.maximum(count, 1)

    shift = mean_of(y)
    y -= shift.take(group)
    return np.stack([count, origin + shift, mean_of(y * y)], axis=1)


class Sorter:
    """Sorts a frontier's rows within each node, by sorting one packed integer key: node, rank, payload.

    The payload is the row's class and weight or, in regression, its position.
    """

    def __init__(self, table: Table, costs: Costs, frontier: Frontier) -> None:
        self.table, self.frontier, self.is_regression = table, frontier, isinstance(costs, NumberCosts)
        y, weights, self.weight_bits = table.y.take(frontier.rows), frontier.weights, 0
        if isinstance(costs, NumberCosts):
            self.weights = np.ones(len(y), dtype=np.int64) if weights is None else weights.astype(np.int64)
            deviation, sd = y - frontier.stats[:, MEAN].take(frontier.node_of_row), np.sqrt(frontier.stats[:, VARIANCE])
            self.sums = costs.standardise(deviation, sd, self.weights, frontier.node_of_row)
            payload = np.arange(len(y))
        elif weights is None:
            payload = y
        else:
            self.weight_bits = int(weights.max()).bit_length()
            payload = y.astype(np.int32) << self.weight_bits | weights
        self.payload_bits = int(payload.max()).bit_length()
        self.rank_bits = int(np.diff(table.offsets).max()).bit_length()
        node_shift = self.rank_bits + self.payload_bits
        self.key_type = np.int32 if node_shift + (len(frontier) - 1).bit_length() < 32 else np.int64
        self.partial_keys = (frontier.node_of_row << node_shift | payload).astype(self.key_type)
        self.is_first = np.zeros(len(y), dtype=bool)
        self.is_first[starts_of(frontier.sizes)] = True

    def runs(self, attributes: np.ndarray, join_values: bool) -> Runs:
        """`attributes` has a column for each node, or one for all; slots follow it line by line."""
        frontier, cells = self.frontier, attributes * len(self.table)
        cells = (cells if cells.shape[1] == 1 else cells.take(frontier.node_of_row, axis=1)) + frontier.rows
        keys = np.left_shift(self.table.ranks.take(cells), self.payload_bits, dtype=self.key_type)
        keys |= self.partial_keys
        keys.sort(axis=1)
        keys = keys.ravel()
        payload = keys & (1 << self.payload_bits) - 1
        keys >>= self.payload_bits
        keys &= (1 << self.rank_bits) - 1
        new_slot = self.is_first[None].repeat(len(attributes), axis=0).ravel()
        new_value = np.ones(len(keys) + 1, dtype=bool)
        np.not_equal(keys[1:], keys[:-1], out=new_value[1:-1])
        new_value[:-1] |= new_slot
        if self.is_regression:
            return self._number_runs(keys, payload, new_value[:-1], new_slot)
        return self._class_runs(keys, payload, new_value, new_slot, join_values)

    def _class_runs(
        self, ranks: np.ndarray, payload: np.ndarray, new_value: np.ndarray, new_slot: np.ndarray, join: bool
    ) -> Runs:
        label = payload >> self.weight_bits if self.weight_bits else payload
        new_run = new_value[:-1].copy()
        if join:
            # No best cut lies between two lone values of one class (Fayyad and Irani, 1992).
            new_run[1:] &= ~(new_value[:-2] & new_value[2:] & (ranks[:-1] != MISSING))
            new_run |= new_slot
        new_run[1:] |= label[1:] != label[:-1]
        starts = new_run.nonzero()[0]
        weight = sizes_of(starts, len(ranks))
        ends = starts + weight - 1
        if self.weight_bits:
            weight = sums_up_to(ends, payload & (1 << self.weight_bits) - 1)
        sizes = sizes_of(new_slot.take(starts).nonzero()[0], len(starts))
        labels = label.take(starts).astype(self.table.y.dtype)
        return Runs(sizes, ranks.take(starts), ranks.take(ends), weight, (labels,))

    def _number_runs(self, ranks: np.ndarray, place: np.ndarray, new_value: np.ndarray, new_slot: np.ndarray) -> Runs:
        place = place.astype(np.intp, copy=False)
        weight = np.ones(len(place), dtype=np.int64) if self.frontier.weights is None else self.weights.take(place)
        sums = [weight, *(amounts.take(place) for amounts in self.sums)]
        if np.count_nonzero(new_value) < len(ranks) // 2:  # with fewer repeats, joining them costs more than it saves
            starts = new_value.nonzero()[0]
            ends = starts + sizes_of(starts, len(ranks)) - 1
            ranks, new_slot = ranks.take(starts), new_slot.take(starts)
            sums = [sums_up_to(ends, amounts) for amounts in sums]
        return Runs(sizes_of(new_slot.nonzero()[0], len(ranks)), ranks, ranks, sums[0], tuple(sums[1:]))
