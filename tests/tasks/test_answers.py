"""An index of questions and answers, with a threshold and filters."""

import runpy
from pathlib import Path

import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay import Index, InputError

Letters = runpy.run_path(str(Path(__file__).parents[1] / "test_measure.py"))["Letters"]
text = st.text("abcdef?", max_size=4)
entries_of = st.lists(st.tuples(text, text, st.sampled_from(["Seoul", "Busan"])), max_size=8)


@given(st.lists(entries_of, max_size=4), st.text("abcdef?", min_size=1, max_size=4), st.data())
def test_search_joins_score_and_relevance_over_the_allowed_entries(batches, query, data):
    model, entries = Letters(), []
    index = Index.build([], model)
    for batch in batches:
        questions, answers = [entry[0] for entry in batch], [entry[1] for entry in batch]
        index.add(
            questions if any(questions) or not any(answers) else None,
            answers=answers if any(answers) else None,
            records=[{"shop": shop} for _, _, shop in batch],
        )
        entries += batch
    k, least = data.draw(st.integers(1, 6)), data.draw(st.sampled_from([0, 0.5]))
    shop = data.draw(st.sampled_from([None, "Seoul"]))
    scores = []
    for question, answer, _ in entries:
        score, relevance = model.matrix([query], [question])[0], model.relevance(query, [answer])
        scores += (
            score + (1 - score) * (0.3 * relevance + 0.65 * relevance**4) if question else relevance
        ).tolist()
    expected = [at for at, entry in enumerate(entries) if scores[at] >= least and shop in (None, entry[2])]
    hits = index.search(query, k, threshold=least, where=shop and {"shop": shop})
    assert [(hit.position, hit.score) for hit in hits] == [
        (at, scores[at]) for at in sorted(expected, key=lambda at: -scores[at])[:k]
    ]


def test_answers_are_saved_changed_and_prepared_anew(bags, last_word, tmp_path):
    Index.build(["how to pay", ""], bags, answers=["cards or kakaopay", "we ship abroad"]).save(tmp_path)
    for index in (Index.load(tmp_path, bags), Index.load(tmp_path, last_word, rebuild=True)):
        (hit,) = index.search("kakaopay", 1)
        assert (hit.text, hit.answer, hit.matched) == ("how to pay", "cards or kakaopay", "answer")
        assert index.explain("kakaopay", hit).right == hit.answer
        assert index.search("how to pay", 1)[0].matched == "text"
        index.remove(0)
        assert index.add(["opening hours"]) == [2]
        assert index.texts == ["we ship abroad", "opening hours"]


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_records_come_from_a_frame_and_hits_go_to_one(bags, frame):
    records = frame({"shop": ["Seoul", None, "Busan"], "floor": [1.0, None, 3.0]})
    index = Index.build(["red car", "red bus", "red van"], bags, records=records)
    assert index.search("red bus", 1)[0].record == {"shop": None, "floor": None}
    for where in (
        {"floor": 3},
        {"floor": "3"},
        {"shop": ["busan", "Daegu"]},
        {"shop": "Busan", "floor": [1, 3]},
    ):
        assert index.search("red car", where=where).to_pandas()["hit"].tolist() == ["red van"]
    found = index.search(["red car", "x"], 2, threshold=0.9).to_polars()
    assert found.select("query", "rank", "hit_shop").rows() == [(0, 1, "Seoul"), (1, None, None)]
    assert index.to_pandas().shape == (3, 4)


def test_a_list_in_a_record_has_each_of_its_values(bags):
    index = Index.build(["a", "b"], bags, records=[{"tags": ["x", "y"]}, {"tags": []}])
    assert [hit.text for hit in index.search("b", where={"tags": "y"})] == ["a"]


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda index: index.search("a", where={"shpo": "Seoul"}), "no column 'shpo'.*have: shop"),
        (lambda index: index.search("a", where="shop=Seoul"), "must be a dictionary"),
        (lambda index: index.search("a", where={"shop": {"$ne": 1}}), "a value or a list"),
        (lambda index: index.search("a", threshold=60), "from 0 to 1"),
        (lambda index: index.add(), "questions, answers or both"),
        (lambda index: index.add(["a"], answers=["b", "c"]), "1 questions but 2 answers"),
        (lambda index: index.add(answers=["b", None]), "Position 1 of `answers`"),
    ],
)
def test_bad_input_is_named(bags, call, message):
    with pytest.raises(InputError, match=message):
        call(Index.build(["red car"], bags, records=[{"shop": "Seoul"}]))
