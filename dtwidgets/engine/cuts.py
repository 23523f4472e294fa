"""The best way to part each slot: at a threshold, by value, or into two groups of values."""

from dataclasses import dataclass, field, replace

import numpy as np

from dtwidgets.engine.impurity import CRITERIA, TIE
from dtwidgets.engine.nodes import NONE, ranges, starts_of
from dtwidgets.engine.runs import ClassCosts, Costs, Runs, group_starts, sizes_of
from dtwidgets.engine.schema import MISSING

MOST_VALUES_FOR_ALL_GROUPINGS = 10
_BARRED = np.array([0, np.inf])
_NUMBERS_AT_ONCE = 1 << 20


@dataclass
class Cuts:
    """One way to part each slot."""

    cost: np.ndarray  # infinite where nothing parts the rows
    # For a threshold: the ranks either side (NONE above the highest), and the side for gaps (NONE with no gaps).
    low: np.ndarray | int = NONE
    high: np.ndarray | int = NONE
    missing_side: np.ndarray | int = NONE
    # For two groups: the slot and rank of each value that goes left.
    left_slots: np.ndarray = field(default_factory=lambda: np.empty(0, int))
    left_ranks: np.ndarray = field(default_factory=lambda: np.empty(0, int))


def _cut_costs(runs: Runs, costs: Costs) -> np.ndarray:
    with np.errstate(divide="ignore", invalid="ignore"):  # a slot's last cut leaves nothing on the right
        cost = costs.after_each(runs)
    within_a_value = runs.last[:-1] == runs.first[1:]
    within_a_value[runs.ends[:-1]] = False
    if within_a_value.any():
        cost[:-1] += _BARRED.take(within_a_value)  # quicker than assigning through a mask
    cost[runs.ends] = np.inf
    return cost


def _first_lowest(runs: Runs, cost: np.ndarray, parent_cost: np.ndarray) -> np.ndarray:
    if len(cost) > 16 * len(runs.sizes):
        bar = np.minimum.reduceat(cost, runs.starts)
    else:  # reduceat is slow on many short stretches
        np.minimum.at(bar := np.full(len(runs.sizes), np.inf), runs.slot, cost)
    bar += TIE * parent_cost
    tied = (cost <= bar.take(runs.slot)).nonzero()[0]
    return tied.take(group_starts(runs.slot.take(tied)))


def at_thresholds(runs: Runs, costs: Costs, parent_cost: np.ndarray, every: bool = False) -> Cuts:
    """Each slot's best threshold or, with `every`, all the thresholds of a single slot."""
    cost = _cut_costs(runs, costs)  # gaps sort first, so this sends them left
    missing_side = np.full(len(cost), NONE, dtype=np.int8)
    has_gaps = runs.first[runs.starts] == MISSING
    if has_gaps.any():
        gappy, places = runs.of_slots(has_gaps), has_gaps.repeat(runs.sizes).nonzero()[0]
        is_gap = gappy.first == MISSING
        gaps_last = (gappy.slot * 2 + is_gap).argsort(kind="stable")
        sent_right = np.empty(len(places))
        sent_right[gaps_last] = _cut_costs(gappy.take(gaps_last), costs)
        missing_side[places] = sent_right < cost[places] - TIE * parent_cost[has_gaps][gappy.slot]
        cost[places] = np.where(is_gap, np.inf, np.minimum(cost[places], sent_right))
    cut = np.isfinite(cost).nonzero()[0] if every else _first_lowest(runs, cost, parent_cost)
    high = np.where(cut == runs.ends, NONE, runs.first.take(cut + 1, mode="clip"))
    return Cuts(cost[cut], runs.last[cut], high, missing_side[cut])


def _values(runs: Runs) -> tuple[np.ndarray, np.ndarray]:
    """The run at which each value of each slot starts, and how many values each slot has."""
    starts = group_starts(runs.slot, runs.first)
    return starts, np.bincount(runs.slot[starts])


def by_value(runs: Runs, costs: Costs) -> Cuts:
    starts, n_values = _values(runs)
    cost = np.add.reduceat(costs.of_groups(runs, starts), starts_of(n_values))
    return Cuts(np.where(n_values > 1, cost, np.inf))


def in_two_groups(runs: Runs, costs: Costs, parent_cost: np.ndarray, commonest: np.ndarray) -> Cuts:
    """`commonest` is each slot's commonest class, by whose share the values are put in order."""
    starts, n_values = _values(runs)
    slot, ranks, first_value = runs.slot[starts], runs.first[starts], starts_of(n_values)
    amounts = runs.weight * (runs.y[0] == commonest[runs.slot]) if isinstance(costs, ClassCosts) else runs.y[0]
    order = np.lexsort((np.add.reduceat(amounts, starts) / np.add.reduceat(runs.weight, starts), slot))
    n_runs = sizes_of(starts, len(runs.weight))[order]
    place = np.arange(len(order)).repeat(n_runs)
    lined_up = replace(runs.take(ranges(starts[order], n_runs)), first=place, last=place)
    cost = _cut_costs(lined_up, costs)
    cut = _first_lowest(lined_up, cost, parent_cost)
    cost, side = cost[cut], np.empty(len(order), dtype=bool)
    side[order] = np.arange(len(order)) > place[cut][slot]

    is_small = (n_values > 2) & (n_values <= MOST_VALUES_FOR_ALL_GROUPINGS) & (not costs.order_is_exact)
    if is_small.any():
        small = runs.of_slots(is_small)
        sums = costs.sums(small, _values(small)[0])
        cost[is_small], side[is_small[slot]] = _best_groupings(sums, n_values[is_small], costs, parent_cost[is_small])

    # The group with the first known value is the left one.
    anchor = first_value + ((ranks[first_value] == MISSING) & (n_values > 1))
    goes_left = side == side[anchor][slot]
    return Cuts(cost, left_slots=slot[goes_left], left_ranks=ranks[goes_left])


def _best_groupings(
    sums: np.ndarray, n_values: np.ndarray, costs: Costs, parent_cost: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Try every grouping: each slot's lowest cost, and each value's side."""
    best_cost, side, first_value = np.empty(len(n_values)), np.empty(len(sums), dtype=bool), starts_of(n_values)
    for count in np.unique(n_values):
        groupings = np.arange(1, 2 ** (count - 1))[:, None] >> np.arange(count) & 1
        alike = (n_values == count).nonzero()[0]
        n_batches = min(len(alike), 1 + len(alike) * len(groupings) * sums.shape[1] // _NUMBERS_AT_ONCE)
        for slots in np.array_split(alike, n_batches):
            values = first_value[slots, None] + np.arange(count)
            cost = costs.of_sums(groupings @ sums[values]) + costs.of_sums((1 - groupings) @ sums[values])
            best_cost[slots] = cost.min(axis=1)
            side[values] = groupings[(cost <= (best_cost[slots] + TIE * parent_cost[slots])[:, None]).argmax(axis=1)]
    return best_cost, side


def split_information(runs: Runs, cuts: Cuts) -> np.ndarray:
    """The entropy of each cut's branch sizes, by which gain ratio divides."""
    entropy, rows = CRITERIA["entropy"], np.add.reduceat(runs.weight, runs.starts)
    if isinstance(cuts.low, np.ndarray) and isinstance(cuts.missing_side, np.ndarray):
        gaps_left = cuts.missing_side[runs.slot] == 0
        goes_left = np.where(runs.first == MISSING, gaps_left, runs.last <= cuts.low[runs.slot])
    elif len(cuts.left_slots):
        width = np.int64(runs.first.max()) + 1
        goes_left = np.isin(runs.slot * width + runs.first, cuts.left_slots * width + cuts.left_ranks)
    else:
        starts, n_values = _values(runs)
        terms = entropy.term(np.add.reduceat(runs.weight, starts))
        return entropy.cost(rows, np.add.reduceat(terms, starts_of(n_values))) / rows
    n_left = np.add.reduceat(runs.weight * goes_left, runs.starts)
    return entropy.impurity(np.stack([n_left, rows - n_left], axis=-1))
