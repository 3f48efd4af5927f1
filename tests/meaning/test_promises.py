"""What every score, vector and explanation of the models in the package promises."""

import multiprocessing
import threading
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
WIDTHS = {"fast": 576, "instant": 256}


@pytest.fixture(scope="module", params=WIDTHS)
def model(request):
    return samesay.load(request.param)


@given(texts, texts)
def test_range_symmetry_and_identity(model, left, right):
    score = model.score(left, right)
    assert 0 <= score <= 1
    assert model.score(right, left) == pytest.approx(score, abs=1e-7)
    assert model.score(left, left) == 1


@given(texts, texts)
def test_explanations_add_up_and_point_into_the_texts(model, left, right):
    explanation = model.explain(left, right)
    assert explanation.score == model.score(left, right)
    assert sum(explanation.parts.values()) == pytest.approx(explanation.score, abs=1e-5)
    linked = [span for link in explanation.links for span in (link.left, link.right)]
    for span in linked + explanation.unmatched:
        assert span.text == {"left": left, "right": right}[span.side][span.start : span.end] != ""
    assert all(0 <= link.score <= 1 for link in explanation.links)
    assert not set(linked) & set(explanation.unmatched)


def test_the_batch_changes_nothing(model):
    lefts = [*SENTENCES, *(f"회의 {number}번 기록입니다. " * 9 for number in range(63))]
    rights = lefts[1:] + lefts[:1]
    alone = [model.score(left, right) for left, right in zip(lefts, rights, strict=True)]
    assert model.score(lefts, rights).tolist() == alone
    assert np.diag(model.matrix(lefts, rights)).tolist() == alone
    np.testing.assert_array_equal(model.encode(lefts)[:6], [model.encode(text) for text in SENTENCES])


def test_vectors_have_unit_length(model):
    vectors = model.encode([*SENTENCES, "", "ok"])
    assert vectors.shape == (8, WIDTHS[model.name]) and vectors.dtype == np.float32
    np.testing.assert_allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-5)


def test_no_texts(model):
    assert (model.score([], []).shape, model.matrix([], ["a"]).shape, model.encode([]).shape) == (
        (0,),
        (0, 1),
        (0, WIDTHS[model.name]),
    )


@pytest.mark.parametrize("empty", ["", "   ", "\u200b"])
def test_an_empty_text_scores_0(model, empty):
    explanation = model.explain(empty, "창문을 닫아 주세요")
    assert (explanation.score, explanation.links) == (0, [])
    assert [span.text for span in explanation.unmatched] == ["창문을", "닫아", "주세요"]


def test_all_of_a_long_text_counts(model):
    start = "회의 기록입니다. " * 400
    explanation = model.explain(start + "승인", start + "반려")
    assert explanation.score < 1
    spans = explanation.unmatched + [link.right for link in explanation.links]
    assert "반려" in {span.text for span in spans}
    assert model.score(start + "승인", "승인") > model.score(start + "점심", "승인")


def test_a_text_past_the_limit_is_refused(model):
    with pytest.raises(samesay.InputError, match="Position 1 of `left` has 50,001 characters"):
        model.score(["a", "a" * (MAX_CHARACTERS + 1)], ["b", "b"])
    with pytest.raises(samesay.InputError, match="pieces; the limit"):
        model.score("ﷺ" * MAX_CHARACTERS, "b")


def test_outer_space_and_decomposed_hangul_change_nothing(model):
    assert model.score(" reset my pin\n", "change the PIN") == model.score("reset my pin", "change the PIN")
    decomposed = unicodedata.normalize("NFD", " 김밥 두 줄 주세요")
    explanation = model.explain("김밥 두 줄 주세요", decomposed)
    assert explanation.score == 1
    assert [link.right.text for link in explanation.links] == decomposed.split()


def test_different_unknown_tokens_do_not_match(model):
    assert model.score("🍕", "🚑") < 0.3
    assert model.score("I want 𓀀", "I want 𓀁") < model.score("I want 𓀀", "I want 𓀀.")


def test_texts_in_other_scripts_do_not_look_alike(model):
    texts = ["私は学生です", "今日は雨が降る", "Где мой заказ?", "Кошка спит дома", "أين طلبي", "मौसम अच्छा है"]
    unlike = ~np.eye(len(texts), dtype=bool)
    assert model.matrix(texts)[unlike].max() < 0.45
    vectors = model.encode(texts)
    assert (vectors @ vectors.T)[unlike].max() < 0.5


def test_half_an_emoji_reads_as_the_replacement_character(model):
    assert model.score(["좋아요 \ud83d", "ok"], ["좋아요 \ufffd", "ok"]).tolist() == [1, 1]


def test_missing_cells_name_their_position(model):
    with pytest.raises(samesay.InputError, match="Position 1"):
        model.encode(["택배 조회", float("nan"), None, "nan"])


def test_other_sequences_go_by_position(model):
    import pandas as pd
    import polars as pl

    words = SENTENCES[:4]
    filtered = pd.Series(["dropped", *words])[1:]
    for sequence in (filtered, np.array(words), pl.Series(words), tuple(words), iter(words)):
        assert model.score(sequence, words[::-1]).tolist() == model.score(words, words[::-1]).tolist()


@pytest.mark.parametrize(
    ("left", "right", "cause"),
    [
        ("a", ["b"], "two strings or two sequences"),
        (["a"], ["b", "c"], "pair by pair"),
        ({"a"}, ["b"], "not a set"),
    ],
)
def test_mismatched_arguments(model, left, right, cause):
    with pytest.raises(samesay.InputError, match=cause):
        model.score(left, right)


def test_threads_and_a_spawned_pool_give_the_serial_results(model):
    lefts, rights = SENTENCES * 4, SENTENCES[::-1] * 4
    serial = list(map(model.score, lefts, rights))
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(model.score, lefts, rights)) == serial
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(model.score, lefts, rights).result().tolist() == serial


def test_chunks_read_side_by_side_give_each_text_its_vector(monkeypatch):
    monkeypatch.setattr("samesay.encoders.table.Table.characters_at_once", 30)
    model, callers, counts = samesay.load("instant", threads=3), set(), []
    texts = [f"{number % 17}번 상자 box {number % 5}" for number in range(200)]
    vectors = model.encode(texts, lambda count: (callers.add(threading.get_ident()), counts.append(count)))
    assert np.array_equal(vectors, [model.encode(text) for text in texts])
    assert (sum(counts), callers) == (len(texts), {threading.get_ident()})
