"""The two menus that choose what a plot of regions shows."""

import numpy as np

from dtwidgets.engine.model import Predictor
from dtwidgets.engine.table import Table
from dtwidgets.views.wording import label
from dtwidgets.widgets.controls import select

TARGET = -1


class Axes:
    def __init__(self, data: Table) -> None:
        self._schema, self._is_regression = data.schema, not len(data.schema.classes)
        self._numeric: list[int] = np.flatnonzero(~data.is_nominal).tolist()
        self._across: int | None = None
        self._up: int | None = None

    def lacks(self) -> str:
        if self._is_regression:
            return "" if self._numeric else "a numeric attribute"
        return "" if len(self._numeric) > 1 else "two numeric attributes"

    def do_across(self, position: str) -> None:
        self._across = int(position)

    def do_up(self, position: str) -> None:
        self._up = int(position)

    def chosen(self, model: Predictor) -> tuple[int, int | None]:
        """Until the user chooses, the attributes that the model asks most rows about. None stands for the target."""
        asks = ~model.nodes.is_leaf
        rows = model.scoring.rows(model.nodes.stats[asks])
        use = np.bincount(model.nodes.questions.attribute[asks], rows, len(self._schema.attributes))
        ranked = sorted(self._numeric, key=lambda position: -use[position]) if len(self._numeric) > 2 else self._numeric
        across = (
            next(one for one in ranked if one != self._up or len(ranked) == 1) if self._across is None else self._across
        )
        fallback = [TARGET] if self._is_regression else ranked
        up = next(position for position in [self._up, *fallback] if position not in (None, across))
        return across, None if up == TARGET else up

    def menus(self, model: Predictor) -> list[str]:
        across, up = self.chosen(model)
        options = [(position, label(self._schema.attributes[position].name)) for position in self._numeric]
        upward = [(TARGET, label(self._schema.target))] * self._is_regression + [
            one for one in options if one[0] != across
        ]
        return [select("Across", "across", options, across), select("Up", "up", upward, TARGET if up is None else up)]
