import pandas as pd
import pytest

import dtwidgets as dt
from dtwidgets.datasets.streams import drivers, hidden_tree, machines

each_stream = pytest.mark.parametrize("stream", [drivers, machines, hidden_tree])


@each_stream
def test_a_seed_fixes_the_rows_whatever_the_length(stream):
    pd.testing.assert_frame_equal(stream(50, seed=3), stream(500, seed=3).head(50))
    assert not stream(50, seed=3).equals(stream(50, seed=4))
    assert stream(0).columns.equals(stream(1).columns)


@each_stream
def test_noise_swaps_that_share_of_the_classes_and_nothing_else(stream):
    differs = stream(20_000, noise=0) != stream(20_000, noise=0.2)
    assert differs.mean().tolist() == pytest.approx([0] * (differs.shape[1] - 1) + [0.2], abs=0.01)


@each_stream
def test_the_concept_changes_at_that_row(stream):
    differs = (stream(4000) != stream(4000, change_at=1000)).any(axis=1)
    assert not differs[:1000].any()
    assert differs[1000:].mean() > 0.2


def test_the_concepts_are_as_described():
    table = machines(2000, noise=0, change_at=1000)
    limit = [10] * 1000 + [7] * 1000
    assert (table["state"] == "faulty").equals(table["heat"] + table["vibration"] > limit)
    high = "(area == 'rural' and not (time == '>7' and car == 'small')) or (time == '1-2' and car == 'sports')"
    table = drivers(2000, noise=0)
    assert table.query(high).index.equals(table.query("risk == 'high'").index)


def test_a_hidden_tree_can_be_found():
    table = hidden_tree(20_000, numeric=0, classes=3, noise=0)
    assert dt.Tree(table[:15_000], "class").grow().accuracy(table[15_000:]) > 0.99


@pytest.mark.parametrize(
    ("options", "message"),
    [({"n_rows": -1}, "rows"), ({"n_rows": 10**9}, "limit"), ({"noise": 10}, "noise"), ({"change_at": 0.5}, "change")],
)
def test_bad_options_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        drivers(**{"n_rows": 10} | options)
