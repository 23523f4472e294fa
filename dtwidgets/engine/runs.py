"""Rows sorted for many nodes and attributes at once, and the cost of parting them.

A *slot* is one attribute at one node. Its rows, sorted by value, are packed into *runs*: stretches that
no best split would cut through. A *cost* is rows × impurity, so children's costs add up.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from dtwidgets.engine.impurity import Criterion
from dtwidgets.engine.nodes import starts_of


@dataclass(frozen=True, eq=False)
class Runs:
    sizes: np.ndarray  # runs in each slot
    first: np.ndarray  # each run's lowest rank
    last: np.ndarray  # and its highest
    weight: np.ndarray  # its rows
    # Classification: its class. Regression: the sum of its standardised targets and, for SD, of their squares.
    y: tuple[np.ndarray, ...]

    @cached_property
    def starts(self) -> np.ndarray:
        return starts_of(self.sizes)

    @cached_property
    def ends(self) -> np.ndarray:
        """Each slot's last run."""
        return self.starts + self.sizes - 1

    @cached_property
    def slot(self) -> np.ndarray:
        return np.arange(len(self.sizes), dtype=np.int32).repeat(self.sizes)

    def take(self, order: np.ndarray, sizes: np.ndarray | None = None) -> "Runs":
        sizes = self.sizes if sizes is None else sizes
        return Runs(sizes, self.first[order], self.last[order], self.weight[order], tuple(y[order] for y in self.y))

    def of_slots(self, mask: np.ndarray) -> "Runs":
        return self if mask.all() else self.take(np.flatnonzero(mask.repeat(self.sizes)), self.sizes[mask])

    def both_sides(self, amounts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Within each slot, the sum of `amounts` up to and including each run, and the sum after it."""
        return _both_sides(amounts, self.ends, self.sizes)


def _both_sides(amounts: np.ndarray, ends: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    left = amounts.cumsum()
    totals = left[ends]
    right = totals.repeat(sizes)
    right -= left
    left[sizes[0] :] -= totals[:-1].repeat(sizes[1:])
    return left, right


def group_starts(*columns: np.ndarray) -> np.ndarray:
    """The positions at which any of the columns changes, starting with 0."""
    changes = np.zeros(len(columns[0]), dtype=bool)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return changes.nonzero()[0]


def sizes_of(starts: np.ndarray, total: int) -> np.ndarray:
    sizes = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=sizes[:-1])
    sizes[-1:] = total - starts[-1:]
    return sizes


class ClassCosts:
    """Costs in classification. A cut takes the same time however many classes there are."""

    def __init__(self, criterion: Criterion, n_classes: int, n_rows: int) -> None:
        self.criterion, self.n_classes = criterion, n_classes
        self.order_is_exact = n_classes <= 2
        # In fixed point, long running sums don't drift, so equal counts always tie.
        terms = criterion.term(np.arange(n_rows + 1))
        self.unit = 2.0 ** (np.ceil(np.log2(terms[-1] + 1)) - 61)
        self.terms = np.rint(terms / self.unit).astype(np.int64)

    def after_each(self, runs: Runs) -> np.ndarray:
        """The cost of the two children that a cut after each run makes."""
        (label,), terms = runs.y, self.terms
        n_left, n_right = runs.both_sides(runs.weight)
        if self.n_classes == 2:
            ones_left, ones_right = runs.both_sides(runs.weight * label)
            left = terms.take(ones_left) + terms.take(n_left - ones_left)
            right = terms.take(ones_right) + terms.take(n_right - ones_right)
        else:
            # A run that crosses the cut changes one class's term on each side.
            order = label.argsort(kind="stable")
            weight = runs.weight.take(order)
            starts = group_starts(label.take(order), runs.slot.take(order))
            sizes = sizes_of(starts, len(order))
            up_to, after = _both_sides(weight, starts + sizes - 1, sizes)
            change = np.empty(len(order), dtype=np.int64)
            change[order] = terms.take(up_to) - terms.take(up_to - weight)
            left, _ = runs.both_sides(change)
            change[order] = terms.take(after + weight) - terms.take(after)
            _, right = runs.both_sides(change)
        return self.criterion.cost(n_left, left * self.unit) + self.criterion.cost(n_right, right * self.unit)

    def of_groups(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        """The cost of each group of runs, in which no class comes twice."""
        terms = np.add.reduceat(self.terms.take(runs.weight), starts) * self.unit
        return self.criterion.cost(np.add.reduceat(runs.weight, starts), terms)

    def sums(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        """For each such group, a line of numbers that add up when groups are joined."""
        counts = np.zeros((len(starts), self.n_classes))
        counts[np.arange(len(starts)).repeat(sizes_of(starts, len(runs.weight))), runs.y[0]] = runs.weight
        return counts

    def of_sums(self, counts: np.ndarray) -> np.ndarray:
        ones = np.ones(self.n_classes)
        return self.criterion.cost(counts @ ones, self.criterion.term(counts) @ ones)


class NumberCosts:
    """Costs in regression, on targets standardised in each node so that large means don't cancel."""

    def __init__(self, criterion: Criterion) -> None:
        self.order_is_exact = criterion.measure == "variance"

    @staticmethod
    def _cost(rows: np.ndarray, total: np.ndarray, excess: np.ndarray | None = None) -> np.ndarray:
        """`excess` sums z² - 1, which stays near 0. Variance can leave it out: it cancels between children."""
        if excess is None:
            return rows - total * total / rows
        scatter = rows + excess - total * total / rows
        # The root would blow a pure child's rounding error up past the tolerance for ties.
        return np.sqrt(np.where(scatter > 1e-12 * rows, scatter, 0) * rows)

    def after_each(self, runs: Runs) -> np.ndarray:
        left, right = zip(*map(runs.both_sides, (runs.weight, *runs.y)), strict=True)
        return self._cost(*left) + self._cost(*right)

    def of_groups(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        return self.of_sums(self.sums(runs, starts))

    def sums(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        return np.stack([np.add.reduceat(amounts, starts) for amounts in (runs.weight, *runs.y)], axis=-1)

    def of_sums(self, sums: np.ndarray) -> np.ndarray:
        return self._cost(*np.moveaxis(sums, -1, 0))


Costs = ClassCosts | NumberCosts
