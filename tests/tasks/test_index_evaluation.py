import json

import pytest
from sklearn.metrics import roc_auc_score

from samesay import Index, InputError, evaluate_index

QUERIES = ["red car now", "blue bus now", "red bus car", "other words", "more noise"]


@pytest.fixture
def index(bags):
    return Index.build(["red car", "blue bus"], bags, records=[{"id": 7, "rank": 8}, {"id": 8, "rank": 7}])


@pytest.mark.parametrize(
    ("expected", "by"),
    [
        (["Red car", "blue bus", "blue bus", None, "none"], None),
        ([0, 1, [1], float("nan"), ""], None),
        ([7.0, "8", 8, None, None], "id"),
    ],
)
def test_figures_and_the_threshold(index, expected, by):
    result = evaluate_index(index, QUERIES, expected, by=by, k=2)
    tops = [hits[0].score for hits in index.search(QUERIES)]
    assert (result.top_hit, result.recall) == (2 / 3, 1)
    assert result.auc == roc_auc_score([1, 1, 1, 0, 0], tops)
    assert max(tops[3:]) < result.threshold <= min(tops[:2])
    assert [(found.count, found.query) for found in result.confusions] == [(1, "red bus car")]
    results = result.to_pandas()["result"].tolist()
    assert [results.count(name) for name in ("right", "wrong", "lost", "refused")] == list(
        vars(result.recommended).values()
    )[1:]
    assert json.loads(json.dumps(result.to_dict()))["without_entry"] == 2


@pytest.mark.parametrize(
    ("expected", "by", "message"),
    [
        (["red car"] * 4 + ["red cra"], None, "the text 'red cra'"),
        ([7] * 5, None, "both 'id' and 'rank'"),
        ([7] * 5, "idd", "no column 'idd'"),
        ([7], None, "5 queries and 1 expected"),
    ],
)
def test_bad_labels_are_named(index, expected, by, message):
    with pytest.raises(InputError, match=message):
        evaluate_index(index, QUERIES, expected, by=by)
