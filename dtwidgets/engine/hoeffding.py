"""A tree that learns from a stream of rows and keeps only counts (Domingos and Hulten, 2000)."""

import heapq
from collections.abc import Hashable, Iterable, Mapping
from copy import copy
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.checks import Check, Checks, Rule
from dtwidgets.engine.impurity import criterion_named
from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.names import as_names
from dtwidgets.engine.node import Node
from dtwidgets.engine.nodes import NONE, Nodes
from dtwidgets.engine.schema import Attribute, Rows, Schema, as_frame
from dtwidgets.engine.stream_columns import Batch, Columns
from dtwidgets.engine.stream_nodes import StreamNode, StreamNodes
from dtwidgets.engine.table import rows_with_target
from dtwidgets.engine.tally import Tally

RECENT_CHECKS = 500  # kept in full, besides every check that split
CURVE_POINTS = 100  # at each node

# Checks at one leaf are worked out together, though those after a split are wasted.
_FEWEST_AHEAD, _MOST_AHEAD, _COUNTS_AHEAD = 18, 128, 1 << 18


class HoeffdingTree(TreeModel):
    """Every `grace` rows, a leaf splits if its best attribute leads by more than the Hoeffding bound ε.

    `delta` is the accepted chance of a wrong split. Once ε is below `tau`, a tie no longer makes a leaf wait.

    >>> import dtwidgets as dt
    >>> stream = dt.HoeffdingTree("risk", delta=0.2, grace=2, tau=0)
    >>> stream.learn_many(dt.load("driver_risk"))
    >>> stream.history["split"].tolist(), stream.node().attribute
    ([False, False, False, True], 'area')
    """

    # With the state in slots, the instance's dict holds only cached views of it, which learning throws away.
    __slots__ = ("rule", "scoring", "n_rows", "_columns", "_nodes", "_recent")

    def __init__(
        self,
        target: Hashable,
        criterion: str = "entropy",
        *,
        delta: float = 1e-7,
        grace: int = 200,
        tau: float = 0.05,
        nominal: Iterable[Hashable] = (),
    ) -> None:
        if not isinstance(target, Hashable):
            raise TypeError('A Hoeffding tree starts with no rows: dt.HoeffdingTree("target"), then learn_many(table).')
        self.scoring = criterion_named(criterion)
        self.rule = Rule(self.scoring, delta, grace, tau)
        self.n_rows = 0
        self._columns = Columns(Attribute(target, "nominal"), as_names(nominal))
        self._nodes = StreamNodes([StreamNode()])
        self._recent: list[tuple[int, Check]] = []  # a heap, by row

    # Learning

    def learn_one(self, row: Mapping[Any, Any] | pd.Series) -> None:
        """Count one row, given with its target. A column that the row leaves out is a gap."""
        columns = self._columns
        if type(row) is not dict or len(row) <= len(columns.attributes):
            row = dict.fromkeys(attribute.name for attribute in columns.attributes) | _as_dict(row)
        found = columns.read_familiar(row)
        if found is None:
            self.learn_many(pd.DataFrame([row]))
            return
        vars(self).clear()
        (cells, y), nodes = found, self._nodes
        node = nodes[0]
        while node.branches:
            key = node.key_of(cells)
            if key not in node.branches:
                nodes.add_branch(node, key, columns)
            node = nodes[node.branches[key]]
        tally = node.tally or Tally.empty(columns.shape)
        node.tally = tally = tally if tally.shape == columns.shape else tally.widened(columns.shape)
        tally.add_one(cells, y)
        node.n += 1
        self.n_rows += 1
        if node.n % self.rule.grace == 0:
            self._check(node, tally, np.array([self.n_rows]))

    def learn_many(self, rows: Rows) -> None:
        """Count a table's rows, with the same result as `learn_one` on each. After an error, none is counted."""
        self._learn(rows, testing=False)

    def test_then_train(self, rows: Rows) -> pd.Series:
        """Like `learn_many`, but gives what the tree predicted for each row just before it learned that row."""
        index, answers = self._learn(rows, testing=True)
        classes = pd.Series([*self._columns.target.values, None], dtype=object)
        return pd.Series(classes.to_numpy()[answers], index=index, name=self._columns.target.name, dtype=object)

    def expect(self, rows: Rows) -> None:
        """Check a table and note its columns, values and classes, but count nothing."""
        self._columns = self._read(rows)[1]
        vars(self).clear()

    def _read(self, rows: Rows) -> tuple[pd.Index, Columns, Batch | None]:
        frame = as_frame(rows)
        frame = rows_with_target(frame, self._columns.target.name) if len(frame) else frame
        return (frame.index, *self._columns.read(frame)) if len(frame) else (frame.index, self._columns, None)

    def _learn(self, rows: Rows, testing: bool) -> tuple[pd.Index, np.ndarray]:
        index, columns, batch = self._read(rows)
        answers = np.full(len(index) * testing, NONE)
        if batch is not None:
            # The work is done on a draft, so that even an interrupt leaves this tree as it was.
            draft = copy(self)
            draft._columns, draft._nodes, draft._recent = columns, StreamNodes(self._nodes), self._recent.copy()
            draft._pour(batch, answers if testing else None)
            vars(self).clear()
            self._columns, self._nodes, self._recent = columns, draft._nodes, draft._recent
            self.n_rows += len(index)
        return index, answers

    def _pour(self, batch: Batch, answers: np.ndarray | None) -> None:
        """Leaves never affect each other, so each can take all of its rows before the next takes any."""
        waiting = [(0, np.arange(len(batch.y)))]
        while waiting:
            index, rows = waiting.pop()
            node = self._nodes[index] = copy(self._nodes[index])
            while len(rows) and not node.branches:
                rows = rows[self._count(node, batch, rows, answers) :]
            if not len(rows):
                continue
            keys = node.keys_of(batch, rows)
            new = [key for key in np.bincount(keys).nonzero()[0].tolist() if key not in node.branches]
            if new and answers is not None:
                # This node answers a row that has no branch, and first needs the counts of all the rows before it.
                first = np.isin(keys, new).argmax()
                if first == 0:
                    answers[rows[0]] = self._commonest(self._nodes.counts_below(node, self._columns.shape[0]))
                    self._nodes.add_branch(node, int(keys[0]), self._columns)
                waiting += [(index, rows[first:]), (index, rows[:first])]
                continue
            for key in new:
                self._nodes.add_branch(node, key, self._columns)
            waiting += _by_child(node, keys, rows)

    def _count(self, leaf: StreamNode, batch: Batch, rows: np.ndarray, answers: np.ndarray | None) -> int:
        """Give a leaf the first of these rows, stopping at a split, and say how many it took."""
        grace, shape, before = self.rule.grace, self._columns.shape, leaf.counts
        room = max(1, _COUNTS_AHEAD // self._columns.counts_per_leaf)
        n, ahead = leaf.n, min(max(_FEWEST_AHEAD, leaf.n // grace), _MOST_AHEAD, room)
        rows = rows[: min(ahead * grace - n % grace, 1 << 15)]
        moment = np.arange(n % grace, n % grace + len(rows)) // grace
        tally = (leaf.tally or Tally.empty(shape)).after(batch, rows, moment, shape)
        leaf.tally, leaf.n = tally.at([-1]), n + len(rows)
        self._check(leaf, tally, self.n_rows + 1 + rows[grace - n % grace - 1 :: grace])
        rows = rows[: leaf.n - n]
        if answers is not None:
            running = np.zeros((len(rows), shape[0]), np.int64)
            running[np.arange(1, len(rows)), batch.y[rows[:-1]]] = 1
            running[0, : len(before)] = before if n else 0
            running = running.cumsum(axis=0)
            running[0, : len(before)] = before
            is_asked = running.any(axis=1) & (answers[rows] == NONE)
            answers[rows[is_asked]] = self._commonest(running[is_asked])
        return len(rows)

    def _check(self, leaf: StreamNode, tally: Tally, row_numbers: np.ndarray) -> None:
        """Check a leaf at the tally's first moments, which came at these rows, up to the first that splits it."""
        impure = np.flatnonzero(~self.scoring.is_pure(tally.classes[: len(row_numbers)]))
        if not len(impure):
            return
        checks = Checks(tally.at(impure), self.rule, self._columns)
        count = checks.splits.argmax() + 1 if checks.splits.any() else len(impure)
        points = zip(checks.n[:count].tolist(), checks.gap.tolist(), checks.epsilon.tolist(), strict=False)
        leaf.curve = (*leaf.curve, *points)[-CURVE_POINTS:]
        for moment, row in enumerate(row_numbers[impure[:count]].tolist()):
            is_full = len(self._recent) == RECENT_CHECKS
            if moment == count - 1 or not is_full or row > self._recent[0][0]:
                leaf.check = check = checks.one(moment, row, leaf.path)
                (heapq.heappushpop if is_full else heapq.heappush)(self._recent, (row, check))
        if check.split:
            leaf.n = check.n
            self._nodes.split(leaf, check.candidate(check.leaders[0]), self._columns)

    def _commonest(self, counts: np.ndarray) -> np.ndarray:
        order = self._columns.class_order
        return np.take(order, counts[..., order].argmax(axis=-1))

    # Looking inside

    @cached_property
    def checks(self) -> list[Check]:
        """The latest checks and every split, in the order of the stream."""
        splits = {node.check.row: node.check for node in self._nodes if node.check and node.branches}
        return [check for _, check in sorted((dict(self._recent) | splits).items())]

    @property
    def history(self) -> pd.DataFrame:
        """A row for each of `checks`, indexed by the row of the stream. `best` or `second` is missing for no split."""
        names = ["n", "best", "second", "gap", "epsilon", "split", "at"]
        index = pd.Index([check.row for check in self.checks], dtype=int, name="row")
        history = pd.DataFrame(
            [[getattr(check, name) for name in names] for check in self.checks], index, names, object
        )
        return history.astype({"n": int, "gap": float, "epsilon": float, "split": bool})

    def state_of(self, node: Node) -> StreamNode:
        """What one of the tree's present nodes has counted and checked."""
        return self._layout[2][node.id]

    @cached_property
    def _layout(self) -> tuple[Schema, Nodes, list[StreamNode]]:
        return self._nodes.laid_out(self._columns)

    @cached_property
    def snapshot(self) -> TreeModel:
        """The tree as it is now, which later rows leave unchanged. A split's counts are the sum of its leaves'."""
        return TreeModel(self.schema, self.scoring, self.nodes)

    @cached_property
    def schema(self) -> Schema:  # type: ignore[override]
        return self._layout[0]

    @cached_property
    def nodes(self) -> Nodes:  # type: ignore[override]
        return self._layout[1]

    def node_by_id(self, id: int) -> Node:
        return self.snapshot.node_by_id(id)

    def predict(self, rows: Rows) -> pd.Series:
        """The answer for each row; None before anything has been learned."""
        if self.n_rows:
            return super().predict(rows)
        index = as_frame(rows).index
        return pd.Series([None] * len(index), index=index, name=self.target, dtype=object)

    def predict_proba(self, rows: Rows) -> pd.DataFrame:
        return super().predict_proba(rows) if self.n_rows else pd.DataFrame(index=as_frame(rows).index)


def _as_dict(row: Any) -> dict[Any, Any]:
    if not isinstance(row, Mapping | pd.Series):
        raise TypeError(f"learn_one takes one row as a dict, not {type(row).__name__}. A table goes to learn_many.")
    return dict(row.items())


def _by_child(node: StreamNode, keys: np.ndarray, rows: np.ndarray) -> list[tuple[int, np.ndarray]]:
    """Each child of a split that gets any of these rows, with those rows in their order."""
    children = list(dict.fromkeys(node.branches.values()))
    places = np.zeros(max(node.branches) + 1, np.uint8 if len(children) < 256 else np.uint16)
    place_of = {child: place for place, child in enumerate(children)}
    places[list(node.branches)] = [place_of[child] for child in node.branches.values()]
    place = places.take(keys)
    groups = np.split(rows.take(place.argsort(kind="stable")), np.bincount(place).cumsum()[:-1])
    return [(child, group) for child, group in zip(children, groups, strict=False) if len(group)]
