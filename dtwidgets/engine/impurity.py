"""How mixed a set of rows is, and the five criteria built on that.

A node's *stats* are its class counts or, in regression, its rows, mean and variance.
"""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from dtwidgets.engine.names import unknown

Counts = Iterable[float] | Mapping[Any, float]

ROWS, MEAN, VARIANCE = range(3)

# Scores closer than this share of the parent's impurity differ only by rounding.
TIE = 1e-9


@dataclass(frozen=True)
class Criterion:
    name: str
    title: str
    measure: str  # what is measured in a node
    score_name: str  # what a split earns

    @property
    def is_regression(self) -> bool:
        return self.measure in ("SD", "variance")

    def term(self, count: Any) -> np.ndarray:
        """One class's part in a node's cost."""
        count = np.asarray(count, dtype=float)
        return count * (count if self.measure == "Gini" else np.log2(np.maximum(count, 1e-300)))

    def cost(self, rows: np.ndarray, terms: np.ndarray) -> np.ndarray:
        """Rows × impurity, from the sum of the classes' terms. Costs add up over children."""
        return rows - terms / rows if self.measure == "Gini" else self.term(rows) - terms

    def rows(self, stats: np.ndarray) -> np.ndarray:
        return stats[..., ROWS] if self.is_regression else stats @ np.ones(stats.shape[-1], stats.dtype)

    def impurity(self, stats: np.ndarray) -> np.ndarray:
        """The impurity of each node in `stats`; 0 for a node with no rows."""
        if self.is_regression:
            return np.sqrt(stats[..., VARIANCE]) if self.measure == "SD" else stats[..., VARIANCE]
        rows = self.rows(stats)
        divisor = np.where(rows > 0, rows, 1)
        cost = self.cost(divisor, self.term(stats).sum(axis=-1))
        return np.where(self.is_pure(stats), 0.0, cost / divisor)

    def is_pure(self, stats: np.ndarray) -> np.ndarray:
        if self.is_regression:
            return stats[..., VARIANCE] == 0
        return (stats > 0) @ np.ones(stats.shape[-1], np.int16) <= 1

    def gain(self, children: np.ndarray, parent: np.ndarray) -> np.ndarray:
        """The parent's impurity less the row-weighted impurity of its children."""
        rows, before = self.rows(children), self.impurity(parent)
        gain = before - (rows * self.impurity(children)).sum(axis=-1) / rows.sum(axis=-1)
        return np.where(gain > TIE * before, gain, 0.0)


CRITERIA = {
    criterion.name: criterion
    for criterion in (
        Criterion("entropy", "information gain", "entropy", "gain"),
        Criterion("gain_ratio", "gain ratio", "entropy", "gain ratio"),
        Criterion("gini", "Gini", "Gini", "Gini gain"),
        Criterion("sdr", "SD reduction", "SD", "SDR"),
        Criterion("variance", "variance", "variance", "variance drop"),
    )
}


def criterion_named(name: str) -> Criterion:
    if name not in CRITERIA:
        raise unknown("criterion", name, CRITERIA)
    return CRITERIA[name]


def entropy(labels: Iterable[Any] | None = None, *, counts: Counts | None = None) -> float:
    """Entropy in bits, of a column of labels or of the counts of each class.

    >>> round(entropy(counts=[9, 5]), 3), entropy(["yes", "no"])
    (0.94, 1.0)
    """
    return float(CRITERIA["entropy"].impurity(_counts(labels, counts)))


def gini(labels: Iterable[Any] | None = None, *, counts: Counts | None = None) -> float:
    """Gini impurity, of a column of labels or of the counts of each class.

    >>> round(gini(counts=[7, 6]), 3)
    0.497
    """
    return float(CRITERIA["gini"].impurity(_counts(labels, counts)))


def _counts(labels: Iterable[Any] | None, counts: Counts | None) -> np.ndarray:
    if labels is not None and counts is None:
        if isinstance(labels, pd.DataFrame | Mapping):
            raise TypeError("Give one column of labels, such as table['play'], or counts=[9, 5].")
        if isinstance(labels, pd.Series):
            if (
                labels.name in ("count", "proportion")
                and not isinstance(labels.index, pd.RangeIndex)
                and labels.index.name
            ):
                raise TypeError("These look like counts and not labels. Pass them as counts=….")
            return labels.value_counts().to_numpy()
        return np.array([count for label, count in Counter(labels).items() if pd.isna(label) is not True])
    if counts is None or labels is not None:
        raise TypeError("Give either labels, such as ['yes', 'no', 'no'], or counts=[1, 2].")
    array = np.array(list(counts.values() if isinstance(counts, Mapping) else counts), dtype=float)
    if array.ndim != 1 or not np.isfinite(array).all() or (array < 0).any():
        raise ValueError(f"Counts are a flat list of numbers from 0 up, not {array.tolist()}.")
    return array
