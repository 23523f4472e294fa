"""Rows sorted for many nodes and attributes at once, and the cost of parting them.

A *slot* is one attribute at one node. Its rows, sorted by value, are packed into *runs*: stretches that
no best split would cut through. A *cost* is rows × impurity, so children's costs add up.

Sums are kept in fixed point. Running sums of integers don't drift, so equal splits always tie, and NumPy
makes them ten times as fast.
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
    # Classification: its class. Regression: the sums that `NumberCosts.standardise` makes.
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
        return group_of(self.starts, len(self.weight))

    def take(self, order: np.ndarray, sizes: np.ndarray | None = None) -> "Runs":
        sizes = self.sizes if sizes is None else sizes
        return Runs(sizes, self.first[order], self.last[order], self.weight[order], tuple(y[order] for y in self.y))

    def of_slots(self, mask: np.ndarray) -> "Runs":
        return self if mask.all() else self.take(np.flatnonzero(mask.repeat(self.sizes)), self.sizes[mask])

    def up_to_each(self, amounts: np.ndarray) -> np.ndarray:
        """Within each slot, the sum of `amounts` up to and including each run."""
        return _running(amounts, self.starts, self.slot)

    def after_each(self, running: np.ndarray) -> np.ndarray:
        """What such running sums have yet to add."""
        return running.take(self.ends).take(self.slot) - running


def _running(amounts: np.ndarray, starts: np.ndarray, group: np.ndarray) -> np.ndarray:
    sums = amounts.cumsum()
    sums -= (sums.take(starts) - amounts.take(starts)).take(group)
    return sums


def group_starts(*columns: np.ndarray) -> np.ndarray:
    """The positions at which any of the columns changes, starting with 0."""
    changes = np.zeros(len(columns[0]), dtype=bool)
    changes[:1] = True
    for column in columns:
        changes[1:] |= column[1:] != column[:-1]
    return changes.nonzero()[0]


def group_of(starts: np.ndarray, total: int) -> np.ndarray:
    """Each position's group. For many small groups this is quicker than `repeat`."""
    group = np.zeros(total, dtype=np.intp)
    group[starts[1:]] = 1
    return group.cumsum(out=group)


def sizes_of(starts: np.ndarray, total: int) -> np.ndarray:
    sizes = np.empty_like(starts)
    np.subtract(starts[1:], starts[:-1], out=sizes[:-1])
    sizes[-1:] = total - starts[-1:]
    return sizes


def sums_up_to(ends: np.ndarray, amounts: np.ndarray) -> np.ndarray:
    """Like add.reduceat, which is several times slower on many short stretches."""
    sums = amounts.cumsum().take(ends)
    sums[1:] -= sums[:-1].copy()
    return sums


class ClassCosts:
    """Costs in classification. A cut takes the same time however many classes there are."""

    def __init__(self, criterion: Criterion, n_classes: int, n_rows: int) -> None:
        self.criterion, self.n_classes = criterion, n_classes
        self.order_is_exact = n_classes <= 2
        terms = criterion.term(np.arange(n_rows + 1))
        self.unit = 2.0 ** (np.ceil(np.log2(terms[-1] + 1)) - 61)
        self.terms = np.rint(terms / self.unit).astype(np.int64)

    def after_each(self, runs: Runs) -> np.ndarray:
        """The cost of the two children that a cut after each run makes."""
        (label,), terms = runs.y, self.terms
        n_left = runs.up_to_each(runs.weight)
        n_right = runs.after_each(n_left)
        if self.n_classes == 2:
            ones_left = runs.up_to_each(runs.weight * label)
            ones_right = runs.after_each(ones_left)
            left = terms.take(ones_left) + terms.take(n_left - ones_left)
            right = terms.take(ones_right) + terms.take(n_right - ones_right)
        else:
            # A run that crosses the cut changes one class's term on each side.
            order = label.argsort(kind="stable")
            weight = runs.weight.take(order)
            starts = group_starts(label.take(order), runs.slot.take(order))
            group = group_of(starts, len(order))
            up_to = _running(weight, starts, group)
            after = up_to.take(starts + sizes_of(starts, len(order)) - 1).take(group) - up_to
            change = np.empty(len(order), dtype=np.int64)
            change[order] = terms.take(up_to) - terms.take(up_to - weight)
            left = runs.up_to_each(change)
            change[order] = terms.take(after + weight) - terms.take(after)
            right = runs.after_each(change.cumsum())
        return self.criterion.cost(n_left, left * self.unit) + self.criterion.cost(n_right, right * self.unit)

    def of_groups(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        """The cost of each group of runs, in which no class comes twice."""
        terms = np.add.reduceat(self.terms.take(runs.weight), starts) * self.unit
        return self.criterion.cost(np.add.reduceat(runs.weight, starts), terms)

    def sums(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        """For each such group, a line of numbers that add up when groups are joined."""
        counts = np.zeros((len(starts), self.n_classes))
        counts[group_of(starts, len(runs.weight)), runs.y[0]] = runs.weight
        return counts

    def of_sums(self, counts: np.ndarray) -> np.ndarray:
        ones = np.ones(self.n_classes)
        return self.criterion.cost(counts @ ones, self.criterion.term(counts) @ ones)


class NumberCosts:
    """Costs in regression, on targets standardised in each node so that large means don't cancel."""

    def __init__(self, criterion: Criterion, n_rows: int) -> None:
        self.is_variance = self.order_is_exact = criterion.measure == "variance"
        self.unit = 2.0 ** (n_rows.bit_length() - 61)

    def standardise(
        self, deviation: np.ndarray, sd: np.ndarray, weights: np.ndarray, node: np.ndarray
    ) -> list[np.ndarray]:
        """Each row's weighted z and, for SD, its z² - 1, such that each adds up to exactly 0 in every node."""
        starts = group_starts(node)
        ends = starts + sizes_of(starts, len(node)) - 1
        z = deviation / np.where(sd > 0, sd, np.inf).take(node)
        # A large mean is itself rounded, which leaves the deviations off centre.
        z -= (sums_up_to(ends, self._fixed(z * weights)) * self.unit / sums_up_to(ends, weights)).take(node)
        parts = [z] if self.is_variance else [z, z * z - (sd > 0).take(node)]
        sums = [self._fixed(part * weights) for part in parts]
        for amounts in sums:
            amounts[starts] -= sums_up_to(ends, amounts)
        return sums

    def _fixed(self, amounts: np.ndarray) -> np.ndarray:
        return np.rint(amounts * (1 / self.unit)).astype(np.int64)

    def _cost(self, rows: np.ndarray, total: np.ndarray, excess: np.ndarray | None = None) -> np.ndarray:
        scatter = rows - (total * self.unit) ** 2 / rows
        if excess is None:  # for variance it would cancel between the children
            return scatter
        scatter += excess * self.unit
        # The root would blow a pure child's rounding error up past the tolerance for ties.
        return np.sqrt(np.where(scatter > max(1e-12, 16 * self.unit) * rows, scatter, 0) * rows)

    def after_each(self, runs: Runs) -> np.ndarray:
        counted = runs.weight.cumsum().astype(float)
        totals = counted.take(runs.ends)
        sizes = totals - np.append(0, totals[:-1])
        rows, n_right = sizes.take(runs.slot), totals.take(runs.slot) - counted
        left = [amounts.cumsum() for amounts in runs.y]  # and the right side's sums are their negatives
        if not self.is_variance:
            return self._cost(rows - n_right, *left) + self._cost(n_right, left[0], -left[1])
        # The same as the two children's costs, in half the steps.
        cost = left[0].astype(float)
        cost *= cost
        n_right *= n_right - rows
        cost /= n_right
        cost *= self.unit**2
        cost += 1
        cost *= rows
        return cost

    def of_groups(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        return self.of_sums(self.sums(runs, starts))

    def sums(self, runs: Runs, starts: np.ndarray) -> np.ndarray:
        return np.stack([np.add.reduceat(amounts, starts) for amounts in (runs.weight, *runs.y)], axis=-1)

    def of_sums(self, sums: np.ndarray) -> np.ndarray:
        return self._cost(*np.moveaxis(sums, -1, 0))


Costs = ClassCosts | NumberCosts
