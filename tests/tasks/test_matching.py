import json

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.feature_extraction.text import TfidfVectorizer

from samesay import InputError, match
from samesay.tasks import lexical
from samesay.tasks.identifiers import Identifiers, agreement

names = st.lists(
    st.lists(st.sampled_from(["ab", "cd", "abc", "7", "x12y", "-"]), max_size=3).map(" ".join), max_size=12
)


@given(names, names, st.booleans())
def test_every_row_is_accounted_for_once(bags, left, right, one_to_one):
    result = match(left, right, bags, one_to_one=one_to_one)
    matched = {at: hit.position for at, hit in enumerate(result) if hit}
    doubted = [doubt.position for doubt in result.doubtful]
    assert sorted([*matched, *doubted, *result.unmatched_left]) == list(range(len(left)))
    assert sorted({*matched.values(), *result.unmatched_right}) == list(range(len(right)))
    assert not one_to_one or len(set(matched.values())) == len(matched)
    for text in {text for text in left if text}:
        exact = sum(left[at] == right[other] == text for at, other in matched.items())
        assert exact == (
            min(left.count(text), right.count(text)) if one_to_one else left.count(text) * (text in right)
        )
    assert len(result.to_pandas()) == len(json.loads(json.dumps(result.to_dict()))["matches"]) == len(left)


def test_spelling_is_scikit_learns_tf_idf():
    left, right = (
        ["Sony WH-1000XM4", "삼성 전자(주)", "a"],
        ["sony wh1000xm4 black", "(주)삼성전자", "b", "sonny"],
    )

    def grams(text):
        text = f" {lexical.squashed(text)} "
        return [text[at : at + size] for size in (2, 4) for at in range(len(text) - size + 1)]

    vectors = TfidfVectorizer(analyzer=grams, binary=True).fit_transform(left + right)
    # Padding makes the table of hashes wide enough that none collide.
    ours, theirs = lexical.term_vectors(left, [text + "." * 9999 for text in right])
    found = lexical.cosines(ours, theirs, *np.divmod(np.arange(12), 4))
    assert found == pytest.approx((vectors[:3] @ vectors[3:].T).toarray().ravel(), abs=1e-5)
    assert list(zip(*lexical.sharing_rare_terms(ours, theirs, 1), strict=True)) == [(0, 0), (1, 1)]


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("Sony WH-1000XM4 black", "소니 WH 1000XM4 30시간", 1),
        ("Sony WH-1000XM4", "Sony WH-1000XM5", -1),
        ("Lens A350", "Lens A3500", -1),
        ("Galaxy SM-S921 128GB", "Galaxy SM-S921 256 GB", -1),
        ("콜라 0.5L 24개", "콜라 500ml x 24", 0),
        ("우유 1kg", "우유 1g", -1),
        ("TV 1,200 W", "TV 1200W 55 inch", 0),
        ("06236 테헤란로 152", "06236 테헤란로 125", -1),
        ("101동 202호", "202동 101호", -1),
    ],
)
def test_model_numbers_and_sizes(left, right, expected):
    ours, theirs = Identifiers.of(left), Identifiers.of(right)
    assert agreement(ours, theirs) == agreement(theirs, ours) == expected


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_several_columns_and_the_doubtful(bags, frame):
    left = frame({"name": ["acme big phone", "acme big phone", "garden hose"], "gb": [128.0, 512.0, None]})
    right = frame({"title": ["acme big phone"] * 2 + ["desk"], "size": [256, 128, 1], "id": ["p", "q", "r"]})
    result = match(left, right, bags, on=["name", "gb"], right_on=["title", "size"], threshold=0.5)
    assert [hit and hit.record["id"] for hit in result] == ["q", None, None]
    assert (result.unmatched_right, 2 in result.unmatched_left) == ([0, 2], True)
    (doubt,) = match(["the acme big phone in black 128"], ["the acme big phone in black 256"], bags).doubtful
    assert doubt.reason == "numbers differ"


def test_a_legal_form_does_not_count(bags):
    result = match(
        ["(주)한빛전자", "Acme Inc."], ["한빛전기(주)", "ACME Corporation", "한빛전자 주식회사"], bags
    )
    assert [hit.position for hit in result] == [2, 1]


def test_a_tie_is_left_to_a_person(bags):
    result = match(["acme big phone"], ["acme big phone x y", "acme big phone y x"], bags)
    assert (result, result.doubtful[0].reason) == ([None], "another is as close")
    assert [doubt.reason for doubt in match(["a b c", "a b c"], ["a b c"], bags).doubtful] == [
        "taken by another row"
    ]


@pytest.mark.parametrize(
    ("left", "options", "message"),
    [
        ("one text", {}, "sequence of strings"),
        (["a", None], {}, "Position 1 of `left`"),
        ([{"a": 1, "b": 2}], {}, "with `on`.*a, b"),
        ([{"a": 1}], {"on": "c"}, "no column 'c'"),
        (["a"], {"threshold": 2}, "from 0 to 1"),
    ],
)
def test_bad_input_is_named(bags, left, options, message):
    with pytest.raises(InputError, match=message):
        match(left, ["a"], bags, **options)
