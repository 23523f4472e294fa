"""How a tree, and each of its splits, does on rows with known answers."""

import heapq
from functools import cached_property

import numpy as np
import pandas as pd

from dtwidgets.engine.impurity import TIE
from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.nodes import NONE
from dtwidgets.engine.schema import Rows


class Trial:
    """A tree tried on some rows. A row's *loss* is 1 for a wrong class, or its squared error."""

    def __init__(self, tree: TreeModel, rows: Rows) -> None:
        self.tree = tree
        self.rows, self.truth = tree.with_truth(rows)
        self.stops = tree.stops(self.rows)

    def _losses(self, at: np.ndarray, truth: np.ndarray) -> np.ndarray:
        """The loss at each node, of rows that take those nodes' answers."""
        return np.bincount(at, self.tree.losses(self.tree.answers.take(at), truth), len(self.tree.nodes))

    @cached_property
    def _own_loss(self) -> np.ndarray:
        return self._losses(self.stops, self.truth)

    @property
    def error(self) -> float:
        """The share of wrong rows, or the RMSE."""
        return float(self.tree.as_error(self._own_loss.sum(), len(self.truth)))

    @cached_property
    def loss_as_leaf(self) -> np.ndarray:
        """For each node, the loss of the rows that reach it if it were a leaf."""
        total, at, truth = np.zeros(len(self.tree.nodes)), self.stops, self.truth
        while len(at):
            total += self._losses(at, truth)
            at = self.tree.nodes.parent.take(at)
            at, truth = at[at != NONE], truth[at != NONE]
        return total

    @cached_property
    def loss_below(self) -> np.ndarray:
        """For each node, the loss of the rows that reach it, as the tree stands."""
        return self.tree.nodes.sum_below(self._own_loss)

    def not_worth_keeping(self) -> np.ndarray:
        """Reduced-error pruning, from the bottom up: the nodes that would do no worse as leaves."""
        nodes, best = self.tree.nodes, self._own_loss.copy()
        useless = np.zeros(len(nodes), dtype=bool)
        for level in reversed(nodes.levels):
            useless[level] = self.loss_as_leaf[level] <= best[level] * (1 + TIE)
            best[level] = np.minimum(best[level], self.loss_as_leaf[level])
            if level[0]:
                np.add.at(best, nodes.parent[level], best[level])
        return (useless & ~nodes.is_leaf).nonzero()[0]

    def error_after(self, splits: np.ndarray) -> np.ndarray:
        """The error of the root alone, and then after making each of these nodes' splits in turn."""
        change = self._own_loss + self.tree.nodes.sum_over_children(self.loss_as_leaf) - self.loss_as_leaf
        return self.tree.as_error(self.loss_as_leaf[0] + np.append(0, change[splits].cumsum()), len(self.truth))

    def confusion(self) -> pd.DataFrame:
        """Rows counted by true class (down) and predicted class (across)."""
        known, index = self.tree.classes, self.truth.copy()
        is_new = index == len(known)
        codes, others = pd.factorize(self.rows[self.tree.target][is_new])
        index[is_new] += codes
        classes = [*known, *others]
        counts = np.zeros((len(classes), len(known)), dtype=int)
        np.add.at(counts, (index, self.tree.answers[self.stops]), 1)
        return pd.DataFrame(counts, index=classes, columns=self.tree.classes)


def best_first(tree: TreeModel) -> np.ndarray:
    """The ids of the split nodes, in the order of growth that always removes the most impurity next."""
    cost = tree.node_rows * tree.node_impurity
    change = (tree.nodes.sum_over_children(cost) - cost).tolist()
    first, n_children = tree.nodes.questions.first_child.tolist(), tree.nodes.n_children.tolist()
    order, waiting = [], [(0.0, 0)] if n_children[0] else []
    while waiting:
        _, node = heapq.heappop(waiting)
        order.append(node)
        for child in range(first[node], first[node] + n_children[node]):
            if n_children[child]:
                heapq.heappush(waiting, (change[child], child))
    return np.array(order, dtype=int)


def training_errors(tree: TreeModel, splits: np.ndarray) -> np.ndarray:
    """`Trial.error_after` for the training rows, which the nodes have counted already."""
    change = tree.nodes.sum_over_children(tree.node_loss) - tree.node_loss
    return tree.as_error(tree.node_loss[0] + np.append(0, change[splits].cumsum()), tree.node_rows[0])
