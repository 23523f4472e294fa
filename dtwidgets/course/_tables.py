"""Small tables drawn from a student's dice."""

from collections.abc import Callable
from itertools import product
from typing import Any

import pandas as pd

from dtwidgets.exercises import Dice

# Each story's yes-or-no target, its numeric target, and its attributes. The first attribute has three values.
STORIES: list[tuple[str, str, dict[str, tuple[str, ...]]]] = [
    (
        "picnic",
        "visitors",
        {
            "sky": ("clear", "cloudy", "misty"),
            "ground": ("dry", "damp"),
            "day": ("weekday", "weekend"),
            "air": ("cold", "mild", "warm"),
        },
    ),
    (
        "cycles",
        "minutes",
        {
            "route": ("flat", "hilly", "steep"),
            "road": ("dry", "wet"),
            "load": ("light", "heavy"),
            "time": ("dawn", "noon", "dusk"),
        },
    ),
    (
        "blooms",
        "height",
        {
            "soil": ("clay", "loam", "sand"),
            "spot": ("sun", "shade"),
            "fed": ("weekly", "never"),
            "pot": ("small", "medium", "large"),
        },
    ),
]


def _table(dice: Dice, n_rows: int, numeric: bool, outcome: Callable[[], Any], repeats: bool = False) -> pd.DataFrame:
    """Rows whose target follows a hidden tree of depth 2, with leaves drawn by `outcome`."""
    label, amount, attributes = dice.choice(STORIES)
    names = dice.shuffled(list(attributes))
    root = names.index(next(iter(attributes))) if dice.uniform() < 0.6 else dice.integer(0, 3)
    others = [index for index in range(4) if index != root]
    hidden = {}
    for place, value in enumerate(dice.shuffled(attributes[names[root]])):
        second, same = dice.choice(others), outcome()
        hidden[value] = second, {below: outcome() if place else same for below in attributes[names[second]]}
    every_row = list(product(*(attributes[name] for name in names)))
    rows = dice.choices(every_row, n_rows) if repeats else dice.sample(every_row, n_rows)
    answers = [hidden[row[root]][1][row[hidden[row[root]][0]]] for row in rows]
    lines = [(*row, answer) for row, answer in zip(rows, answers, strict=True)]
    return pd.DataFrame(lines, columns=[*names, amount if numeric else label])


def decisions(dice: Dice, n_rows: int = 12) -> pd.DataFrame:
    """Four nominal attributes and a yes-or-no target. No two rows contradict each other."""
    while True:
        table = _table(dice, n_rows, False, lambda: dice.choice(["no", "yes"]))
        if n_rows // 4 <= target_values(table).count("yes") <= n_rows - n_rows // 4:
            return table


def noisy_decisions(dice: Dice, n_rows: int, noise: float) -> pd.DataFrame:
    table = _table(dice, n_rows, False, lambda: dice.choice(["no", "yes"]), repeats=True)
    flipped = ["yes" if (answer == "yes") != (dice.uniform() < noise) else "no" for answer in target_values(table)]
    return table.assign(**{target_of(table): flipped})


def amounts(dice: Dice, n_rows: int = 12) -> pd.DataFrame:
    """Four nominal attributes and a whole-number target."""
    table = _table(dice, n_rows, True, lambda: dice.integer(20, 60))
    return table.assign(**{target_of(table): [value + dice.integer(-3, 3) for value in target_values(table)]})


def target_of(table: pd.DataFrame) -> str:
    return table.columns[-1]


def target_values(table: pd.DataFrame) -> list[Any]:
    return table[target_of(table)].tolist()


def bag(dice: Dice, n_colours: int, most: int = 12) -> dict[str, int]:
    """Marbles by colour, with a different count for each."""
    colours = dice.sample(["red", "blue", "green", "white", "black"], n_colours)
    return dict(zip(colours, dice.sample(range(1, most + 1), n_colours), strict=True))


def in_words(counts: dict[str, int]) -> str:
    *most, last = (f"{count} {name}" for name, count in counts.items())
    return f"{', '.join(most)} and {last}" if most else last


def label_lists(dice: Dice) -> list[tuple[list[str]]]:
    """Arguments for a function of labels: one label, two even classes, and then uneven ones."""
    drawn = [dice.choices("abcde"[:classes], n) for classes, n in ((2, 5), (3, 9), (5, 30))]
    return [(labels,) for labels in (["a"], ["a", "b"], ["a", "a", "b"], *drawn)]
