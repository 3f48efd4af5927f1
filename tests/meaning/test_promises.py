"""What every score, vector and explanation of the default model promises."""

import multiprocessing
import unicodedata
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesay
from samesay.text import MAX_CHARACTERS

WORDS = "개가 사람을 사람이 개를 물었다 안 3만 원을 the dog bit man not isn't 12 and , ?".split()
WORDS += ["🍕", "👩‍👧", "好吗", "e\u0301", "<s>", "\u200b", "\n"]
texts = st.lists(st.sampled_from(WORDS), max_size=9).map(" ".join) | st.text(max_size=25)
SENTENCES = ["환불 되나요?", "환불받고 싶어요", "reset my pin", "I forgot my PIN code", "ok", "river " * 200]


@given(texts, texts)
def test_range_symmetry_and_identity(fast, left, right):
    score = fast.score(left, right)
    assert 0 <= score <= 1
    assert fast.score(right, left) == pytest.approx(score, abs=1e-7)
    assert fast.score(left, left) == 1


@given(texts, texts)
def test_explanations_add_up_and_point_into_the_texts(fast, left, right):
    explanation = fast.explain(left, right)
    assert explanation.score == fast.score(left, right)
    assert sum(explanation.parts.values()) == pytest.approx(explanation.score, abs=1e-5)
    linked = [span for link in explanation.links for span in (link.left, link.right)]
    for span in linked + explanation.unmatched:
        assert span.text == {"left": left, "right": right}[span.side][span.start : span.end] != ""
    assert all(0 <= link.score <= 1 for link in explanation.links)
    assert not set(linked) & set(explanation.unmatched)


def test_the_batch_changes_nothing(fast):
    lefts = [*SENTENCES, *(f"회의 {number}번 기록입니다. " * 9 for number in range(63))]
    rights = lefts[1:] + lefts[:1]
    alone = [fast.score(left, right) for left, right in zip(lefts, rights, strict=True)]
    assert fast.score(lefts, rights).tolist() == alone
    assert np.diag(fast.matrix(lefts, rights)).tolist() == alone
    np.testing.assert_array_equal(fast.encode(lefts)[:6], [fast.encode(text) for text in SENTENCES])


def test_vectors_have_unit_length(fast):
    vectors = fast.encode([*SENTENCES, "", "ok"])
    assert vectors.shape == (8, 384) and vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_no_texts(fast):
    assert (fast.score([], []).shape, fast.matrix([], ["a"]).shape, fast.encode([]).shape) == (
        (0,),
        (0, 1),
        (0, 384),
    )


@pytest.mark.parametrize("empty", ["", "   ", "\u200b"])
def test_an_empty_text_scores_0(fast, empty):
    explanation = fast.explain(empty, "창문을 닫아 주세요")
    assert (explanation.score, explanation.links) == (0, [])
    assert [span.text for span in explanation.unmatched] == ["창문을", "닫아", "주세요"]


def test_all_of_a_long_text_counts(fast):
    start = "회의 기록입니다. " * 400
    explanation = fast.explain(start + "승인", start + "반려")
    assert explanation.score < 1
    spans = explanation.unmatched + [link.right for link in explanation.links]
    assert "반려" in {span.text for span in spans}
    assert fast.score(start + "승인", "승인") > fast.score(start + "점심", "승인")


def test_a_text_past_the_limit_is_refused(fast):
    with pytest.raises(samesay.InputError, match="Position 1 of `left` has 50,001 characters"):
        fast.score(["a", "a" * (MAX_CHARACTERS + 1)], ["b", "b"])
    with pytest.raises(samesay.InputError, match="pieces; the limit"):
        fast.score("ﷺ" * MAX_CHARACTERS, "b")


def test_outer_space_and_decomposed_hangul_change_nothing(fast):
    assert fast.score(" reset my pin\n", "change the PIN") == fast.score("reset my pin", "change the PIN")
    decomposed = unicodedata.normalize("NFD", " 김밥 두 줄 주세요")
    explanation = fast.explain("김밥 두 줄 주세요", decomposed)
    assert explanation.score == 1
    assert [link.right.text for link in explanation.links] == decomposed.split()


def test_different_unknown_tokens_do_not_match(fast):
    assert fast.score("🍕", "🚑") < 0.3
    assert fast.score("I want 𓀀", "I want 𓀁") < fast.score("I want 𓀀", "I want 𓀀.")


def test_half_an_emoji_reads_as_the_replacement_character(fast):
    assert fast.score(["좋아요 \ud83d", "ok"], ["좋아요 \ufffd", "ok"]).tolist() == [1, 1]


def test_missing_cells_name_their_position(fast):
    with pytest.raises(samesay.InputError, match="Position 1"):
        fast.encode(["택배 조회", float("nan"), None, "nan"])


def test_other_sequences_go_by_position(fast):
    import pandas as pd
    import polars as pl

    words = SENTENCES[:4]
    filtered = pd.Series(["dropped", *words])[1:]
    for sequence in (filtered, np.array(words), pl.Series(words), tuple(words), iter(words)):
        assert fast.score(sequence, words[::-1]).tolist() == fast.score(words, words[::-1]).tolist()


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        ("a", ["b"], "two strings or two sequences"),
        (["a"], ["b", "c"], "pair by pair"),
        ({"a"}, ["b"], "not a set"),
    ],
)
def test_mismatched_arguments(fast, left, right, cause):
    with pytest.raises(samesay.InputError, match=cause):
        fast.score(left, right)


def test_threads_and_a_spawned_pool_give_the_serial_results(fast):
    lefts, rights = SENTENCES * 4, SENTENCES[::-1] * 4
    serial = list(map(fast.score, lefts, rights))
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(fast.score, lefts, rights)) == serial
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(fast.score, lefts, rights).result().tolist() == serial
