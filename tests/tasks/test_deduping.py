import json
import tracemalloc
import unicodedata

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import samesay
from samesay import InputError, ModelError, Removed, dedupe

texts_of = st.lists(st.lists(st.sampled_from("abcde"), max_size=4).map(" ".join), max_size=24)


@given(texts_of, st.floats(0.3, 1))
def test_it_is_the_greedy_pass_over_all_pairs(bags, texts, threshold):
    scores, kept = bags.matrix(texts).astype(float), []
    for position, text in enumerate(texts):
        if not text or not any(texts[at] and scores[position, at] >= threshold for at in kept):
            kept.append(position)
    result = dedupe(texts, bags, threshold=threshold, guard=False)
    assert result.kept == kept
    assert [row.position for row in result.removed] == sorted(set(range(len(texts))) - set(kept))
    for row in result.removed:
        assert row.kept_position in kept and row.kept_position < row.position
        assert row.score == scores[row.position, row.kept_position] >= threshold


@given(texts_of, texts_of, st.floats(0.3, 1))
def test_against_removes_only_repeats_of_the_others(bags, texts, others, threshold):
    scores = bags.matrix(texts, others).astype(float) * np.array([bool(text) for text in others])
    result = dedupe(texts, bags, threshold=threshold, against=others, guard=False)
    best = scores.max(axis=1, initial=0)
    assert [(row.position, row.score) for row in result.removed] == [
        (at, score) for at, score in enumerate(best) if score >= threshold
    ]
    assert all(scores[row.position, row.kept_position] == row.score for row in result.removed)


def test_a_chain_is_not_followed(bags):
    texts = ["a b c d e f", "c d e f g h", "e f g h i j"]
    near, far = bags.matrix(texts)[1].min(), bags.score(texts[0], texts[2])
    assert dedupe(texts, bags, threshold=(near + far) / 2, guard=False).kept == [0, 2]


def test_a_group_larger_than_any_list_of_candidates_keeps_one(bags):
    texts = ["a b c d e f g h far off", *(f"a b c d e f g h same own{at}" for at in range(1500))]
    threshold = float(bags.matrix(texts[:1], texts).min())
    assert dedupe(texts, bags, threshold=threshold, guard=False).kept == [0]


def test_many_copies_take_memory_by_the_row(bags):
    tracemalloc.start()
    result = dedupe(["영수증 재발급"] * 50_000, bags)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert result.kept == [0] and result.removed[-1] == Removed(49_999, 0, 1.0)
    assert peak < 50_000 * 600


def test_spellings_of_one_text_are_copies_but_empty_rows_stay(bags):
    text = "김밥 두 줄 주세요"
    result = dedupe(["", text, f" {text} ", unicodedata.normalize("NFD", text), "  "], bags)
    assert result.kept == [0, 1, 4]
    assert json.loads(json.dumps(result.to_dict()))["removed"][1] == {
        "position": 3,
        "kept_position": 1,
        "score": 1,
    }


def test_the_guard_spares_a_row_whatever_its_score_and_finds_its_true_keeper(bags):
    texts = ["the dog chased the cat", "the cat chased the dog", "The cat chased the dog."]
    result = dedupe(texts, bags, threshold=0.1)
    assert [(row.position, row.kept_position, row.difference) for row in result.spared] == [(1, 0, "roles")]
    assert [(row.position, row.kept_position) for row in result.removed] == [(2, 1)]
    columns = result.to_columns()
    assert (columns["kept"], columns["kept_position"]) == ([True, True, False], [None, 0, 1])
    assert columns["reason"][1] == "The roles or the order differ: cat chased the dog, dog chased the cat"


def test_structure_is_refused_without_a_threshold():
    with pytest.raises(InputError, match="'structure' has no threshold"):
        dedupe(["a", "b"], "structure")


def test_the_default_keeps_what_differs_and_removes_what_does_not(fast):
    distinct = [
        *("주차가 됩니다", "주차가 안 됩니다", "Pets are allowed", "Pets aren't allowed"),
        *("3만 원을 보냈어요", "8만 원을 보냈어요", "Gate 12 is open", "Gate 21 is open"),
        *("회의 기록입니다. " * 400 + ending for ending in ("승인", "반려")),
        *("🍕", "🚑", "비밀번호를 바꾸고 싶어요", "A man is playing the guitar."),
    ]
    result = dedupe([*distinct, "비밀번호를 바꾸고 싶습니다.", "A man plays a guitar"], fast)
    assert result.kept == list(range(len(distinct)))
    assert [row.kept_position for row in result.removed] == [12, 13]


@pytest.mark.parametrize("against", [False, True])
def test_skipping_what_the_guard_would_keep_changes_no_row(bags, monkeypatch, against):
    words = "좋은 영화 서울 서울에서 김민수 김민수가 내일 안 재밋엇당 ㅋㅋ".split()
    words += "Tom Syria Syrian X-Men Xmen 3 three film films".split()
    chance = np.random.default_rng(0)
    texts = [" ".join(chance.choice(words, chance.integers(0, 6))) for _ in range(400)]
    options = {"threshold": 0.6, "against": texts[250:] if against else None}
    whole, counts = dedupe(texts[:250], bags, **options), []
    monkeypatch.setattr("samesay.tasks.deduping.SKIP_FROM", 1)
    skipping = dedupe(texts[:250], bags, **options, progress=counts.append)
    assert (skipping.kept, skipping.removed) == (whole.kept, whole.removed)
    assert sum(counts) == 3 * 250 + 2 * 150 * against


def test_progress_counts_each_text_in_each_pass(bags):
    texts, counts = ["a", "", "a", "b c"], []
    for task in (dedupe, samesay.cluster, lambda texts, **options: samesay.cluster(texts, 2, **options)):
        for given_texts, passes in (
            (texts, 2 + (task is dedupe)),
            (samesay.Collection.build(texts, bags), 1),
        ):
            counts.clear()
            task(given_texts, model=bags, progress=counts.append)
            assert sum(counts) == passes * len(texts)


def test_bad_input_is_named(bags, last_word):
    with pytest.raises(InputError, match="Position 1 of `against`"):
        dedupe(["a"], bags, against=["택배 조회", float("nan"), None, "nan"])
    for threshold in (85, -0.1, float("nan"), "0.9"):
        with pytest.raises(InputError, match="from 0 to 1"):
            dedupe(["a"], bags, threshold=threshold)
    with pytest.raises(ModelError, match=r"'bags'.*'last-word'"):
        dedupe(samesay.Collection.build(["a"], bags), last_word)
