"""How a text is typed does not change how it is read."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from samesay.meaning.folding import fold, traced
from samesay.text import normalise

WORDS = "배송 언제 와요? 카드를 정지해 주세요. 3만 원 두 개 반 시간".split()
WORDS += "ATM Straße refund isn't two kg ㅋㅋㅋ C# ㈜".split()
MARKS = "[ ] ( ) < > ** ~ ... ! :) - -- ' \" ★ ½ 𓀀 ．".split()
sentences = st.lists(st.sampled_from(WORDS), min_size=1, max_size=8).map(" ".join)
anything = st.lists(st.sampled_from([*WORDS, *MARKS, " ", " "]), max_size=12).map("".join) | st.text(
    max_size=20
)


@given(sentences, st.sampled_from(["[{}]", "({})", "<{}>", "**{}**", "“{}”", "{}!!!", "★ {} ★", "{}~"]))
def test_case_korean_spacing_and_decoration_fold_away(text, wrapper):
    unspaced = re.sub("(?<=[가-힣]) | (?=[가-힣])", "", text)
    plain, *others = fold([text, text.upper(), unspaced, wrapper.format(text)])
    assert [other.rstrip("!") for other in others] == [plain] * 3


@given(st.lists(anything.map(normalise), max_size=5))
def test_tracing_agrees_with_folding_in_bulk(texts):
    for text, folded in zip(texts, fold(texts), strict=True):
        alone, origins = traced(text)
        assert alone == folded
        assert bool(folded) == bool(text)
        assert len(origins) == len(folded)
        assert origins == sorted(origins)
        assert all(0 <= start < end <= len(text) for start, end in origins)


@pytest.mark.parametrize(
    "texts",
    [
        ("C#", "C"),
        ("x < 5", "x > 5"),
        ("ok :)", "ok :("),
        ("1~3", "13"),
        ("2*3", "2 3"),
        ("10²", "102"),
        ("A-", "A+"),
        ("AAA battery", "AA battery"),
    ],
)
def test_marks_that_mean_something_stay(texts):
    assert len(set(fold(texts))) == 2


@pytest.mark.parametrize(
    "texts",
    [("Flour 2kg", "flour 2000 g"), ("90 minutes", "an hour and a half"), ("5천 원입니다", "5,000원입니다")],
)
def test_equal_amounts_are_spelt_alike(texts):
    assert len(set(fold(texts))) == 1
