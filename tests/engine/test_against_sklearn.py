import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier, DecisionTreeRegressor

import dtwidgets as dt


def sklearn_tree(criterion, **options):
    if criterion == "variance":
        return DecisionTreeRegressor(random_state=0, **options)
    return DecisionTreeClassifier(criterion=criterion, random_state=0, **options)


@pytest.mark.parametrize(
    ("name", "criterion"),
    [("wine", "gini"), ("breast_cancer", "entropy"), ("digits", "gini"), ("diabetes", "variance")],
)
def test_every_split_is_as_good_as_sklearns(name, criterion):
    """Compared node by node, because the two libraries break ties differently."""
    table = dt.load(name)
    tree = dt.Tree(table, table.columns[-1], criterion).grow(max_depth=5)
    for node in tree.walk():
        if not node.is_leaf:
            rows = tree.rows(node.path)
            stump = sklearn_tree(criterion, max_depth=1).fit(rows.iloc[:, :-1], rows.iloc[:, -1]).tree_
            left_over = stump.impurity[1:] @ stump.n_node_samples[1:] / len(rows)
            assert node.impurity == pytest.approx(stump.impurity[0])
            assert node.gain == pytest.approx(stump.impurity[0] - left_over)


@pytest.mark.parametrize("criterion", ["gini", "entropy", "variance"])
@pytest.mark.parametrize("gaps", [0, 0.1])
def test_same_predictions_on_a_large_table(criterion, gaps):
    rng = np.random.default_rng(1)
    x = pd.DataFrame(rng.integers(0, 50_000, (80_000, 4)).astype(float), columns=list("abcd"))
    y = x["a"] - x["b"] + x["c"] / 2 + rng.normal(0, 9_000, len(x))
    y = y if criterion == "variance" else pd.qcut(y, 3, labels=False)
    x = x.mask(rng.random(x.shape) < gaps)
    ours = dt.Tree(x.assign(y=y), "y", criterion).grow(max_depth=5)
    np.testing.assert_allclose(ours.predict(x), sklearn_tree(criterion, max_depth=5).fit(x, y).predict(x), rtol=1e-9)
