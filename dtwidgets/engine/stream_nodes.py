"""The nodes of a tree that grows from a stream, and their form as an ordinary tree."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.checks import Candidate, Check
from dtwidgets.engine.model import TreeModel
from dtwidgets.engine.node import SIDES
from dtwidgets.engine.nodes import LEFT, NONE, RIGHT, Nodes, Questions, value_key
from dtwidgets.engine.schema import MISSING, Schema
from dtwidgets.engine.stream_columns import Batch, Cells, Columns
from dtwidgets.engine.tally import Tally

GAP = 2  # a numeric split's branches have the keys 0 for left, 1 for right, and this
NO_ANSWER = "no answer"


@dataclass(slots=True)
class StreamNode:
    path: tuple[Any, ...] = ()
    inherited: np.ndarray = field(default_factory=lambda: np.zeros(0, np.int64))  # its branch's counts at the split
    n: int = 0  # the rows that it has counted itself
    tally: Tally | None = None  # None before its first row, and once it has split
    curve: tuple[tuple[int, float, float], ...] = ()  # n, gap and ε at its latest checks
    check: Check | None = None  # its last
    position: int = NONE
    slot: int = NONE
    threshold: float | None = None
    branches: dict[int, int] = field(default_factory=dict)  # each child's index, by the key of its branch

    @property
    def counts(self) -> np.ndarray:
        """What a leaf predicts from."""
        return self.inherited if self.tally is None else self.tally.classes[0]

    def key_of(self, cells: Cells) -> int:
        if self.threshold is None:
            return cells[0][self.slot]
        number = cells[1][self.slot]
        return int(number > self.threshold) if number == number else GAP

    def keys_of(self, batch: Batch, rows: np.ndarray) -> np.ndarray:
        if self.threshold is None:
            return batch.ranks[self.slot].take(rows)
        numbers = batch.numbers[self.slot].take(rows)
        keys = (numbers > self.threshold).view(np.int8)
        keys[numbers != numbers] = GAP
        return keys


class StreamNodes(list[StreamNode]):
    """The root is first."""

    def split(self, node: StreamNode, chosen: Candidate, columns: Columns) -> None:
        is_nominal = chosen.attribute.is_nominal
        node.position, node.tally = chosen.position, None
        node.slot = (columns.nominal if is_nominal else columns.numeric).index(chosen.position)
        node.threshold = None if is_nominal else chosen.threshold
        node.branches = {key: self._add_child(node, key, counts, columns) for key, counts in chosen.branches.items()}
        if chosen.missing_side != NONE:
            node.branches[GAP] = node.branches[chosen.missing_side]

    def add_branch(self, node: StreamNode, key: int, columns: Columns) -> None:
        """A new value gets a leaf of its own. The first missing number settles on the side that was larger."""
        if node.threshold is None:
            child = self._add_child(node, key, np.zeros(0, np.int64), columns)
        else:
            child = max(node.branches.values(), key=lambda index: self[index].inherited.sum())
        node.branches = node.branches | {key: child}

    def _add_child(self, node: StreamNode, key: int, counts: np.ndarray, columns: Columns) -> int:
        branch = columns.attributes[node.position].value_of(key) if node.threshold is None else SIDES[key]
        self.append(StreamNode((*node.path, branch), counts))
        return len(self) - 1

    def counts_below(self, top: StreamNode, n_classes: int) -> np.ndarray:
        total, waiting = np.zeros(n_classes, np.int64), [top]
        for node in waiting:  # which grows on the way
            waiting += [self[index] for index in set(node.branches.values())]
            if not node.branches:
                total[: len(node.counts)] += node.counts
        return total

    def laid_out(self, columns: Columns) -> tuple[Schema, Nodes, list[StreamNode]]:
        """The tree as flat arrays, with values and classes sorted, and the StreamNode behind each of its nodes."""
        orders = {position: columns.ranks_in_order(position)[:-1] for position in columns.nominal}
        new_ranks = {position: {old: new for new, old in enumerate(order, 1)} for position, order in orders.items()}
        nodes, links, by_value = [self[0]], [(NONE, LEFT)], []
        first_child, missing_child = [], []
        for id, node in enumerate(nodes):  # which grows on the way
            first = len(nodes) if node.branches else id
            first_child.append(first)
            missing_child.append(id)
            if node.threshold is not None:
                children = {LEFT: node.branches[0], RIGHT: node.branches[1]}
                if GAP in node.branches:
                    missing_child[id] = first + (node.branches[GAP] == node.branches[1])
            else:
                ranked = {new_ranks[node.position].get(key, MISSING): child for key, child in node.branches.items()}
                children = {rank: ranked[rank] for rank in sorted(ranked, key=lambda rank: (rank == MISSING, rank))}
                by_value += [(id, rank, first + place) for place, rank in enumerate(children)]
            nodes += [self[child] for child in children.values()]
            links += [(id, branch) for branch in children]
        askers, ranks, answerers = np.array(sorted(by_value), dtype=np.int64).reshape(-1, 3).T
        questions = Questions(
            np.array([node.position for node in nodes]),
            np.array([node.threshold if node.branches else np.inf for node in nodes], dtype=float),
            np.array(first_child),
            np.array(missing_child),
            value_key(askers, ranks),
            answerers,
        )
        stats = np.zeros((len(nodes), len(columns.target.values)), np.int64)
        for id, node in enumerate(nodes):
            if not node.branches:
                stats[id, : len(node.counts)] = node.counts
        classes = [columns.target.values[index] for index in columns.class_order] if stats.any() else [NO_ANSWER]
        stats = stats[:, columns.class_order] if stats.any() else np.zeros((1, 1), np.int64)
        parents, branches = np.array(links).T
        flat = Nodes(questions, parents, branches, np.array([len(node.path) for node in nodes]), stats)
        attributes = tuple(
            replace(attribute, values=tuple(map(attribute.value_of, orders.get(position, ()))))
            for position, attribute in enumerate(columns.attributes)
        )
        schema = Schema(attributes, columns.target.name, pd.Index(classes, tupleize_cols=False))
        return schema, replace(flat, stats=flat.sum_below(stats)), nodes


def stump(check: Check, position: int) -> TreeModel:
    """The checked leaf as a tree of its own, split on one attribute if that parts its rows."""
    nodes, candidate = StreamNodes([StreamNode(inherited=check.counts)]), check.candidate(position)
    if len(candidate.branches) > 1:
        nodes.split(nodes[0], candidate, check.columns)
    schema, flat, _ = nodes.laid_out(check.columns)
    return TreeModel(schema, check.rule.scoring, flat)
