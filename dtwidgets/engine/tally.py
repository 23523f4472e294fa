"""What a leaf of a Hoeffding tree keeps in place of rows."""

from dataclasses import dataclass

import numpy as np

from dtwidgets.engine.nodes import starts_of
from dtwidgets.engine.schema import MISSING
from dtwidgets.engine.stream_columns import Batch, Cells

# The lines of Tally.numbers.
KNOWN, SUM, SQUARES, LOW, HIGH = range(5)

# An estimate of exactly half a row is common. This keeps the order of addition from deciding how it rounds.
_HALF = 0.5 + 1e-6


@dataclass(frozen=True, eq=False)
class Tally:
    """A leaf's counts at one moment or, while a batch is being learned, at each of its next checks."""

    classes: np.ndarray  # moments × classes
    values: np.ndarray  # moments × nominal slots × ranks × classes
    numbers: np.ndarray  # lines × moments × classes × numeric slots
    origins: np.ndarray  # an early value of each number. Sums are of distances from it, so a variance keeps its digits
    shape: tuple[int, int, int, int]

    @classmethod
    def empty(cls, shape: tuple[int, int, int, int], moments: int = 1) -> "Tally":
        classes, nominal, width, numeric = shape
        numbers = np.zeros((5, moments, classes, numeric))
        numbers[LOW], numbers[HIGH] = np.inf, -np.inf
        values = np.zeros((moments, nominal, width, classes), np.int64)
        return cls(np.zeros((moments, classes), np.int64), values, numbers, np.full(numeric, np.nan), shape)

    def widened(self, shape: tuple[int, int, int, int], moments: int = 1) -> "Tally":
        """A copy with room for values and classes that have come since, and for further moments."""
        wider, (classes, nominal, width, numeric) = Tally.empty(shape, moments), self.shape
        wider.classes[0, :classes] = self.classes[0]
        wider.values[0, nominal:, MISSING, :classes] = self.classes[0]
        wider.values[0, :nominal, :width, :classes] = self.values[0]
        wider.numbers[:, 0, :classes, :numeric] = self.numbers[:, 0]
        wider.origins[:numeric] = self.origins
        return wider

    def at(self, moments: np.ndarray | list[int]) -> "Tally":
        numbers = self.numbers.take(moments, axis=1)
        return Tally(self.classes[moments], self.values[moments], numbers, self.origins, self.shape)

    def add_one(self, cells: Cells, y: int) -> None:
        # A memoryview reaches single cells several times faster than NumPy's indexing does.
        ranks, numbers = cells
        self.classes.data[0, y] += 1
        if ranks:
            values = self.values.data
            for slot, rank in enumerate(ranks):
                values[0, slot, rank, y] += 1
        if numbers:
            origins = self.origins.data
            known, sums, squares, low, high = (line.data for line in self.numbers[:, 0, y])
            for slot, number in enumerate(numbers):
                if number == number:
                    if origins[slot] != origins[slot]:
                        origins[slot] = number  # type: ignore[call-overload]
                    if number < low[slot]:
                        low[slot] = number
                    if number > high[slot]:
                        high[slot] = number
                    distance = number - origins[slot]
                    known[slot] += 1
                    sums[slot] += distance
                    squares[slot] += distance * distance

    def after(self, batch: Batch, rows: np.ndarray, moment: np.ndarray, shape: tuple[int, int, int, int]) -> "Tally":
        """The tally at each of several moments from now, given the first moment that includes each of these rows."""
        y, (classes, nominal, width, numeric) = batch.y.take(rows), shape
        tally, group = self.widened(shape, moment[-1] + 1), moment * classes + y
        _count_up(tally.classes, group)
        if nominal:
            cell = batch.ranks.take(rows, axis=1) + np.arange(nominal)[:, None] * width
            cell *= classes
            cell += moment * (nominal * width * classes) + y
            _count_up(tally.values, cell.ravel())
        if numeric:
            order = group.astype(np.min_scalar_type(tally.classes.size)).argsort(kind="stable")
            tally._add_numbers(batch.numbers.take(rows.take(order), axis=1), np.bincount(group))
        return tally

    def _add_numbers(self, numbers: np.ndarray, sizes: np.ndarray) -> None:
        """The rows are sorted into groups of these sizes, one for each moment and class."""
        is_known, lines = numbers == numbers, self.numbers
        first = numbers[np.arange(len(numbers)), is_known.argmax(axis=1)]
        np.copyto(self.origins, first, where=np.isnan(self.origins))
        groups = sizes.nonzero()[0]
        starts, by_group = starts_of(sizes[groups]), lines.reshape(len(lines), -1, len(numbers))

        def gather(line: int, how: np.ufunc, cells: np.ndarray) -> None:
            by_group[line, groups] = how(by_group[line, groups], how.reduceat(cells, starts, axis=1).T)

        gather(LOW, np.fmin, numbers)
        gather(HIGH, np.fmax, numbers)
        numbers -= self.origins[:, None]
        if is_known.all():
            by_group[KNOWN, groups] += sizes[groups, None]
        else:
            gather(KNOWN, np.add, is_known)
            numbers[~is_known] = 0
        gather(SUM, np.add, numbers)
        gather(SQUARES, np.add, np.square(numbers, out=numbers))
        lines[:LOW].cumsum(axis=1, out=lines[:LOW])
        np.minimum.accumulate(lines[LOW], out=lines[LOW])
        np.maximum.accumulate(lines[HIGH], out=lines[HIGH])

    def at_most(self, thresholds: np.ndarray) -> np.ndarray:
        """How many rows of each class lie at or below each threshold, judging by a bell curve for each class.

        Takes thresholds × moments × slots, and gives classes × thresholds × moments × slots.
        """
        known, sums, squares, low, high = np.ascontiguousarray(self.numbers.transpose(0, 2, 1, 3))[:, :, None]
        mean = sums / np.maximum(known, 1)
        sd = np.sqrt(np.maximum((squares - sums * mean) / np.maximum(known - 1, 1), 1e-300))
        with np.errstate(over="ignore", invalid="ignore"):
            estimate = np.floor(known * normal_cdf((thresholds - self.origins - mean) / sd) + _HALF)
        # The lowest and the highest value are known exactly.
        estimate = np.minimum(np.maximum(estimate, 1), known - 1)
        return np.where(thresholds >= high, known, np.where(thresholds >= low, estimate, 0))


def normal_cdf(z: np.ndarray) -> np.ndarray:
    """To within 0.0002, which is far closer than real data follow a bell curve. NumPy has no erf."""
    return 0.5 + 0.5 * np.tanh(z * (0.7978845608 + 0.0356774081 * z * z))


def _count_up(counts: np.ndarray, cells: np.ndarray) -> None:
    """Count each flat index, and then let each moment include those before it."""
    counts += np.bincount(cells, minlength=counts.size).reshape(counts.shape)
    counts.cumsum(axis=0, out=counts)
