"""Values from textbook tables, each worked out apart from this package."""

import pytest

import dtwidgets as dt

TENNIS, HOURS, RESTAURANT = dt.load("play_tennis"), dt.load("hours_played"), dt.load("restaurant")


def scores(tree, at=()):
    return list(tree.candidates(at)["score"].round(4).items())


def leaves(tree):
    return {node.path: node.prediction for node in tree.walk() if node.is_leaf}


def test_tennis_impurity():
    assert round(dt.entropy(TENNIS["play"]), 4) == round(dt.entropy(counts=[9, 5]), 4) == 0.9403
    assert round(dt.gini(TENNIS["play"]), 4) == 0.4592


@pytest.mark.parametrize(
    ("criterion", "expected"),
    [
        ("entropy", [0.2467, 0.1518, 0.0481, 0.0292]),
        ("gain_ratio", [0.1564, 0.1518, 0.0488, 0.0188]),
        ("gini", [0.1163, 0.0918, 0.0306, 0.0187]),
    ],
)
def test_tennis_root(criterion, expected):
    names = ["outlook", "humidity", "wind", "temperature"]
    assert scores(dt.Tree(TENNIS, "play", criterion)) == list(zip(names, expected, strict=True))


def test_tennis_under_sunny():
    tree = dt.Tree(TENNIS, "play").split("outlook")
    assert scores(tree, "Sunny") == [("humidity", 0.9710), ("temperature", 0.5710), ("wind", 0.0200)]


def test_id3_on_tennis():
    tree = dt.Tree(TENNIS, "play").grow()
    assert (tree.n_leaves, tree.depth, tree.accuracy()) == (5, 2, 1)
    assert [path for path, answer in leaves(tree).items() if answer == "No"] == [("Rain", "Strong"), ("Sunny", "High")]


def test_a_column_of_day_labels_wins():
    days = TENNIS.assign(day=[f"D{day}" for day in range(1, 15)])
    assert scores(dt.Tree(days, "play"))[0] == ("day", 0.9403)
    assert scores(dt.Tree(days, "play", "gain_ratio"))[0] == ("day", 0.2470)
    assert dict(scores(dt.Tree(TENNIS.assign(day=range(1, 15)), "play")))["day"] == 0.2449


def test_tennis_with_numbers():
    humidity = dt.Tree(dt.load("play_tennis_numeric"), "play").candidates().loc["humidity"]
    assert humidity.round(4).tolist() == [0.1022, 82.5]


def test_hours_played():
    start = dt.Tree(HOURS, "hours_played", "sdr")
    root = start.node()
    assert (round(root.mean, 2), round(root.sd, 3), round(root.cv, 3)) == (39.79, 9.321, 0.234)
    assert scores(start) == [("outlook", 1.6622), ("temp", 0.4797), ("windy", 0.2821), ("humidity", 0.2723)]
    assert scores(start.with_criterion("variance"))[0] == ("outlook", 19.5719)
    tree = start.grow(min_cv=0.10, min_rows_to_split=4)
    assert {path: round(mean, 2) for path, mean in leaves(tree).items()} == {
        ("Overcast",): 46.25,
        ("Sunny", False): 47.67,
        ("Sunny", True): 26.5,
        ("Rainy", "Hot"): 27.5,
        ("Rainy", "Mild"): 41.5,
        ("Rainy", "Cool"): 38,
    }
    assert (round(tree.node("Sunny").gain, 3), round(tree.node("Rainy").gain, 3)) == (7.615, 4.182)
    assert tree.stop_reason("Overcast", min_cv=0.10, min_rows_to_split=4) == "min_cv"
    assert tree.stop_reason(["Sunny", True], min_cv=0.10, min_rows_to_split=4) == "min_rows_to_split"


@pytest.mark.parametrize(
    ("n", "expected"),
    [(2, [1, 0, 1]), (4, [0.5, 0, 0.3113]), (6, [0.1258, 0.0441, 0.3167]), (8, [0.0613, 0.0488, 0.5488])],
)
def test_driver_risk_gains(n, expected):
    gains = dict(scores(dt.Tree(dt.load("driver_risk").head(n), "risk")))
    assert [gains.get(name, 0) for name in ("time", "gender", "area")] == expected


def test_restaurant():
    start = dt.Tree(RESTAURANT, "will_wait")
    assert (scores(start)[0], dict(scores(start))["type"]) == (("patrons", 0.5409), 0)
    tree = start.grow()
    assert tree.best_attributes("Full") == ["hungry", "price", "reservation", "type", "wait_estimate"]
    assert scores(tree, "Full")[0] == ("hungry", 0.2516)
    assert [split["attribute"] for split in tree.splits] == ["patrons", "hungry", "type", "fri_sat"]
    assert (tree.n_leaves, tree.node("None").n_rows) == (7, 2)


def test_thirteen_points():
    start = dt.Tree(dt.load("thirteen_points"), "shape", "gini")
    root = start.grow(max_depth=1).node()
    nodes = [root, *root.children]
    assert [list(node.counts.values()) for node in nodes] == [[7, 6], [2, 4], [5, 2]]
    assert [round(node.impurity, 3) for node in nodes] == [0.497, 0.444, 0.408]
    assert round(root.impurity - root.gain, 3) == 0.425
    assert round(start.predict_proba({"x": 1, "y": 1}).iloc[0, 0], 3) == 0.538
