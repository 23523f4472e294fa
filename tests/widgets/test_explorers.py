import dtwidgets as dt


def test_the_entropy_explorer_follows_its_counts():
    explorer = dt.EntropyExplorer({"yes": 9, "no": 5})
    assert repr(explorer).endswith("Entropy = 0.410 + 0.531 = 0.940 bits")
    for action in ("add", "add", "even"):
        explorer.act(action)
    assert repr(explorer).endswith("= 2.000 bits")
    for index in range(4):
        explorer.act("count", [str(index), "0"])
    assert (explorer.error, set(explorer.counts.values())) == ("", {0})


def test_the_forest_explorer_shows_the_real_sample_draws_and_votes():
    forest = dt.Forest(dt.load("penguins"), "species", 10)
    explorer = dt.ForestExplorer(forest)
    explorer.act("tree", "4")
    assert explorer.tree == forest.trees[3]
    assert f"Row 9: drawn {forest.bootstrap_counts(3).iloc[8]} time" in explorer.html()
    drawn = explorer.html().split("Drawn here")[1].split("Not drawn")[0]
    assert [
        column.name for column in forest.schema.attributes if f'"{column.name}"' in drawn
    ] == forest.drawn_attributes(3)
    explorer.act("row_votes", "300")
    for number, vote in forest.votes(forest.data.frame.iloc[299]).iloc[0].items():
        assert f"Tree {number + 1} votes {vote}" in explorer.html()


def test_the_forest_explorers_sliders_give_the_forest_that_code_would():
    explorer = dt.ForestExplorer(dt.Forest(dt.load("wine"), "cultivar", 10), tab="forest")
    for action, value in (("tree", "9"), ("n_trees", "6"), ("max_features", "13")):
        explorer.act(action, value)
    expected = dt.Forest(dt.load("wine"), "cultivar", 6, max_features=None)
    assert (explorer.error, explorer.forest.oob_score, explorer.tree) == ("", expected.oob_score, expected.trees[5])


def test_a_forests_tree_opens_in_the_builder_and_the_forest_is_left_alone():
    explorer = dt.ForestExplorer(dt.Forest(dt.load("wine"), "cultivar", 3))
    explorer.act("open_builder")
    explorer.act("prune")
    assert explorer.builder.tree.n_leaves == 1
    explorer.act("close_builder")
    assert explorer.tree.n_leaves > 1 and "Open in builder" in explorer.html()
