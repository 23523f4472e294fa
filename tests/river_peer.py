"""river's Hoeffding tree, set up to compare with ours."""

import pandas as pd
from river.tree import HoeffdingTreeClassifier


class FromZero(HoeffdingTreeClassifier):
    """river counts a branch's rows towards its new leaf's n, so that the leaf splits sooner. This one doesn't."""

    def _new_leaf(self, initial_stats=None, parent=None):
        return super()._new_leaf(None, parent)


def river_tree(table, target, kind=HoeffdingTreeClassifier):
    nominal = table.drop(columns=target).select_dtypes(exclude="number").columns.tolist()
    return kind(leaf_prediction="mc", nominal_attributes=nominal or None)


def river_rows(table, target):
    """Each row and its class. river takes a gap as a key that is left out."""
    rows = table.drop(columns=target).to_dict("records")
    if table.isna().any(axis=None):
        rows = [{name: value for name, value in row.items() if not pd.isna(value)} for row in rows]
    return list(zip(rows, table[target].tolist(), strict=True))


def river_accuracy(table, target, kind=HoeffdingTreeClassifier):
    """Test, then train, on each row."""
    peer, right = river_tree(table, target, kind), 0
    for row, label in river_rows(table, target):
        right += peer.predict_one(row) == label
        peer.learn_one(row, label)
    return right / len(table)
