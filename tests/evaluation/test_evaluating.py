import json

import numpy as np
import pandas as pd
import pytest

from samesay.errors import InputError
from samesay.evaluation import evaluate, read_rated_pairs
from samesay.measure import Measure
from samesay.prepared import Prepared


class Product(Measure):
    """Texts are numbers, and the score of two is their product."""

    name = identity = "product"
    _explain = keys = None

    def _prepare(self, texts, progress):
        progress(len(texts))
        return Prepared({"number": np.array(texts, float)}, {})

    def _compare(self, left, right, rows, columns):
        return left.fixed["number"][rows] * right.fixed["number"][columns]


def test_errors_and_worst_pairs_across_chunks(monkeypatch):
    monkeypatch.setattr("samesay.measure._CHARACTERS_AT_ONCE", 20)
    counts, ratings = [], pd.Series([1, 5, 3, 4], index=[9, 8, 7, 6])
    found = evaluate([".2", ".5", ".6", ".9"], ["1"] * 4, ratings, Product(), worst=2, progress=counts.append)
    assert (found.pairs, found.auc, sum(counts)) == (4, None, 8)
    assert found.mae == pytest.approx(0.6 / 4)
    assert found.spearman == pytest.approx(0.4)
    assert [(miss.position, miss.left, miss.rating) for miss in found.worst] == [(1, ".5", 5), (3, ".9", 4)]
    assert "Position 1: rated 5" in str(found)


def test_yes_or_no_labels_from_a_file_give_an_auc(tmp_path):
    (tmp_path / "a.csv").write_text("text1,text2,label\n.1,1,no\n.4,1,yes\n.5,1,no\n.9,1,yes\n")
    found = evaluate(*read_rated_pairs(tmp_path / "a.csv"), Product())
    assert found.to_dict()["auc"] == 0.75
    assert found.intervals["auc"][0] <= 0.75 <= found.intervals["auc"][1]


def test_constant_scores_have_no_correlation():
    found = evaluate([".5", ".5"], ["1", "1"], [1, 2], Product())
    assert json.loads(json.dumps(found.to_dict(), allow_nan=False))["pearson"] is None
    assert "undefined" in str(found)


@pytest.mark.parametrize(
    ("ratings", "message"),
    [([3, 3], "rated 3"), ([1, 2, 3], "3 ratings"), ([], "no ratings"), ([1, None], "Position 1")],
)
def test_unusable_ratings_are_refused(ratings, message):
    with pytest.raises(InputError, match=message):
        evaluate([".1", ".2"], ["1", "1"], ratings, Product())
