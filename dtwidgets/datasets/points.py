"""Seeded points for pictures of what a model learns."""

import math
from random import Random

import pandas as pd


def coast(n: int = 200, noise: float = 0.15, seed: int = 0) -> pd.DataFrame:
    """Points on a map, land above a wavy coast and bay below it. A share `noise` has the wrong label."""
    draw = Random(seed).random  # the one generator that Python promises never to change
    rows = []
    for _ in range(n):
        east, north = round(10 * draw(), 2), round(10 * draw(), 2)
        is_land = (north > 5 + 2.2 * math.sin(0.75 * east)) != (draw() < noise)
        rows.append((east, north, "land" if is_land else "bay"))
    return pd.DataFrame(rows, columns=["east", "north", "ground"])


def daily_temperature(n: int = 60, noise: float = 1.5, seed: int = 0) -> pd.DataFrame:
    """Readings at random hours of a day that is coldest at 3 and warmest at 15. `noise` is their SD."""
    draw = Random(seed).random
    rows = []
    for _ in range(n):
        hour = round(24 * draw(), 2)
        error = noise * (sum(draw() for _ in range(12)) - 6)
        rows.append((hour, round(15 - 6 * math.cos((hour - 3) * math.pi / 12) + error, 1)))
    return pd.DataFrame(sorted(rows), columns=["hour", "temperature"])
