"""Grow many trees at once, each on a bootstrap sample and with attributes drawn at every split."""

from dataclasses import dataclass

import numpy as np

from dtwidgets.engine.frontier import Frontier, summarise
from dtwidgets.engine.growth import Limits, grow
from dtwidgets.engine.nodes import NONE, Nodes, key_parts, starts_of, value_key
from dtwidgets.engine.search import Search, Splits

_SAMPLE, _ATTRIBUTES, _SHUFFLE = range(3)
_INDEX_BITS = 0xFFFF


def _scrambled(*numbers: int | np.ndarray) -> np.ndarray:
    """A random-looking number for each combination, by SplitMix64.

    With no generator to advance, a tree doesn't depend on those grown beside it, and any draw can be looked up later.
    """
    state = np.zeros(1, dtype=np.uint64)
    for number in numbers:
        state = state + (np.asarray(number).astype(np.uint64) + np.ones(1, np.uint64)) * 0x9E3779B97F4A7C15
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            state ^= state >> shift
            state *= factor
        state ^= state >> 31
    return state


@dataclass(frozen=True)
class Bagging:
    search: Search
    limits: Limits
    n_drawn: int  # attributes at each split
    seed: int

    def counts(self, trees: np.ndarray) -> np.ndarray:
        """How often each of these trees drew each row."""
        n = len(self.search.table)
        drawn = (_scrambled(self.seed, _SAMPLE, trees[:, None], np.arange(n)) >> 32) * n >> 32
        slots = drawn.astype(np.intp) + np.arange(len(trees))[:, None] * n
        return np.bincount(slots.ravel(), minlength=slots.size).reshape(-1, n).astype(np.uint8)

    def attribute_order(self, tree: np.ndarray, depth: np.ndarray, first_row: np.ndarray) -> np.ndarray:
        """The order in which nodes draw attributes, a column each. A depth and a first row name one node of a tree."""
        everyone = np.arange(len(self.search.table.ranks))
        if self.n_drawn == len(everyone):
            return everyone[:, None]
        # Each attribute gets a random number for each node, with its own index in the lowest bits.
        keys = _scrambled(self.seed, _ATTRIBUTES, tree, depth, first_row)[:, None] * (_scrambled(everyone) | 1)
        keys = keys.view(np.int64) & ~_INDEX_BITS | everyone
        keys.sort(axis=1)
        return (keys & _INDEX_BITS).T

    def shuffle(self, n: int, attribute: int) -> np.ndarray:
        return _scrambled(self.seed, _SHUFFLE, attribute, np.arange(n)).argsort()

    def grow(self, trees: np.ndarray) -> Nodes:
        """These trees, with their roots first."""
        table, criterion = self.search.table, self.search.criterion
        counts = self.counts(trees)
        owner, rows = counts.nonzero()
        weights = counts[owner, rows]
        roots = Nodes.of_roots(summarise(table, rows, weights, owner, len(trees)))

        def is_open(stats: np.ndarray, depth: np.ndarray) -> np.ndarray:
            return self.limits.allow(criterion, stats, depth) & (self.n_drawn > 0)

        frontier = Frontier(np.arange(len(trees)), roots.stats, roots.depth, np.bincount(owner), rows, weights, trees)
        return grow(table, roots, frontier.only(is_open(roots.stats, roots.depth)), self._choose, is_open)

    def _choose(self, frontier: Frontier) -> Splits:
        assert frontier.tree is not None
        order = self.attribute_order(frontier.tree, frontier.depth, frontier.rows[starts_of(frontier.sizes)])
        splits = self.search.scores(frontier, order[: self.n_drawn]).splits()
        left_values = [splits.left_values]
        start = self.n_drawn
        while start < len(order) and (is_stuck := splits.attribute == NONE).any():
            # Several draws are scored in one pass, and those after the first that works are thrown away.
            scores = self.search.scores(frontier.only(is_stuck), order[start : 4 * start, is_stuck])
            draw = np.arange(len(scores.score))[:, None] // self.n_drawn
            scores.score[draw > np.isfinite(scores.score).argmax(axis=0) // self.n_drawn] = -np.inf
            again, start = scores.splits(), 4 * start
            for name in ("attribute", "threshold", "missing_side"):
                getattr(splits, name)[is_stuck] = getattr(again, name)
            place, rank = key_parts(again.left_values)
            left_values.append(value_key(is_stuck.nonzero()[0][place], rank))
        return Splits(splits.attribute, splits.threshold, splits.missing_side, np.concatenate(left_values))
