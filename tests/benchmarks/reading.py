"""Time read_table beside pandas.read_csv, which is told the separator and the decimal mark and checks nothing."""

import tempfile
import timeit
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

import dtwidgets as dt


def table_of(n_rows):
    draw = np.random.default_rng(0)
    numbers = {f"x{place}": draw.normal(0, 100, n_rows).round(2) for place in range(7)}
    return pd.DataFrame(numbers | {name: draw.choice(["red", "green", "blue"], n_rows) for name in ("colour", "y")})


def main():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "table.csv"
        for n_rows in (100, 30_000, 1_000_000):
            for style in ({"sep": ",", "decimal": "."}, {"sep": ";", "decimal": ","}):
                table_of(n_rows).to_csv(path, index=False, **style)
                readers = partial(dt.read_table, path), partial(pd.read_csv, path, **style)
                ours, theirs = (1000 * min(timeit.repeat(read, number=1, repeat=3)) for read in readers)
                print(f"{n_rows:>9,} rows, {style['sep']}  read_table {ours:7.1f} ms  read_csv {theirs:7.1f} ms")


if __name__ == "__main__":
    main()
