"""Seeded streams of rows, as tables whose order matters. A longer stream starts with the rows of a shorter one.

Each takes `noise`, the share of rows whose class is swapped for another, and `change_at`, the number of rows
after which a different concept gives the class.
"""

from collections.abc import Callable, Sequence
from numbers import Integral

import numpy as np
import pandas as pd

from dtwidgets.engine.table import check_size


def drivers(n_rows: int, *, noise: float = 0.1, change_at: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Invented drivers, with `time` as the years since their licence was issued, and their `risk`.

    The risk is high in the country, unless an experienced driver has a small car, and in town for new drivers with
    sports cars. After a change it is high in town, unless an experienced driver has a small car, and in the
    country for new drivers with sports cars.

    >>> drivers(1000).columns.tolist()
    ['time', 'gender', 'area', 'car', 'risk']
    """
    values = {
        "time": ["1-2", "2-7", ">7"],
        "gender": ["f", "m"],
        "area": ["rural", "urban"],
        "car": ["small", "family", "sports"],
    }
    draws = _draws(n_rows, len(values), seed)
    picks = {name: (draw * len(values[name])).astype(int) for name, draw in zip(values, draws, strict=False)}
    time, _, area, car = picks.values()

    def is_high(changed: bool) -> np.ndarray:
        return np.where(area == int(changed), (time < 2) | (car > 0), (time == 0) & (car == 2))

    table = pd.DataFrame({name: _named(values[name], pick) for name, pick in picks.items()})
    return table.assign(risk=_named(["low", "high"], _classes(is_high, 2, draws[-1], noise, change_at)))


def machines(n_rows: int, *, noise: float = 0.1, change_at: int | None = None, seed: int = 0) -> pd.DataFrame:
    """Three readings from 0 to 10. The `state` is faulty where heat + vibration is over 10, or after a change 7.

    This follows the SEA concepts of Street and Kim (2001).
    """
    draws = _draws(n_rows, 3, seed)
    heat, vibration, humidity = (10 * draws[:3]).round(2)
    state = _classes(lambda changed: heat + vibration > (7 if changed else 10), 2, draws[-1], noise, change_at)
    columns = {"heat": heat, "vibration": vibration, "humidity": humidity}
    return pd.DataFrame(columns | {"state": _named(["working", "faulty"], state)})


def hidden_tree(
    n_rows: int,
    *,
    nominal: int = 5,
    numeric: int = 5,
    classes: int = 2,
    noise: float = 0.1,
    change_at: int | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Rows whose `class` comes from a random tree of depth 4. Nominal attributes have 4 values; numbers are 0 to 1."""
    if min(nominal, numeric) < 0 or nominal + numeric < 1 or classes < 2:
        raise ValueError("A stream needs at least one attribute and two classes.")
    draws = _draws(n_rows, nominal + numeric, seed)

    def leaf_class(changed: bool) -> np.ndarray:
        asks, cuts, answers = np.random.default_rng([seed, 1 + changed]).random((3, 2 * 4**4))
        node = np.ones(n_rows, dtype=int)
        for _ in range(4):
            asked = (asks[node] * (nominal + numeric)).astype(int)
            value = draws[asked, np.arange(n_rows)]
            node = 4 * node + np.where(asked < nominal, (4 * value).astype(int), value > 0.25 + cuts[node] / 2)
        return (answers[node] * classes).astype(int)

    columns = {f"kind{index}": _named("abcd", (4 * draws[index]).astype(int)) for index in range(nominal)}
    columns |= {f"size{index}": draws[nominal + index] for index in range(numeric)}
    labels = _classes(leaf_class, classes, draws[-1], noise, change_at)
    return pd.DataFrame(columns | {"class": _named([f"c{index}" for index in range(classes)], labels)})


def _draws(n_rows: int, n_attributes: int, seed: int) -> np.ndarray:
    """Numbers from 0 to 1: a line for each attribute, and a last one for the noise."""
    if not isinstance(n_rows, Integral) or n_rows < 0:
        raise ValueError(f"The number of rows is a whole number from 0 up, not {n_rows!r}.")
    check_size(n_rows, n_attributes + 1)
    return np.random.default_rng(seed).random((n_rows, n_attributes + 1)).T


def _classes(
    concept: Callable[[bool], np.ndarray], n_classes: int, luck: np.ndarray, noise: float, change_at: int | None
) -> np.ndarray:
    if not 0 <= noise <= 1:
        raise ValueError(f"noise is a share of the rows, from 0 to 1, not {noise!r}.")
    classes = concept(False).astype(int)
    if change_at is not None:
        if not isinstance(change_at, Integral) or change_at < 0:
            raise ValueError(f"change_at is a number of rows, from 0 up, not {change_at!r}.")
        classes[change_at:] = concept(True)[change_at:]
    swapped = luck < noise
    classes[swapped] += 1 + (luck[swapped] / noise * (n_classes - 1)).astype(int)
    return classes % n_classes


def _named(names: Sequence[str], picks: np.ndarray) -> pd.api.extensions.ExtensionArray:
    return pd.array(list(names), dtype="str").take(picks)
