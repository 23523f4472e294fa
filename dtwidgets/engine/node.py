"""One node of a tree, in the data's own words."""

from collections.abc import Hashable
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from dtwidgets.engine.impurity import MEAN, VARIANCE, entropy
from dtwidgets.engine.names import plain, unknown
from dtwidgets.engine.nodes import LEFT, NONE, RIGHT, key_parts, value_key
from dtwidgets.engine.schema import Attribute

if TYPE_CHECKING:
    from dtwidgets.engine.model import TreeModel

SIDES = ("left", "right")


@dataclass(frozen=True, eq=False)
class Node:
    tree: "TreeModel"
    id: int

    def __repr__(self) -> str:
        return f"Node(at={list(self.path)}, n_rows={self.n_rows}, attribute={self.attribute!r})"

    # Its place

    @cached_property
    def parent(self) -> "Node | None":
        parent = self.tree.nodes.parent[self.id]
        return None if parent == NONE else self.tree.node_by_id(parent)

    @property
    def child_ids(self) -> range:
        first = self.tree.nodes.questions.first_child[self.id]
        return range(first, first + self.tree.nodes.n_children[self.id])

    @property
    def children(self) -> list["Node"]:
        return [self.tree.node_by_id(child) for child in self.child_ids]

    @property
    def is_leaf(self) -> bool:
        return bool(self.tree.nodes.is_leaf[self.id])

    @property
    def depth(self) -> int:
        return int(self.tree.nodes.depth[self.id])

    @property
    def lineage(self) -> list["Node"]:
        """The nodes from the root down to this one."""
        nodes = [self]
        while nodes[-1].parent is not None:
            nodes.append(nodes[-1].parent)
        return nodes[::-1]

    @cached_property
    def branch(self) -> Any:
        """The name of the branch that leads here: a value, None for missing, "left" or "right"."""
        code = self.tree.nodes.branch[self.id]
        if code in (LEFT, RIGHT) or self.parent is None:
            return SIDES[int(code == RIGHT)]
        return self.parent.column.value_of(code)

    @cached_property
    def path(self) -> tuple[Any, ...]:
        """What to pass as `at` to name this node."""
        return tuple(node.branch for node in self.lineage[1:])

    def child(self, branch: Any) -> "Node":
        where = f" at {list(self.path)}" if self.path else " at the root"
        if self.is_leaf:
            raise ValueError(f"There is no branch {branch!r}{where}, because that node has not been split.")
        if self.is_two_way and isinstance(branch, str) and branch in SIDES:
            return self.children[SIDES.index(branch)]
        if self.column.is_nominal:
            child = self.tree.nodes.questions.step(np.array([self.id]), np.array([float(self.column.rank_of(branch))]))
            if child[0] != self.id:
                return self.tree.node_by_id(child[0])
        raise unknown("branch", branch, [child.branch for child in self.children], where)

    # Its question

    @property
    def position(self) -> int:
        """The place in the schema of the attribute that this node asks about; NONE at a leaf."""
        return int(self.tree.nodes.questions.attribute[self.id])

    @property
    def column(self) -> Attribute:
        return self.tree.schema.attributes[self.position]

    @property
    def attribute(self) -> Hashable | None:
        return None if self.is_leaf else self.column.name

    @property
    def threshold(self) -> float | None:
        """Of a numeric split; in seconds for a time. Infinite where the split is known against missing."""
        threshold = self.tree.nodes.questions.threshold[self.id]
        return None if self.is_leaf or np.isnan(threshold) else float(threshold)

    @property
    def is_two_way(self) -> bool:
        return not self.is_leaf and bool(self.tree.nodes.branch[self.child_ids[0]] == LEFT)

    @property
    def missing_side(self) -> str | None:
        """Where a numeric split sends missing values, if it has met any."""
        child = self.tree.nodes.questions.missing_child[self.id]
        return None if child == self.id else SIDES[child - self.child_ids[0]]

    @property
    def values(self) -> list[Any]:
        """The nominal values that lead from the parent to here, with None, for missing, last."""
        if self.parent is None or not self.parent.column.is_nominal:
            return []
        if not self.parent.is_two_way:
            return [self.branch]
        questions = self.tree.nodes.questions
        span = slice(*questions.value_keys.searchsorted(value_key(np.array([0, 1]) + self.parent.id, 0)))
        ranks = key_parts(questions.value_keys[span])[1][questions.value_children[span] == self.id]
        return sorted(map(self.parent.column.value_of, ranks), key=lambda value: value is None)

    @property
    def split(self) -> dict[str, Any]:
        """This node's split as plain data, named like the arguments of `Tree.split`."""
        split = {"at": [plain(branch) for branch in self.path], "attribute": plain(self.attribute)}
        if self.threshold is not None:
            split["threshold"] = self.threshold if np.isfinite(self.threshold) else "inf"
            if self.missing_side:
                split["missing"] = self.missing_side
        elif self.is_two_way:
            split["left"] = [plain(value) for value in self.children[0].values]
        return split

    # Its rows

    @property
    def stats(self) -> np.ndarray:
        return self.tree.nodes.stats[self.id]

    @property
    def n_rows(self) -> int:
        return round(self.tree.node_rows[self.id])

    @property
    def counts(self) -> dict[Any, int]:
        """Rows of each class; empty in regression."""
        return dict(zip(self.tree.classes, map(round, self.stats.tolist()), strict=False))

    @property
    def mean(self) -> float:
        return float(self.stats[MEAN]) if self.tree.is_regression else np.nan

    @property
    def sd(self) -> float:
        return float(np.sqrt(self.stats[VARIANCE])) if self.tree.is_regression else np.nan

    @property
    def cv(self) -> float:
        """The coefficient of variation, SD / |mean|."""
        return self.sd / abs(self.mean) if self.mean else np.inf if self.sd else 0.0

    @property
    def impurity(self) -> float:
        return float(self.tree.node_impurity[self.id])

    @property
    def is_pure(self) -> bool:
        return self.impurity == 0

    @property
    def prediction(self) -> Any:
        answer = self.tree.answers[self.id]
        return float(answer) if self.tree.is_regression else self.tree.classes[answer]

    @cached_property
    def gain(self) -> float:
        """The fall in impurity that this node's split brings; 0 at a leaf."""
        return 0.0 if self.is_leaf else float(self.tree.scoring.gain(self._child_stats, self.stats))

    @property
    def split_information(self) -> float:
        return entropy(counts=self.tree.scoring.rows(self._child_stats))

    @property
    def score(self) -> float:
        """What the criterion ranks by: the gain, or under gain_ratio the ratio."""
        return self.gain / self.split_information if self.gain and self.tree.criterion == "gain_ratio" else self.gain

    @property
    def _child_stats(self) -> np.ndarray:
        return self.tree.nodes.stats[self.child_ids.start : self.child_ids.stop]
