"""Each saved architecture keeps the promises of every model."""

import pickle
import shutil
import unicodedata
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samesay
from samesay.architectures.cross_encoder import Joiner
from samesay.architectures.morphemes import split_morphemes

TEXTS = [
    "red dog saw fish",
    "big cat eats bread",
    "개가 사람을 물었다",
    "dog",
    "",
    "river " * 70 + "gate",
    "🍕",
]


def test_scores_are_symmetric_bounded_and_free_of_the_batch(trained):
    matrix = trained.model.matrix(TEXTS)
    assert np.array_equal(matrix, matrix.T)
    assert np.array_equal(matrix == 1, np.eye(len(TEXTS), dtype=bool))
    assert matrix.min() == 0
    assert np.count_nonzero(matrix[TEXTS.index("")]) == 1
    alone = [[trained.model.score(left, right) for right in TEXTS] for left in TEXTS[:3]]
    np.testing.assert_allclose(alone, matrix[:3], atol=2e-6)


def test_no_texts(trained):
    assert trained.model.score([], []).shape == (0,)
    assert trained.model.matrix([], []).shape == (0, 0)


@pytest.mark.parametrize("place", [0, 150, 299])
def test_every_part_of_a_long_text_reaches_the_network(trained, place):
    words = ["red", "dog", "saw", "fish", "river"] * 60
    changed = [*words[:place], "cat", *words[place + 1 :]]
    prepared = trained.model.prepare([" ".join(words), " ".join(changed), "big cat eats bread"])
    before, after = trained.model.breakdown(prepared, prepared, [0, 1], [2, 2])[1]["sentence"]
    assert before != after


def test_unknown_words_match_only_themselves(trained):
    prepared = trained.model.prepare(["🍕", "🚑", "🍕 🍕"])
    different, same = trained.model.breakdown(prepared, prepared, [0, 0], [1, 2])[1]["alignment"]
    assert different < 0.5
    assert same == pytest.approx(1, abs=1e-3)


def test_the_score_is_equation_ten(trained):
    model = trained.model
    explanation = model.explain("red dog saw fish", "big dog eats fish")
    prepared = model.prepare([explanation.left, explanation.right])
    found = model.breakdown(prepared, prepared, [0], [1])[1]
    assert explanation.parts == pytest.approx(
        {
            "sentence": model.alpha * found["sentence"][0],
            "alignment": (1 - model.alpha) * found["alignment"][0],
        }
    )
    assert explanation.score == pytest.approx(sum(explanation.parts.values()), abs=1e-6)
    assert ("dog", "dog") in [(link.left.text, link.right.text) for link in explanation.links]


def test_the_alignment_is_equations_seven_to_nine(trained_as):
    model = trained_as("lstm").model
    texts = ["red dog saw dog and fish", "big cat saw the river"]
    left, right = (
        model.vectors.look_up(model.vectors.codes(split_morphemes(text).forms)).numpy() for text in texts
    )
    cosines = left @ right.T / np.outer(np.linalg.norm(left, axis=1), np.linalg.norm(right, axis=1))
    prepared = model.prepare(texts)
    recalls = (
        np.average(cosines.max(axis), weights=np.square(side).sum(1))
        for axis, side in enumerate([right, left])
    )
    expected = sum(recalls) / 2
    assert model.breakdown(prepared, prepared, [0], [1])[1]["alignment"] == pytest.approx(
        [expected], abs=1e-6
    )


def test_morphemes_link_whole_words_of_the_text_as_given(trained_as):
    left = unicodedata.normalize("NFD", " 사람이  김밥을 먹었다")
    explanation = trained_as("capsule").model.explain(left, "김밥은 사람이 먹었다 🚑")
    linked = {(unicodedata.normalize("NFC", link.left.text), link.right.text) for link in explanation.links}
    assert {("사람이", "사람이"), ("먹었다", "먹었다")} <= linked
    assert "🚑" in [span.text for span in explanation.unmatched]


@given(left=st.text(max_size=12), right=st.text("가했다 이.a1😀ㅋ", max_size=12))
def test_any_text_is_explained(trained_as, left, right):
    explanation = trained_as("lstm").model.explain(left, right)
    assert sum(explanation.parts.values()) == pytest.approx(explanation.score, abs=1e-5)
    for link in explanation.links:
        assert left[link.left.start : link.left.end] == link.left.text
        assert right[link.right.start : link.right.end] == link.right.text


def test_keys_find_the_likely_match(trained):
    keys = trained.model.keys(trained.model.prepare(["red dog saw fish", "red dog saw bread", "big cat", ""]))
    assert keys.dtype == np.float32
    assert np.linalg.norm(keys, axis=1).max() <= 1 + 1e-6
    assert keys[0] @ keys[1] > keys[0] @ keys[2]


def test_threads_and_copies_give_the_serial_scores(trained):
    expected = [trained.model.score(TEXTS[0], text) for text in TEXTS]
    copy = pickle.loads(pickle.dumps(trained.model))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda text: copy.score(TEXTS[0], text), TEXTS)) == expected
    assert copy.identity == trained.model.identity
    assert Path(copy.name) == trained.folder.resolve()


@settings(max_examples=200)
@given(sizes=st.tuples(st.integers(0, 60), st.integers(0, 60)))
def test_joined_windows_fit_and_hold_both_texts(trained_as, sizes):
    splitter = trained_as("cross-encoder").model._alone.reader.encoder.splitter
    join = Joiner(splitter, 24)
    left, right = list(range(100, 100 + sizes[0])), list(range(200, 200 + sizes[1]))
    windows = list(join(left, right))
    assert windows == list(join(right, left))
    assert all(len(window.ids) + len(splitter.closing) <= 24 for window in windows)
    assert {window.ids[place] for window in windows for place in (*window.first, *window.second)} == {
        *left,
        *right,
    }
    assert (len(windows) == 1) == (sum(sizes) <= 21)


@pytest.mark.parametrize(("name", "score"), [("lstm", 0.3556), ("cross-encoder", 0.5025)])
def test_format_one_still_opens(name, score):
    """Toy folders with random weights, as the first release wrote them. Never write them again."""
    model = samesay.load(Path(__file__).with_name("format-1") / name)
    assert model.score("red dog saw fish", "big cat saw 🍕") == pytest.approx(score, abs=2e-3)


def test_a_damaged_folder_is_named(trained_as, tmp_path):
    folder = shutil.copytree(trained_as("lstm").folder, tmp_path / "copy")
    path = next(folder.rglob("network.safetensors"))
    path.write_bytes(bytes(path.stat().st_size))
    with pytest.raises(samesay.ModelError, match="copy is damaged"):
        samesay.load(folder)
