"""The test that decides whether a leaf has seen enough of a stream to split."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Any

import numpy as np

from dtwidgets.engine.impurity import TIE, Criterion
from dtwidgets.engine.nodes import NONE
from dtwidgets.engine.schema import Attribute
from dtwidgets.engine.stream_columns import Columns
from dtwidgets.engine.tally import HIGH, KNOWN, LOW, Tally

# The thresholds tried, as shares of the way from a leaf's lowest value to its highest.
_STEPS = np.arange(1, 11)[:, None, None] / 11


@dataclass(frozen=True)
class Rule:
    scoring: Criterion
    delta: float
    grace: int
    tau: float

    def __post_init__(self) -> None:
        if self.scoring.name not in ("entropy", "gini"):
            raise ValueError(f'A Hoeffding tree takes criterion="entropy" or "gini", not {self.scoring.name!r}.')
        if not isinstance(self.delta, Real) or not 0 < self.delta < 1:
            raise ValueError(f"delta is the chance of a wrong split, so above 0 and below 1, not {self.delta!r}.")
        if not isinstance(self.grace, Integral) or not 1 <= self.grace <= 10**9:
            raise ValueError(f"grace is the rows between checks, a whole number from 1 to 10⁹, not {self.grace!r}.")
        if not isinstance(self.tau, Real) or not 0 <= self.tau < math.inf:
            raise ValueError(f"tau is the ε below which a tie is settled, so a number from 0 up, not {self.tau!r}.")

    def score_range(self, n_classes: Any) -> Any:
        """R, the highest that a score can be."""
        return np.log2(np.maximum(n_classes, 2)) if self.scoring.name == "entropy" else 1.0

    def epsilon(self, n: Any, n_classes: Any = 2) -> Any:
        return self.score_range(n_classes) * np.sqrt(-math.log(self.delta) / (2 * n))


@dataclass(frozen=True, eq=False)
class Candidate:
    """One attribute's best split at a check."""

    position: int
    attribute: Attribute
    score: float
    threshold: float  # NaN for a nominal attribute; infinite for known against missing
    missing_side: int
    branches: dict[int, np.ndarray]  # class counts, by a value's rank or by 0 for left and 1 for right


@dataclass(frozen=True, eq=False)
class Check:
    """One look at a leaf's counts, and what was decided. `print` gives its arithmetic in full."""

    row: int  # the row of the stream that set it off, counted from 1
    at: tuple[Any, ...]
    n: int
    gap: float
    epsilon: float
    split: bool
    rule: Rule
    columns: Columns
    leaders: tuple[int, int]  # the positions of the best attribute and the runner-up; NONE for "no split"
    counts: np.ndarray
    scores: np.ndarray
    values: np.ndarray
    cuts: tuple[np.ndarray, ...]  # for each numeric slot: the counts on each side, the threshold, the side for gaps

    @property
    def best(self) -> Hashable | None:
        return self._name(self.leaders[0])

    @property
    def second(self) -> Hashable | None:
        return self._name(self.leaders[1])

    @property
    def leading_scores(self) -> list[float]:
        return [0.0 if position == NONE else float(self.scores[position]) for position in self.leaders]

    def candidate(self, position: int) -> Candidate:
        columns, threshold, side, branches = self.columns, np.nan, NONE, {}
        if position in columns.numeric:
            sides, threshold, side = (part[columns.numeric.index(position)] for part in self.cuts)
            branches = dict(enumerate(sides.astype(np.int64)))
        elif position in columns.nominal:
            branches = {
                rank: self.values[columns.nominal.index(position), rank] for rank in columns.ranks_in_order(position)
            }
        branches = {key: counts for key, counts in branches.items() if counts.any()}
        score = float(self.scores[position])
        return Candidate(position, columns.attributes[position], score, float(threshold), int(side), branches)

    def _name(self, position: int) -> Hashable | None:
        return None if position == NONE else self.columns.attributes[position].name

    def __repr__(self) -> str:
        return f"<Check at row {self.row:,}, n = {self.n:,}: {f'split on {self.best!r}' if self.split else 'wait'}>"

    def __str__(self) -> str:
        from dtwidgets.views.checks import check_in_full

        return check_in_full(self)

    def _repr_mimebundle_(self, **_: Any) -> dict[str, str]:
        return {"text/plain": str(self)}


class Checks:
    """A leaf's checks at every moment of a tally, all worked out at once."""

    def __init__(self, tally: Tally, rule: Rule, columns: Columns) -> None:
        self.tally, self.rule, self.columns = tally, rule, columns
        counts, scoring = tally.classes, rule.scoring
        # "No split" stands last, where the position NONE finds it.
        self.scores = np.zeros((len(counts), len(columns.attributes) + 1))
        self.cuts: tuple[np.ndarray, ...] = ()
        if columns.nominal:
            self.scores[:, columns.nominal] = scoring.gain(tally.values, counts[:, None])
        rounding = TIE * scoring.impurity(counts)[:, None]
        if columns.numeric:
            self.scores[:, columns.numeric], self.cuts = _best_cuts(tally, scoring, rounding)
        moments, rivals = np.arange(len(counts)), self.scores.copy()
        self.best = _leader(rivals, rounding)
        rivals[moments, self.best] = 0
        self.second = _leader(rivals, rounding)
        gap = self.scores[moments, self.best] - self.scores[moments, self.second]
        self.n = counts.sum(axis=1)
        self.gap = np.where(gap > rounding[:, 0], gap, 0.0)
        self.epsilon = rule.epsilon(self.n, (counts > 0).sum(axis=1))
        self.splits = (self.best != NONE) & ((self.gap > self.epsilon) | (self.epsilon < rule.tau))

    def one(self, moment: int, row: int, at: tuple[Any, ...]) -> Check:
        # Copies, so that a check that is kept doesn't hold on to the other moments.
        return Check(
            row,
            at,
            int(self.n[moment]),
            float(self.gap[moment]),
            float(self.epsilon[moment]),
            bool(self.splits[moment]),
            self.rule,
            self.columns,
            (int(self.best[moment]), int(self.second[moment])),
            self.tally.classes[moment].copy(),
            self.scores[moment, :-1].copy(),
            self.tally.values[moment].copy(),
            tuple(part[moment].copy() for part in self.cuts),
        )


def _leader(scores: np.ndarray, rounding: np.ndarray) -> np.ndarray:
    """The first of the best attributes; NONE where none beats "no split"."""
    top = scores.max(axis=1, keepdims=True)
    return np.where(top[:, 0] > 0, (scores >= top - rounding).argmax(axis=1), NONE)


def _best_cuts(tally: Tally, scoring: Criterion, rounding: np.ndarray) -> tuple[np.ndarray, tuple[np.ndarray, ...]]:
    """Each number's best score at each moment, and its `Check.cuts`."""
    low, high = tally.numbers[LOW].min(axis=1), tally.numbers[HIGH].max(axis=1)
    with np.errstate(invalid="ignore"):  # a number with no value yet has no threshold
        thresholds = low + (high - low) * _STEPS
    left = tally.at_most(thresholds)
    total, known = tally.classes.T[:, None, :, None], tally.numbers[KNOWN].transpose(1, 0, 2)[:, None]
    gaps, side = total - known, np.zeros(len(thresholds), dtype=int)
    if gaps.any():  # try them on each side of each threshold, and then on their own
        either_way = np.stack([left + gaps, left], axis=2).reshape(len(left), -1, *low.shape)
        left = np.concatenate([either_way, known], axis=1)
        thresholds = np.concatenate([thresholds.repeat(2, axis=0), np.full((1, *low.shape), np.inf)])
        side = np.array([0, 1] * len(_STEPS) + [1])
    sides = np.stack([left, total - left]).transpose(2, 3, 4, 0, 1)
    gains = scoring.gain(sides, tally.classes[:, None])
    best = (gains >= gains.max(axis=0) - rounding).argmax(axis=0)
    chosen = (best, *np.indices(best.shape, sparse=True))
    return gains[chosen], (sides[chosen], thresholds[chosen], np.where(gaps.any(axis=0)[0], side[best], NONE))
