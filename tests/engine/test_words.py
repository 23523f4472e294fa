import pandas as pd
import pytest
from scipy.stats import entropy as scipy_entropy

import dtwidgets as dt


def labels(texts, set1=("good", "great", "well done"), set2=("bad", "slow", "good"), n=2):
    table = pd.DataFrame({"text": texts})
    result = dt.ngram_dialog_act_entropy(table, "text", n, set1, set2, "+", "-")
    assert list(table) == ["text"]
    return result["entropy"].tolist()


def test_variety_wins_not_frequency():
    assert labels(["GOOD, well  done!", "great great great, but bad and slow", "good good good"]) == [
        "+",
        "-",
        "neutral",
    ]


def test_even_use_beats_uneven_use():
    assert labels(["great great great well done bad slow", "great well done bad slow"]) == ["-", "neutral"]


def test_empty_texts_and_parts_of_words_are_neutral():
    assert labels(["", None, "goodness, the greatest"]) == ["neutral"] * 3


def test_a_phrase_longer_than_n_is_refused():
    with pytest.raises(ValueError, match="'well done' has 2 words"):
        labels(["x"], n=1)


@pytest.mark.parametrize("counts", [[1], [3, 0, 1], [0.2, 0.3, 0.5], list(range(40))])
def test_entropy_matches_scipy(counts):
    assert dt.entropy(counts=counts) == pytest.approx(scipy_entropy(counts, base=2))


def test_entropy_leaves_out_gaps_and_refuses_negative_counts():
    assert dt.entropy(["a", None, "b", float("nan")]) == dt.entropy(pd.Series(["a", None, "b"])) == 1
    with pytest.raises(ValueError, match="from 0 up"):
        dt.entropy(counts=[-1, 2])
