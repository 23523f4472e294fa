"""Trees as flat arrays. A child always comes after its parent, and siblings stand side by side."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.schema import Schema

NONE = -1
# Values of Nodes.branch below a two-way split. Below any other split it is the value's rank.
LEFT, RIGHT = -1, -2

_ROWS_AT_ONCE = 1 << 14  # small enough for the working arrays to stay in the processor's cache
_STEPS_BETWEEN_SWEEPS = 4


def value_key(node: np.ndarray | int, rank: np.ndarray | int) -> np.ndarray:
    """A node and a nominal value as one sortable number."""
    return np.asarray(node, dtype=np.int64) << 32 | np.asarray(rank).astype(np.int64)


def key_parts(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    return keys >> 32, keys & 0xFFFFFFFF


@dataclass(frozen=True, eq=False)
class Questions:
    """What each node asks, and where each answer leads. With no branch for it, a row stays where it is."""

    attribute: np.ndarray  # NONE at a leaf
    threshold: np.ndarray  # NaN for a nominal attribute; infinite at a leaf, and to ask "is it known?"
    first_child: np.ndarray  # a leaf's is itself
    missing_child: np.ndarray  # where a missing number goes
    value_keys: np.ndarray  # sorted; the value_key of every nominal value that has a branch
    value_children: np.ndarray

    @classmethod
    def of_leaves(cls, count: int) -> "Questions":
        ids, none = np.arange(count), np.empty(0, np.int64)
        return cls(np.full(count, NONE, np.int32), np.full(count, np.inf), ids, ids.astype(np.int32), none, none)

    def step(self, at: np.ndarray, values: np.ndarray, has_gaps: bool = True) -> np.ndarray:
        """Move rows one level down, given each one's value for the attribute that its node asks about."""
        threshold = self.threshold.take(at)
        below = self.first_child.take(at)
        below += values > threshold
        if has_gaps:
            gaps = np.flatnonzero(np.isnan(values))
            below[gaps] = self.missing_child.take(at[gaps])
        if len(self.value_keys):
            asked = np.flatnonzero(np.isnan(threshold))
            nodes = at.take(asked)
            children = self._child_by_value(nodes, values.take(asked).astype(np.intp))
            below[asked] = np.where(children == NONE, nodes, children)
        return below

    def _child_by_value(self, nodes: np.ndarray, ranks: np.ndarray) -> np.ndarray:
        if isinstance(self._lookup, pd.Index):
            found = self._lookup.get_indexer(value_key(nodes, ranks))
            return np.where(found == NONE, NONE, self.value_children.take(found))
        table, starts, beyond = self._lookup
        return table.take(starts.take(nodes) + np.minimum(ranks, beyond.take(nodes)))

    @cached_property
    def _lookup(self) -> Any:
        """A table with a stretch for each node's ranks or, where an ID would make that huge, a slower hash table."""
        owner, rank = key_parts(self.value_keys)
        beyond = np.zeros(len(self.attribute), dtype=np.intp)
        np.maximum.at(beyond, owner, rank + 1)
        starts, size = starts_of(beyond + 1), int(beyond.sum()) + len(beyond)
        if size > 32 * (len(rank) + len(beyond)):
            return pd.Index(self.value_keys)
        table = np.full(size, NONE, dtype=np.int32)
        table[starts.take(owner) + rank] = self.value_children
        return table, starts, beyond


@dataclass(frozen=True, eq=False)
class Nodes:
    questions: Questions
    parent: np.ndarray  # NONE at a root; a forest has many
    branch: np.ndarray
    depth: np.ndarray
    stats: np.ndarray

    @classmethod
    def of_roots(cls, stats: np.ndarray) -> "Nodes":
        parent, branch, depth = (np.full(len(stats), value, np.int32) for value in (NONE, LEFT, 0))
        return cls(Questions.of_leaves(len(stats)), parent, branch, depth, stats)

    @classmethod
    def joined(cls, parts: list["Nodes"]) -> "Nodes":
        """Several sets of trees as one."""
        columns = []
        for nodes, shift in zip(parts, starts_of(np.array([len(part) for part in parts])).tolist(), strict=True):
            old, parent = nodes.questions, np.where(nodes.parent == NONE, NONE, nodes.parent + shift)
            links = old.first_child + shift, old.missing_child + shift
            values = old.value_keys + value_key(shift, 0), old.value_children + shift
            columns.append(
                (old.attribute, old.threshold, *links, *values, parent, nodes.branch, nodes.depth, nodes.stats)
            )
        *questions, parent, branch, depth, stats = map(np.concatenate, zip(*columns, strict=True))
        return cls(Questions(*questions), parent, branch, depth, stats)

    def __len__(self) -> int:
        return len(self.parent)

    @cached_property
    def is_leaf(self) -> np.ndarray:
        return self.questions.attribute == NONE

    @cached_property
    def n_children(self) -> np.ndarray:
        return np.bincount(self.parent[self.parent != NONE], minlength=len(self))

    def sum_over_children(self, amounts: np.ndarray) -> np.ndarray:
        is_child = self.parent != NONE
        return np.bincount(self.parent[is_child], amounts[is_child], len(self))

    def sum_below(self, amounts: np.ndarray) -> np.ndarray:
        """For each node, the sum of `amounts` over it and its descendants."""
        sums = amounts.copy()
        for level in self.levels[:0:-1]:
            np.add.at(sums, self.parent[level], sums[level])
        return sums

    @cached_property
    def levels(self) -> list[np.ndarray]:
        """The ids of the nodes at each depth."""
        return np.split(self.depth.argsort(kind="stable"), np.bincount(self.depth).cumsum()[:-1])

    @cached_property
    def leaves_below(self) -> np.ndarray:
        return self.sum_below(self.is_leaf.astype(int))

    def below(self, tops: np.ndarray | list[int]) -> np.ndarray:
        """A mask of every descendant of these nodes."""
        mask = np.zeros(len(self), dtype=bool)
        level = np.asarray(tops, dtype=int)
        while len(level):
            level = ranges(self.questions.first_child[level], self.n_children[level])
            level = level[~mask[level]]
            mask[level] = True
        return mask

    def keeping(self, keep: np.ndarray) -> "Nodes":
        """Only the masked nodes, which must include all of a node's children or none."""
        old, kept = self.questions, np.flatnonzero(keep)
        new_id = np.append(np.where(keep, np.cumsum(keep) - 1, NONE), NONE)
        ids = np.arange(len(kept))
        asks = keep[old.first_child[kept]] & ~self.is_leaf[kept]
        key_nodes, key_ranks = key_parts(old.value_keys)
        live = keep[key_nodes] & keep[old.value_children]
        questions = Questions(
            np.where(asks, old.attribute[kept], NONE),
            np.where(asks, old.threshold[kept], np.inf),
            np.where(asks, new_id[old.first_child[kept]], ids),
            np.where(asks, new_id[old.missing_child[kept]], ids),
            value_key(new_id[key_nodes[live]], key_ranks[live]),
            new_id[old.value_children[live]],
        )
        return Nodes(questions, new_id[self.parent[kept]], self.branch[kept], self.depth[kept], self.stats[kept])

    def read(self, schema: Schema, rows: pd.DataFrame) -> np.ndarray:
        """The columns that these nodes ask about, as a matrix for `route`. Other columns needn't exist."""
        columns = schema.read(rows, self.asked)
        return np.stack(columns) if columns else np.zeros((1, len(rows)))

    @cached_property
    def asked(self) -> np.ndarray:
        """The positions of the attributes that any node asks about."""
        return np.flatnonzero(np.bincount(self.questions.attribute[~self.is_leaf]))

    @cached_property
    def _matrix_row(self) -> np.ndarray:
        return np.searchsorted(self.asked, self.questions.attribute)

    def route(
        self, matrix: np.ndarray, roots: np.ndarray | None = None, wanted: np.ndarray | None = None
    ) -> np.ndarray:
        """The node where each row stops: a line of node ids for each root, with 0 where that is not `wanted`."""
        roots = np.zeros(1, dtype=int) if roots is None else roots
        n_rows, has_gaps = matrix.shape[1], bool(np.isnan(matrix.min(initial=0)))
        starts, cells = self._matrix_row * n_rows, matrix.ravel()
        stops = np.zeros(len(roots) * n_rows, dtype=np.intp)
        all_places = np.arange(len(stops)) if wanted is None else np.flatnonzero(wanted)
        for start in range(0, len(all_places), _ROWS_AT_ONCE):
            places = all_places[start : start + _ROWS_AT_ONCE]
            tree = places // n_rows
            at, rows = roots.take(tree), places - tree * n_rows
            while len(at):
                for _ in range(_STEPS_BETWEEN_SWEEPS):
                    above, at = at, self.questions.step(at, cells.take(starts.take(at) + rows), has_gaps)
                stops[places] = at
                moving = np.flatnonzero(at != above)
                places, rows, at = places.take(moving), rows.take(moving), at.take(moving)
        return stops.reshape(len(roots), n_rows)


def starts_of(sizes: np.ndarray) -> np.ndarray:
    """Where each of several groups starts when they are laid end to end."""
    return sizes.cumsum() - sizes


def ranges(starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """arange(start, start + size) for each pair, joined."""
    return np.arange(sizes.sum()) + (starts - starts_of(sizes)).repeat(sizes)
