"""A random forest."""

import copy
import math
import time
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.bagging import Bagging
from dtwidgets.engine.growth import Limits
from dtwidgets.engine.impurity import CRITERIA, MEAN
from dtwidgets.engine.model import At, Predictor
from dtwidgets.engine.names import unknown
from dtwidgets.engine.nodes import NONE, Nodes
from dtwidgets.engine.schema import Rows, as_frame
from dtwidgets.engine.search import Search
from dtwidgets.engine.table import Table, encode
from dtwidgets.engine.tree import Tree

MAX_TREES = 10_000
MAX_SIZE = 2_000_000_000  # trees × rows × (classes + 14): a quarter of the bytes, at worst
_ROWS_GROWN_AT_ONCE = 1 << 19
_VOTES_AT_ONCE = 1 << 21
_QUIET_SECONDS = 3


class Forest(Predictor):
    """Trees on bootstrap samples, whose answers are averaged.

    `max_features` attributes are drawn at each split: "sqrt", "log2", a count, a share, or None for all (bagging).
    """

    data: Table

    def __init__(
        self,
        table: Rows,
        target: Hashable,
        n_trees: int = 100,
        max_features: str | int | float | None = "sqrt",
        seed: int = 0,
        *,
        criterion: str | None = None,
        nominal: Iterable[Hashable] = (),
        max_depth: int | None = None,
        min_rows_to_split: int = 2,
    ) -> None:
        if not isinstance(n_trees, Integral) or not 1 <= n_trees <= MAX_TREES:
            raise ValueError(f"n_trees must be a whole number from 1 to {MAX_TREES:,}, not {n_trees!r}.")
        if not isinstance(seed, Integral):
            raise ValueError(f"seed must be a whole number, not {seed!r}.")
        self.data, scoring = encode(table, target, criterion, nominal)
        self.schema = self.data.schema
        self.scoring = scoring if criterion else CRITERIA["variance" if scoring.is_regression else "gini"]
        most = MAX_SIZE // (len(self.data) * (len(self.classes) + 14))
        if n_trees > most:
            raise ValueError(f"On a table this large the limit is {most:,} trees. Use fewer trees or fewer rows.")
        search, limits = Search(self.data, self.scoring, binary=True), Limits(max_depth, min_rows_to_split)
        self._grow(Bagging(search, limits, self._count(max_features), int(seed) % 2**63), int(n_trees))

    def _count(self, max_features: Any) -> int:
        n = len(self.schema.attributes)
        named = {None: n, "sqrt": math.isqrt(n), "log2": n.bit_length() - 1}
        if isinstance(max_features, float) and 0 < max_features <= 1:
            return min(n, max(1, int(max_features * n)))
        if isinstance(max_features, Integral) and 1 <= int(max_features) <= n:
            return int(max_features)
        if max_features is None or (isinstance(max_features, str) and max_features in named):
            return min(n, max(1, named[max_features]))
        raise ValueError(
            f'max_features is "sqrt", "log2", None, a share up to 1.0 or a count from 1 to {n}, not {max_features!r}.'
        )

    def _grow(self, bagging: Bagging, n_trees: int) -> None:
        # Drawing from very many attributes takes memory too.
        at_once = max(1, _ROWS_GROWN_AT_ONCE // (len(self.data) * (1 + len(self.schema.attributes) // 256)))
        firsts = _with_progress(range(0, n_trees, at_once), n_trees, "Growing tree")
        batches = [bagging.grow(np.arange(first, min(first + at_once, n_trees))) for first in firsts]
        self.bagging, self.nodes = bagging, Nodes.joined(batches)
        self.roots = np.flatnonzero(self.nodes.parent == NONE)

    def _alike(self) -> "Forest":
        other = copy.copy(self)
        for name in ("trees", "times_drawn", "_out_of_bag"):
            vars(other).pop(name, None)
        return other

    def first(self, n_trees: int) -> "Forest":
        """The forest of only the first so many trees, which is the one that `n_trees` would have grown."""
        if not 1 <= n_trees <= self.n_trees:
            raise ValueError(f"This forest has from 1 to {self.n_trees} trees to give, not {n_trees}.")
        other = self._alike()
        other.roots, other.times_drawn = self.roots[:n_trees], self.times_drawn[:n_trees]
        return other

    def with_max_features(self, max_features: str | int | float | None) -> "Forest":
        """A forest on the same bootstrap samples that draws another number of attributes."""
        other = self._alike()
        other._grow(replace(self.bagging, n_drawn=self._count(max_features)), self.n_trees)
        return other

    def __repr__(self) -> str:
        drawn = f"{self.max_features} of {len(self.schema.attributes)} attributes at each split"
        return f"<Forest for {self.target!r} by {self.criterion}: {self.n_trees} trees, {drawn}>"

    # Its trees

    @property
    def n_trees(self) -> int:
        return len(self.roots)

    @property
    def max_features(self) -> int:
        return self.bagging.n_drawn

    @cached_property
    def trees(self) -> Sequence[Tree]:
        """Each is a Tree on its own bootstrap sample, repeats included."""
        return _Trees(self)

    @cached_property
    def times_drawn(self) -> np.ndarray:
        """`bootstrap_counts` for all trees, as trees × rows."""
        return np.concatenate([self.bagging.counts(np.array([tree])) for tree in range(self.n_trees)])

    def bootstrap_counts(self, tree: int) -> pd.Series:
        """How often a tree's sample drew each row. Rows with 0 are out of its bag."""
        counts = self.bagging.counts(np.array([range(self.n_trees)[tree]]))[0]
        return pd.Series(counts.astype(int), index=self.data.frame.index, name="times drawn")

    def drawn_attributes(self, tree: int, at: At = ()) -> list[Hashable]:
        """The attributes that a split was chosen from, with any that were drawn first and couldn't part the rows."""
        model, number = self.trees[tree], range(self.n_trees)[tree]
        node = model.node(at)
        if node.is_leaf:
            return []
        first_row = self.bootstrap_counts(number).to_numpy().cumsum().searchsorted(model.positions(node)[:1], "right")
        order = self.bagging.attribute_order(np.array([number]), np.array([node.depth]), first_row)[:, 0].tolist()
        n_drawn = (order.index(node.position) // self.max_features + 1) * self.max_features
        return [self.schema.attributes[position].name for position in sorted(order[:n_drawn])]

    # Its answers

    def _ballots(self, matrix: np.ndarray, out_of_bag: bool = False) -> Iterator[tuple[slice, np.ndarray]]:
        """For a few rows at a time, trees × rows × (class shares, or the one mean)."""
        at_once = max(1, _VOTES_AT_ONCE // (self.n_trees * max(len(self.classes), 2)))
        for start in range(0, max(matrix.shape[1], 1), at_once):
            rows = slice(start, start + at_once)
            wanted = self.times_drawn[:, rows] == 0 if out_of_bag else None
            stats = self.nodes.stats.take(self.nodes.route(matrix[:, rows], self.roots, wanted), axis=0)
            yield rows, stats[..., MEAN, None] if self.is_regression else stats / self.scoring.rows(stats)[..., None]

    def _verdict(self, mean_ballot: np.ndarray) -> np.ndarray:
        # Rounded, so that a tie goes to the first class whatever order the shares were added in.
        return mean_ballot[..., 0] if self.is_regression else mean_ballot.round(12).argmax(axis=-1)

    def shares_for(self, matrix: np.ndarray) -> np.ndarray:
        return np.concatenate([ballots.mean(axis=0) for _, ballots in self._ballots(matrix)])

    def answers_for(self, matrix: np.ndarray) -> np.ndarray:
        return self._verdict(self.shares_for(matrix))

    def votes(self, rows: Rows) -> pd.DataFrame:
        """Every tree's answer for each row, with a column for each tree."""
        rows = as_frame(rows)
        ballots = self._ballots(self.nodes.read(self.schema, rows))
        answers = np.concatenate([self._verdict(ballot).T for _, ballot in ballots])
        values = answers if self.is_regression else self.schema.classes.to_numpy()[answers]
        return pd.DataFrame(values, index=rows.index).rename_axis(columns="tree")

    # Scores from the rows that each tree never saw

    def _out_of_bag_losses(self, matrix: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The total loss of the first 1, 2, … trees, and how many rows at least one of them left out."""
        losses, n_judged = np.zeros(self.n_trees), np.zeros(self.n_trees)
        for rows, ballots in self._ballots(matrix, out_of_bag=True):
            is_out = self.times_drawn[:, rows] == 0
            n_voters = is_out.cumsum(axis=0)
            answers = self._verdict((ballots * is_out[..., None]).cumsum(axis=0) / np.maximum(n_voters, 1)[..., None])
            losses += (self.losses(answers, self.data.y[rows]) * (n_voters > 0)).sum(axis=1)
            n_judged += (n_voters > 0).sum(axis=1)
        return losses, np.where(n_judged > 0, n_judged, np.nan)

    @cached_property
    def _out_of_bag(self) -> tuple[np.ndarray, np.ndarray]:
        return self._out_of_bag_losses(self.nodes.read(self.schema, self.data.frame))

    @property
    def oob_errors(self) -> pd.Series:
        """The out-of-bag error (share of wrong rows, or RMSE) of the first 1, 2, … trees."""
        trees = pd.RangeIndex(1, self.n_trees + 1, name="trees")
        return pd.Series(self.as_error(*self._out_of_bag), index=trees, name="out-of-bag error")

    @property
    def oob_score(self) -> float:
        """Accuracy, or R² in regression, when each row is judged only by the trees that left it out."""
        error = float(self.oob_errors.iloc[-1])
        if not self.is_regression:
            return 1 - error
        judged = self.data.y[(self.times_drawn == 0).any(axis=0)]
        return 1 - error**2 / float(judged.var()) if len(set(judged.tolist())) > 1 else np.nan

    def importance(self, by: str = "impurity") -> pd.Series:
        """Each attribute's share of the impurity removed or, by "permutation", the rise in out-of-bag error when
        its column is shuffled. Highest first."""
        ways = {"impurity": self._impurity_importance, "permutation": self._permutation_importance}
        if by not in ways:
            raise unknown("kind of importance", by, ways)
        names = pd.Index([attribute.name for attribute in self.schema.attributes], tupleize_cols=False)
        importance = pd.Series(ways[by](), index=names.set_names("attribute"), name=f"importance by {by}")
        return importance.sort_values(ascending=False, kind="stable")

    def _impurity_importance(self) -> np.ndarray:
        nodes = self.nodes
        cost = self.scoring.rows(nodes.stats) * self.scoring.impurity(nodes.stats)
        removed = np.maximum(cost - nodes.sum_over_children(cost), 0)
        splits = self._nodes_of(self.roots) & ~nodes.is_leaf
        totals = np.bincount(nodes.questions.attribute[splits], removed[splits], len(self.schema.attributes))
        return totals / (totals.sum() or 1)

    def _permutation_importance(self) -> np.ndarray:
        matrix, rises = self.nodes.read(self.schema, self.data.frame), np.zeros(len(self.schema.attributes))
        for line in _with_progress(range(len(self.nodes.asked)), len(self.nodes.asked), "Shuffling column"):
            attribute, column = self.nodes.asked[line], matrix[line].copy()
            matrix[line] = column[self.bagging.shuffle(len(column), attribute)]
            rises[attribute] = self.as_error(*self._out_of_bag_losses(matrix))[-1] - self.oob_errors.iloc[-1]
            matrix[line] = column
        return rises

    def _nodes_of(self, roots: np.ndarray) -> np.ndarray:
        mask = self.nodes.below(roots)
        mask[roots] = True
        return mask


def _with_progress(steps: range, total: int, doing: str) -> Iterator[int]:
    started, is_slow = time.monotonic(), False
    for step in steps:
        if is_slow := time.monotonic() - started > _QUIET_SECONDS:
            print(f"\r{doing} {step + 1} of {total}…", end="", flush=True)
        yield step
    if is_slow:
        print(f"\r{doing} {total} of {total}: done in {time.monotonic() - started:.0f} seconds.")


class _Trees(Sequence[Tree]):
    """Made when asked for, since each has its own copy of the rows."""

    def __init__(self, forest: Forest) -> None:
        self._forest = forest
        self._latest: dict[int, Tree] = {}

    def __len__(self) -> int:
        return self._forest.n_trees

    def __getitem__(self, index: Any) -> Any:
        forest, number = self._forest, range(len(self))[index]
        if isinstance(number, range):
            return [self[one] for one in number]
        if number not in self._latest:
            sample = forest.data.take(np.arange(len(forest.data)).repeat(forest.bootstrap_counts(number)))
            nodes = forest.nodes.keeping(forest._nodes_of(forest.roots[[number]]))
            self._latest = {number: Tree.of(Search(sample, forest.scoring, binary=True), nodes)}
        return self._latest[number]

    def __repr__(self) -> str:
        return f"<{len(self)} trees>"
