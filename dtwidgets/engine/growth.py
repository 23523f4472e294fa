"""Grow trees one depth at a time."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from dtwidgets.engine.frontier import Frontier, summarise
from dtwidgets.engine.impurity import MEAN, VARIANCE, Criterion
from dtwidgets.engine.nodes import LEFT, NONE, Nodes, Questions, key_parts, ranges, starts_of, value_key
from dtwidgets.engine.runs import group_starts
from dtwidgets.engine.schema import MISSING
from dtwidgets.engine.search import Splits
from dtwidgets.engine.table import Table


@dataclass(frozen=True)
class Limits:
    max_depth: int | None = None
    min_rows_to_split: int = 2
    min_cv: float | None = None

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if not ((value is None and name != "min_rows_to_split") or (isinstance(value, Real) and float(value) >= 0)):
                raise ValueError(f"{name} must be a number from 0 up, not {value!r}.")

    @property
    def in_force(self) -> dict[str, Any]:
        """Those that differ from the defaults, as options for `Tree.grow`."""
        return {name: value for name, value in vars(self).items() if value != getattr(Limits, name)}

    def stops(self, criterion: Criterion, stats: np.ndarray, depth: np.ndarray) -> dict[str, np.ndarray]:
        """For each reason to stay a leaf, the nodes to which it applies."""
        stops = {"pure": criterion.is_pure(stats)}
        if self.min_cv is not None:
            if not criterion.is_regression:
                raise ValueError('min_cv is for regression. Use it with criterion="sdr" or "variance".')
            stops["min_cv"] = np.sqrt(stats[..., VARIANCE]) < self.min_cv * np.abs(stats[..., MEAN])
        stops["min_rows_to_split"] = criterion.rows(stats) < self.min_rows_to_split
        if self.max_depth is not None:
            stops["max_depth"] = depth >= self.max_depth
        return stops

    def allow(self, criterion: Criterion, stats: np.ndarray, depth: np.ndarray) -> np.ndarray:
        return ~np.any(list(self.stops(criterion, stats, depth).values()), axis=0)


def grow(
    table: Table,
    nodes: Nodes,
    frontier: Frontier,
    choose: Callable[[Frontier], Splits],
    is_open: Callable[[np.ndarray, np.ndarray], np.ndarray],
) -> Nodes:
    """Split the frontier's leaves as `choose` says, then those children whose stats and depth are open, and so on."""
    asked: list[tuple[np.ndarray, Questions]] = []
    born = [(nodes.parent, nodes.branch, nodes.depth, nodes.stats)]
    n_nodes = len(nodes)
    while len(frontier):
        splits = choose(frontier)
        questions, n_children, branch = _questions(table, frontier, splits, n_nodes)
        asked.append((frontier.ids, questions))
        # Rows of a node that stays a leaf go to one child too many, which is never opened.
        node = frontier.node_of_row
        child = questions.step(node, table.values_at(np.maximum(splits.attribute, 0).take(node), frontier.rows))
        child -= n_nodes
        n_born = len(branch)
        if not n_children.all():
            child[(n_children == 0).take(node)] = n_born
        stats = summarise(table, frontier.rows, frontier.weights, child, n_born + 1)[:-1]
        depth = (frontier.depth + 1).repeat(n_children)
        born.append((frontier.ids.astype(np.int32).repeat(n_children), branch.astype(np.int32), depth, stats))

        # Sorted by their place among siblings, which is a quick radix sort, each child's rows come together.
        stays_open, last = is_open(stats, depth), n_children.max()
        sibling = np.where(stays_open, ranges(np.zeros_like(n_children), n_children), last)
        sibling = np.append(sibling, last).astype(np.min_scalar_type(last))
        opened = sibling.argsort(kind="stable")[: np.count_nonzero(stays_open)]
        sizes = np.bincount(child, minlength=n_born)[opened]
        order = sibling.take(child).argsort(kind="stable")[: sizes.sum()]
        weights = None if frontier.weights is None else frontier.weights.take(order)
        tree = None if frontier.tree is None else frontier.tree.repeat(n_children)[opened]
        rows = frontier.rows.take(order)
        frontier = Frontier(opened + n_nodes, stats[opened], depth[opened], sizes, rows, weights, tree)
        n_nodes += n_born
    return Nodes(_merged(nodes.questions, asked, n_nodes), *map(np.concatenate, zip(*born, strict=True)))


def _questions(
    table: Table, frontier: Frontier, splits: Splits, first_id: int
) -> tuple[Questions, np.ndarray, np.ndarray]:
    """The frontier's questions, by place in the frontier; each node's number of children; each child's branch."""
    asks = splits.attribute != NONE
    is_nominal = asks & np.isnan(splits.threshold)
    n_children = asks * 2
    keys = owner = rank = sibling = np.empty(0, np.int64)
    by_value = np.empty(0, bool)
    if is_nominal.any():
        nominal = frontier.only(is_nominal)
        node = is_nominal.nonzero()[0].repeat(nominal.sizes)
        keys = np.sort(value_key(node, table.ranks_at(splits.attribute.take(node), nominal.rows)))
        keys = keys[group_starts(keys)]
        owner, rank = key_parts(keys)
        n_values = np.bincount(owner, minlength=len(frontier))
        is_multiway = is_nominal.copy()
        is_multiway[key_parts(splits.left_values)[0]] = False
        n_children[is_multiway] = n_values[is_multiway]
        first_value = starts_of(n_values)[owner]
        # Gaps have the lowest rank, but their branch reads best as the last.
        sibling = (np.arange(len(keys)) - first_value - (rank[first_value] == MISSING)) % n_values[owner]
        by_value = is_multiway[owner]
        sibling = np.where(by_value, sibling, 1)
        if len(left := splits.left_values):
            found = keys.searchsorted(left).clip(max=len(keys) - 1)
            sibling[found[keys[found] == left]] = 0
    first = starts_of(n_children)
    branch = LEFT - ranges(np.zeros_like(first), n_children)
    branch[(first[owner] + sibling)[by_value]] = rank[by_value]
    first_child = np.where(asks, first + first_id, frontier.ids)
    missing_child = np.where(asks & (splits.missing_side != NONE), first_child + splits.missing_side, frontier.ids)
    threshold = np.where(asks, splits.threshold, np.inf)
    questions = Questions(splits.attribute, threshold, first_child, missing_child, keys, first_child[owner] + sibling)
    return questions, n_children, branch


def _merged(old: Questions, asked: list[tuple[np.ndarray, Questions]], n_nodes: int) -> Questions:
    new = Questions.of_leaves(n_nodes)
    keys, children = [], []
    for ids, questions in [(np.arange(len(old.attribute)), old), *asked]:
        for name in ("attribute", "threshold", "first_child", "missing_child"):
            getattr(new, name)[ids] = getattr(questions, name)
        place, rank = key_parts(questions.value_keys)
        keys.append(value_key(ids[place], rank))
        children.append(questions.value_children)
    all_keys = np.concatenate(keys)
    order = all_keys.argsort()
    return Questions(
        new.attribute,
        new.threshold,
        new.first_child,
        new.missing_child,
        all_keys[order],
        np.concatenate(children)[order],
    )
