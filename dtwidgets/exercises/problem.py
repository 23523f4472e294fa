"""What the four kinds of exercise have in common."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any

import pandas as pd

from dtwidgets.exercises.dice import Dice
from dtwidgets.views.wording import shortened


class Unreadable(ValueError):
    """What was given is not an answer of the kind that was asked for."""


@dataclass(frozen=True)
class Verdict:
    """How good an answer is. `message` is the author's Markdown; `details` are plain text."""

    credit: float
    message: str = ""
    details: tuple[str, ...] = ()

    @property
    def right(self) -> bool:
        return self.credit == 1


RIGHT = Verdict(1.0)


@dataclass
class Problem(ABC):
    """One student's variant of an exercise."""

    question: str
    _: KW_ONLY
    title: str = ""
    table: pd.DataFrame | None = None
    hints: Sequence[str] = ()
    points: float = 1

    @property
    def instruction(self) -> str:
        """A line under the question that says what form the answer takes."""
        return ""

    @abstractmethod
    def settle(self, dice: Dice) -> None:
        """Finish drawing the problem, and raise `Unfair` if it should be drawn again."""

    @abstractmethod
    def read(self, given: Any) -> Any:
        """The answer as plain data for the record, or None for a blank. May raise `Unreadable`."""

    @abstractmethod
    def mark(self, answer: Any) -> Verdict:
        """Judge an answer that `read` returned."""

    @abstractmethod
    def essence(self) -> object:
        """Plain data that, with the table, tells this variant from others. Rewording leaves it alone."""

    def echo(self, answer: Any) -> list[str]:
        """Lines that tell the student how a recorded answer was read."""
        return []

    def copy_of_table(self, name: str) -> pd.DataFrame:
        if self.table is None:
            raise TypeError(f"{name} has no table.")
        return self.table.copy()

    def fingerprint(self) -> str:
        rows = [] if self.table is None else [self.table.columns.tolist(), *self.table.to_numpy(object)]
        cells = [[steady_text(cell) for cell in row] for row in rows]
        return hashlib.sha256(json.dumps([cells, self.essence()]).encode()).hexdigest()[:16]


def steady_text(value: object) -> str:
    """A value as text that rounding error and library versions don't change."""
    if value is None or value is pd.NA or value != value:
        return ""
    return f"{round(value, 9) + 0.0:.7g}" if isinstance(value, float) else str(value)


def brief(text: str, limit: int = 300) -> str:
    return shortened(text, limit)
