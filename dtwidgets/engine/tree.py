"""A decision tree as a value: every change gives a new tree."""

from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.by_hand import with_splits
from dtwidgets.engine.frontier import Frontier, summarise
from dtwidgets.engine.growth import Limits, grow
from dtwidgets.engine.holdout import Trial
from dtwidgets.engine.impurity import TIE, criterion_named
from dtwidgets.engine.model import At, TreeModel
from dtwidgets.engine.node import Node
from dtwidgets.engine.nodes import NONE, Nodes
from dtwidgets.engine.schema import Rows
from dtwidgets.engine.search import Search
from dtwidgets.engine.table import Table, encode


class Tree(TreeModel):
    """A tree on a table. It starts as one leaf; `split`, `grow` and `prune` each return a new tree.

    >>> import dtwidgets as dt
    >>> tree = dt.Tree(dt.load("play_tennis"), "play")
    >>> tree.split("outlook").split("humidity", at="Sunny").n_leaves, tree.grow().n_leaves
    (4, 5)
    """

    def __init__(
        self,
        table: Rows,
        target: Hashable,
        criterion: str | None = None,
        *,
        binary: bool = False,
        nominal: Iterable[Hashable] = (),
    ) -> None:
        data, scoring = encode(table, target, criterion, nominal)
        self.search = Search(data, scoring, binary)
        stats = summarise(data, np.arange(len(data)), None, np.zeros(len(data), dtype=int), 1)
        super().__init__(data.schema, scoring, Nodes.of_roots(stats))

    @classmethod
    def of(cls, search: Search, nodes: Nodes) -> "Tree":
        """A tree from nodes that were grown on the search's table."""
        tree = cls.__new__(cls)
        tree.search = search
        TreeModel.__init__(tree, search.table.schema, search.criterion, nodes)
        return tree

    @property
    def data(self) -> Table:
        return self.search.table

    @property
    def table(self) -> pd.DataFrame:
        """The training rows."""
        return self.data.frame.copy(deep=False)

    @property
    def binary(self) -> bool:
        return self.search.binary

    @property
    def splits(self) -> list[dict[str, Any]]:
        """The tree as plain data, for `replay`."""
        return [node.split for node in self.walk() if not node.is_leaf]

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Tree):
            return NotImplemented
        if (self.target, self.criterion, self.binary, len(self.nodes)) != (
            other.target,
            other.criterion,
            other.binary,
            len(other.nodes),
        ):
            return False
        mine, theirs = self.data, other.data
        same_table = mine is theirs or (
            np.array_equal(mine.is_nominal, theirs.is_nominal) and mine.frame.equals(theirs.frame)
        )
        return same_table and (self.nodes is other.nodes or _alike(self, other))

    def __hash__(self) -> int:
        return hash((self.criterion, len(self.data), len(self.nodes)))

    def rows(self, at: At = ()) -> pd.DataFrame:
        """The training rows that reach a node."""
        return self.data.frame.iloc[self.positions(self.node(at))]

    def accuracy(self, rows: Rows | None = None) -> float:
        """The share of rows predicted rightly; by default, of the training rows."""
        return super().accuracy(self.data.frame if rows is None else rows)

    def rmse(self, rows: Rows | None = None) -> float:
        """The root of the mean squared error; by default, on the training rows."""
        return super().rmse(self.data.frame if rows is None else rows)

    # Weighing splits

    def candidates(self, at: At = ()) -> pd.DataFrame:
        """Each attribute that parts a node's rows, best first, with its score and, for a number, its threshold."""
        ranked = self.ranking(self.node(at))
        names = pd.Index([self.schema.attributes[position].name for position, _, _ in ranked], tupleize_cols=False)
        thresholds = [self.schema.attributes[position].in_own_units(cut) for position, _, cut in ranked]
        columns = {"score": np.array([score for _, score, _ in ranked]), "threshold": thresholds}
        return pd.DataFrame(columns, index=names.set_names("attribute"))

    def ranking(self, node: Node) -> list[tuple[int, float, float]]:
        """`candidates` as (position, score, threshold). Tied attributes get one score and keep their order."""
        scores = self.search.scores(self._alone(node))
        score, threshold = scores.score[:, 0].tolist(), scores.thresholds()[:, 0].tolist()
        leader = np.inf
        for position in np.argsort(-scores.score[:, 0], kind="stable"):
            leader = leader if score[position] >= leader - TIE * node.impurity else score[position]
            score[position] = leader
        ranked = sorted(range(len(score)), key=lambda position: -score[position])
        return [(position, score[position], threshold[position]) for position in ranked if score[position] >= 0]

    def best_attributes(self, at: At = ()) -> list[Hashable]:
        """Every attribute that is tied for the best score at a node."""
        ranked = self.ranking(self.node(at))
        return [self.schema.attributes[position].name for position, score, _ in ranked if score == ranked[0][1]]

    def thresholds(self, attribute: Hashable, at: At = ()) -> pd.Series:
        """The gain of every threshold of a numeric attribute at a node, indexed by threshold."""
        position = self.schema.position(attribute)
        if self.data.is_nominal[position]:
            raise ValueError(f"{attribute!r} is nominal, so it has no threshold.")
        where, gain, _ = self.search.curve(self._alone(self.node(at)), position)
        return pd.Series(gain, index=pd.Index(where, name="threshold"), name="gain")

    def stop_reason(self, at: At = (), **limits: Any) -> str | None:
        """Why `grow` would leave a node alone: "pure", the name of a limit, or "inseparable". Else None."""
        node = self.node(at)
        stops = Limits(**limits).stops(self.scoring, node.stats, np.array(node.depth))
        reason = next((reason for reason, applies in stops.items() if applies), None)
        return reason or (None if self._can_part(node) else "inseparable")

    # Making new trees

    def split(
        self,
        attribute: Hashable,
        at: At = (),
        threshold: Any = None,
        *,
        left: Iterable[Any] | None = None,
        missing: str | None = None,
    ) -> "Tree":
        """Split a node, in place of any split that it has.

        What is left out is chosen for the best score: a number's `threshold`, the side for its `missing`
        values, and in a binary tree the nominal values that go `left`.
        """
        tree, position = self.prune(at), self.schema.position(attribute)
        column, leaf = self.schema.attributes[position], tree._alone(tree.node(at))
        if threshold is None and left is None and (self.binary or not column.is_nominal):
            best = self.search.scores(leaf, np.array([[position]])).splits()
            if column.is_nominal:
                left = [column.value_of(rank) for rank in best.left_values] or None
            else:
                threshold = best.threshold[0] if best.attribute[0] != NONE else np.inf
        split = {"attribute": attribute, "threshold": threshold, "left": left, "missing": missing}
        return Tree.of(self.search, with_splits(self.search, tree.nodes, leaf, [split]))

    def prune(self, at: At = ()) -> "Tree":
        """Turn a node back into a leaf."""
        node = self.node(at)
        return self if node.is_leaf else self._without_below([node.id])

    def prune_against(self, rows: Rows) -> "Tree":
        """Reduced-error pruning: cut every part of the tree that doesn't lower the error on these rows."""
        return self._without_below(Trial(self, rows).not_worth_keeping())

    def grow(self, max_depth: int | None = None, min_rows_to_split: int = 2, min_cv: float | None = None) -> "Tree":
        """Give every leaf its best split, and so on down, until the leaves are pure or a limit says stop."""
        limits = Limits(max_depth, min_rows_to_split, min_cv)

        def is_open(stats: np.ndarray, depth: np.ndarray) -> np.ndarray:
            return limits.allow(self.scoring, stats, depth) & bool(self.schema.attributes)

        frontier = self._frontier(self.nodes.is_leaf & is_open(self.nodes.stats, self.nodes.depth))
        nodes = grow(self.data, self.nodes, frontier, lambda level: self.search.scores(level).splits(), is_open)
        return Tree.of(self.search, nodes)

    def with_criterion(self, criterion: str) -> "Tree":
        """The same splits, measured by another criterion for the same task."""
        scoring = criterion_named(criterion)
        if scoring.is_regression != self.is_regression:
            raise ValueError(f"{criterion!r} and {self.criterion!r} are for different tasks. Start a new Tree.")
        return Tree.of(Search(self.data, scoring, self.binary), self.nodes)

    def with_threshold(self, threshold: Any, at: At = ()) -> "Tree":
        """Move a numeric split's threshold, keeping the splits below it that still part their rows."""
        node = self.node(at)
        if node.threshold is None:
            raise ValueError("That node has no threshold. Split it on a numeric attribute first.")
        below = [other.split for other in self.walk(at) if not other.is_leaf][1:]
        return self.split(node.attribute, at, threshold)._with_splits(below, skip_unfit=True)

    def replay(self, splits: Iterable[Mapping[str, Any]]) -> "Tree":
        """A tree on this table with exactly these splits, as `splits` gives them."""
        try:
            return self.prune()._with_splits(splits)
        except (KeyError, TypeError, OverflowError) as error:
            raise ValueError(f"These are not a tree's splits ({type(error).__name__}: {error}).") from error

    def _with_splits(self, splits: Iterable[Mapping[str, Any]], skip_unfit: bool = False) -> "Tree":
        tree, ids = self, {(): 0}
        for _, level in groupby(sorted(splits, key=_depth), key=_depth):
            placed = {}
            for split in level:
                at = tuple(split["at"])
                try:
                    node = tree.node_by_id(ids[at[:-1]]).child(at[-1]) if at and at[:-1] in ids else tree.node(at)
                except ValueError:
                    if skip_unfit:
                        continue
                    raise
                if node.id in placed:
                    raise ValueError(f"The node at {list(at)} is split twice.")
                ids[at], placed[node.id] = node.id, split
            if placed:
                leaves = tree._frontier(np.isin(np.arange(len(tree.nodes)), list(placed)))
                named = [placed[id] for id in leaves.ids]
                tree = Tree.of(self.search, with_splits(self.search, tree.nodes, leaves, named, skip_unfit))
        return tree

    # Rows and scores by node

    @cached_property
    def _positions(self) -> dict[int, np.ndarray]:
        return {0: np.arange(len(self.data))}

    def positions(self, node: Node) -> np.ndarray:
        """Where in the table the node's rows are."""
        line = node.lineage
        start = max(depth for depth, step in enumerate(line) if step.id in self._positions)
        for parent, child in zip(line[start:], line[start + 1 :], strict=False):
            rows = self._positions[parent.id]
            values = self.data.values_at(self.nodes.questions.attribute[parent.id], rows)
            self._positions[child.id] = rows[
                self.nodes.questions.step(np.full(len(rows), parent.id), values) == child.id
            ]
        return self._positions[node.id]

    def _frontier(self, wanted: np.ndarray) -> Frontier:
        """The masked leaves and their rows."""
        ids = wanted.nonzero()[0]
        if len(ids) == 1:
            return self._alone(self.node_by_id(ids[0]))
        stops = self.stops(self.data.frame)
        sizes, rows = self.node_rows[ids].astype(int), wanted[stops].nonzero()[0]
        return Frontier(
            ids, self.nodes.stats[ids], self.nodes.depth[ids], sizes, rows[stops[rows].argsort(kind="stable")]
        )

    def _alone(self, node: Node) -> Frontier:
        ids, rows = np.array([node.id]), self.positions(node)
        return Frontier(ids, self.nodes.stats[ids], self.nodes.depth[ids], np.array([len(rows)]), rows)

    def _can_part(self, node: Node) -> bool:
        rows = self.positions(node)
        return any((ranks.take(rows) != ranks[rows[0]]).any() for ranks in self.data.ranks)

    def _without_below(self, ids: np.ndarray | list[int]) -> "Tree":
        return Tree.of(self.search, self.nodes.keeping(~self.nodes.below(ids)))


def _depth(split: Mapping[str, Any]) -> int:
    return len(split["at"])


def _alike(one: Tree, other: Tree) -> bool:
    pairs = zip(one.walk(), other.walk(), strict=False)
    return all(a.is_leaf == b.is_leaf and (a.is_leaf or a.split == b.split) for a, b in pairs)
