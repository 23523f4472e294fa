"""Score the attributes of every open node in one pass."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from dtwidgets.engine import cuts
from dtwidgets.engine.frontier import Frontier, Sorter
from dtwidgets.engine.impurity import TIE, Criterion
from dtwidgets.engine.nodes import NONE, key_parts, value_key
from dtwidgets.engine.runs import ClassCosts, Costs, NumberCosts, Runs
from dtwidgets.engine.table import Table

CELLS_AT_ONCE = 100_000  # large enough to hide NumPy's overhead, small enough to stay in cache

# Once glibc has seen one large block freed, it keeps smaller ones for reuse instead of handing each back to the
# system. Without this, page faults on temporary arrays take up to a quarter of the time.
np.empty(30_000_000, dtype=np.uint8)


@dataclass(frozen=True)
class Splits:
    """One split for each node of a frontier."""

    attribute: np.ndarray  # NONE where the node stays a leaf
    threshold: np.ndarray  # NaN for a nominal attribute
    missing_side: np.ndarray  # 0 for left, 1 for right, NONE for no branch
    left_values: np.ndarray  # value_key(place in the frontier, rank) of the left groups of two-way nominal splits


@dataclass(frozen=True, eq=False)
class Scores:
    """Each attribute's best split at each node, as arrays of attributes × nodes."""

    table: Table
    attributes: np.ndarray
    impurity: np.ndarray  # of each node
    score: np.ndarray  # -inf where the attribute doesn't part the rows
    low: np.ndarray
    high: np.ndarray
    missing_side: np.ndarray
    left_values: np.ndarray  # value_key(flat index into the arrays above, rank)

    def tied_for_best(self) -> np.ndarray:
        best = self.score.max(axis=0, initial=-np.inf)
        return (self.score >= best - TIE * self.impurity) & np.isfinite(self.score)

    def thresholds(self) -> np.ndarray:
        return thresholds(self.table, self.attributes, self.low, self.high)

    def splits(self) -> Splits:
        """Each node's split on the first of its best attributes."""
        n_nodes, line = len(self.impurity), self.tied_for_best().argmax(axis=0)
        chosen = line, np.arange(n_nodes)
        attribute = self.attributes[chosen]
        threshold = thresholds(self.table, attribute, self.low[chosen], self.high[chosen])
        attribute = np.where(np.isfinite(self.score[chosen]), attribute, NONE)
        slot, rank = key_parts(self.left_values)
        node = slot % n_nodes
        left_values = value_key(node, rank)[(slot // n_nodes == line[node]) & (attribute[node] != NONE)]
        return Splits(attribute, threshold, self.missing_side[chosen], left_values)


def thresholds(table: Table, attribute: np.ndarray, low: np.ndarray, high: np.ndarray) -> np.ndarray:
    """The midpoint between two ranks, or the lower value where the midpoint rounds to the upper."""
    lower, upper = (table.numbers.take(table.offsets[attribute] + rank) for rank in (low, high))
    middle = lower / 2 + upper / 2
    threshold = np.where(high == NONE, np.inf, np.where((lower <= middle) & (middle < upper), middle, lower))
    return np.where(table.is_nominal[attribute], np.nan, threshold)


class Search:
    def __init__(self, table: Table, criterion: Criterion, binary: bool) -> None:
        self.table, self.criterion, self.binary = table, criterion, binary
        n_classes = len(table.schema.classes)
        self.costs: Costs = (
            ClassCosts(criterion, n_classes, len(table)) if n_classes else NumberCosts(criterion, len(table))
        )

    def scores(self, frontier: Frontier, attributes: np.ndarray | None = None) -> Scores:
        """`attributes` has a column for each node, or one for all. By default it is every attribute."""
        if attributes is None:
            attributes = np.arange(len(self.table.ranks))[:, None]
        shape, impurity = (len(attributes), len(frontier)), self.criterion.impurity(frontier.stats)
        parent_cost = self._parent_cost(frontier, impurity)
        score, details = np.empty(shape), np.empty((3, *shape), np.int32)
        left_values = [np.empty(0, np.int64)]
        for runs, slots, node, nominal in self._blocks(frontier, attributes, all_impure=bool(impurity.all())):
            before = parent_cost.take(node)
            if not nominal:
                best = cuts.at_thresholds(runs, self.costs, before)
            elif self.binary:
                best = cuts.in_two_groups(runs, self.costs, before, frontier.commonest.take(node))
                left_values.append(value_key(slots[best.left_slots], best.left_ranks))
            else:
                best = cuts.by_value(runs, self.costs)
            gain = _gain(best.cost, before, impurity.take(node))
            if self.criterion.name == "gain_ratio":
                np.divide(gain, cuts.split_information(runs, best), out=gain, where=gain > 0)
            for array, values in zip((score, *details), (gain, best.low, best.high, best.missing_side), strict=True):
                array.ravel()[slots] = values
        low, high, missing_side = details
        every = np.broadcast_to(attributes, shape)
        return Scores(self.table, every, impurity, score, low, high, missing_side, np.concatenate(left_values))

    def curve(self, frontier: Frontier, attribute: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Every threshold of one number at one node, with its gain and its side for gaps."""
        impurity = self.criterion.impurity(frontier.stats)
        parent_cost = self._parent_cost(frontier, impurity)
        runs = Sorter(self.table, self.costs, frontier).runs(np.array([[attribute]]), join_values=False)
        every = cuts.at_thresholds(runs, self.costs, parent_cost, every=True)
        where = thresholds(self.table, np.array([attribute]), np.asarray(every.low), np.asarray(every.high))
        return where, _gain(every.cost, parent_cost, impurity), np.asarray(every.missing_side)

    def _parent_cost(self, frontier: Frontier, impurity: np.ndarray) -> np.ndarray:
        # Standardised targets have an impurity of 1. At a pure node any positive cost will do.
        is_measured = (impurity > 0) & (not self.criterion.is_regression)
        return self.criterion.rows(frontier.stats) * np.where(is_measured, impurity, 1.0)

    def _blocks(
        self, frontier: Frontier, attributes: np.ndarray, all_impure: bool
    ) -> Iterator[tuple[Runs, np.ndarray, np.ndarray, bool]]:
        """The slots, a cacheful of one kind at a time: their runs, flat indices and nodes, and whether nominal."""
        n_lines, n_nodes = shape = len(attributes), len(frontier)
        flat_index, node_index = np.arange(n_lines * n_nodes).reshape(shape), np.broadcast_to(np.arange(n_nodes), shape)
        for nodes, batch in frontier.batches(CELLS_AT_ONCE // min(n_lines, 8)) if n_lines else ():
            sorter, step = Sorter(self.table, self.costs, batch), max(1, CELLS_AT_ONCE // len(batch.rows))
            for lines in (slice(line, line + step) for line in range(0, n_lines, step)):
                block = attributes[lines, nodes if attributes.shape[1] > 1 else slice(1)]
                slots, node = flat_index[lines, nodes].ravel(), node_index[lines, nodes].ravel()
                is_nominal = self.table.is_nominal.take(block)
                runs = sorter.runs(block, join_values=all_impure and not is_nominal.any())
                if is_nominal.all() or not is_nominal.any():
                    yield runs, slots, node, bool(is_nominal.any())
                    continue
                is_nominal = np.broadcast_to(is_nominal, (len(block), len(batch))).ravel()
                for mask, nominal in ((is_nominal, True), (~is_nominal, False)):
                    yield runs.of_slots(mask), slots[mask], node[mask], nominal


def _gain(cost: np.ndarray, parent_cost: np.ndarray, impurity: np.ndarray) -> np.ndarray:
    share = 1 - cost / parent_cost
    share[share < TIE] = 0
    share[share > 1 - 1e-14] = 1
    return np.where(cost < np.inf, share * impurity, -np.inf)
