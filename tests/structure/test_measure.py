import csv
import json
import multiprocessing
import shutil
import subprocess
import sys
import tracemalloc
import unicodedata
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from safetensors.numpy import load_file

import samesay
from samesay.structure import SHIPPED
from samesay.structure.migration import migrate
from samesay.structure.reading import Reading
from samesay.structure.vectors import SenseVectors
from samesay.structure.vocabulary import Vocabulary
from samesay.text import MAX_CHARACTERS, word_spans

WORDS = "개가 사람을 물었다 안 어디야 3만 ㅋㅋ the dog bit a man not isn't it's who 12 love :( , ? 🍕 "
WORDS += "👩‍👧 好吗 e\u0301 \u200b \n"
texts = st.lists(st.sampled_from(WORDS.split(" ")), max_size=12).map(" ".join) | st.text(max_size=25)
SENTENCES = [
    "환불 되나요?",
    "iPhone 배터리가 너무 빨리 닳아요 ㅠㅠ",
    "reset my pin",
    "I sooo love it!!",
    "ok",
    "river " * 300,
]
DENTIST, PLUMBER = (
    "Can anyone recommend a good dentist in Boston?",
    "Does somebody know a cheap plumber near Leeds?",
)
FORMAT_1 = Path(__file__).with_name("format-1")


@pytest.fixture(scope="module", params=["exact", "greedy", "greedy-lsps", "paper"])
def model(request):
    return samesay.load("structure", method=request.param)


def links(explanation):
    return [(link.left.text, link.right.text) for link in explanation.links]


@given(texts, texts)
def test_range_symmetry_and_identity(model, left, right):
    assert 0 <= model.score(left, right) == model.score(right, left) <= 1
    assert model.score(left, left) == 1


@given(texts, texts)
def test_explanations_add_up_and_point_at_whole_words(model, left, right):
    explanation = model.explain(left, right)
    assert explanation.score == model.score(left, right)
    assert sum(explanation.parts.values()) == pytest.approx(explanation.score, abs=1e-5)
    assert abs(explanation.parts.get("limit", 0)) < 2e-4
    linked = [span for link in explanation.links for span in (link.left, link.right)]
    for span in linked + explanation.unmatched:
        text = left if span.side == "left" else right
        assert span.text == text[span.start : span.end] != ""
        if text.isascii() and text.isprintable():
            assert not any(
                start < cut < stop for start, stop in word_spans(text) for cut in (span.start, span.end)
            )
    for link in explanation.links:
        assert 0 < link.score <= 1 and sum(link.parts.values()) == pytest.approx(link.score)
    assert not set(linked) & set(explanation.unmatched)


@pytest.mark.parametrize("method", ["exact", "greedy", "greedy-lsps"])
def test_the_papers_cat_and_mouse(method):
    model = samesay.load("structure", method=method)
    same_build = model.score("A cat chases a mouse", "A mouse chases a cat")
    same_meaning = model.score("A cat chases a mouse", "A mouse is chased by a cat")
    assert same_build > same_meaning + 0.05


@pytest.mark.parametrize(
    ("text", "same_frame", "same_words"),
    [
        ("철수가 사과를 먹었다", "영희가 책을 읽었다", "철수야 사과 먹을래?"),
        (
            "The kids are playing in the garden",
            "The students are reading in the library",
            "In the garden? Kids, playing!",
        ),
        (DENTIST, PLUMBER, "My dentist in Boston is good"),
        (
            "The zorbs were glimping a frabble",
            "The cooks were baking a cake",
            "Frabble: glimping zorbs, a the",
        ),
    ],
)
def test_the_frame_outweighs_the_words(structure, text, same_frame, same_words):
    assert structure.score(text, same_frame) > structure.score(text, same_words) + 0.25


@pytest.mark.parametrize(
    ("left", "right", "frame"),
    [
        (DENTIST, PLUMBER, ("Can anyone … a … in …?", "Does somebody … a … near …?")),
        ("철수가 사과를 먹었다", "영희가 책을 읽었다", ("…가 …를 …었다", "…가 …을 …었다")),
        ("Thanks for the quick reply!", "Thanks for the lovely gift!", ("Thanks for the …!",) * 2),
        ("커피랑 녹차 중에 뭐 마실래?", "버스랑 택시 중에 뭐 탈래?", ("…랑 … 중에 뭐 …래?",) * 2),
        ("iPhone을 3시에 샀어요", "책을 5시에 봤어요", ("…을 …에 …어요",) * 2),
        ("steel kettle", "cotton towel", None),
    ],
)
def test_the_shared_frame(structure, left, right, frame):
    explanation = structure.explain(left, right)
    assert explanation.frame == frame
    for shown in (str(explanation), explanation.to_html()):
        assert all(side in shown for side in frame or ())


def test_links_are_phrases(structure):
    assert ("a good dentist", "a cheap plumber") in links(structure.explain(DENTIST, PLUMBER))


def test_texts_in_an_unknown_script_match_only_by_their_words(structure):
    assert (
        structure.score("Где мой заказ", "Кошка спит дома")
        < 0.15
        < structure.score("Где мой заказ", "Где мой кот")
    )


def test_the_examples_cluster_by_purpose(structure):
    asked = ["Is the sofa in stock?", "Is this lamp on sale?", "Does the tent come in green?"]
    requested = ["Please return the sofa.", "Please wrap this lamp.", "Please send the tent today."]
    assert samesay.cluster(asked + requested, model=structure).labels in (
        [0, 0, 0, 1, 1, 1],
        [1, 1, 1, 0, 0, 0],
    )


def test_nothing_is_compiled():
    script = "import samesay, sys; samesay.explain('so', 'it', 'structure'); print('numba' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stdout == "False\n"


def test_a_moved_phrase_is_found_and_costs_a_little(structure):
    left, right = "last night we all went to the concert", "we all went to the concert last night"
    explanation = structure.explain(left, right)
    assert ("last night", "last night") in links(explanation)
    assert explanation.parts["moved phrases"] > 0 and 0.6 < explanation.score < 1
    assert ("last night", "last night") not in links(
        samesay.load("structure", method="greedy-lsps").explain(left, right)
    )


@pytest.mark.parametrize(
    ("query", "same", "other"),
    [
        ("Where do they sell tickets?", "Where do penguins live?", "The tickets sold out."),
        ("I hate this phone :(", "ugh, this weather is awful", "I love this phone :)"),
        ("the food was fine 😡", "the room was fine 😞", "the food was fine 😍"),
        ("커피랑 녹차 중에 뭐 마실래?", "버스랑 택시 중 어느 게 빨라?", "커피랑 녹차를 마셨어"),
        ("창문 열지 마세요", "Zoom 회의에 늦지 마세요", "창문 열어 주세요"),
    ],
)
def test_purpose_and_feeling_outweigh_topic(structure, query, same, other):
    assert structure.score(query, same) > structure.score(query, other)


@pytest.mark.parametrize(
    ("left", "right", "negation"),
    [
        ("주차가 됩니다", "주차가 안 됩니다", "안"),
        ("I do like it", "I do not like it", "not"),
    ],
)
def test_a_negation_is_left_unmatched(structure, left, right, negation):
    explanation = structure.explain(left, right)
    assert negation in [span.text for span in explanation.unmatched] and explanation.parts["negation"] < 0


def test_empty_unknown_and_decomposed_texts(model):
    empty = model.explain("   ", "창문을 닫아 주세요")
    assert (empty.score, empty.links, len(empty.unmatched)) == (0, [], 3)
    assert model.score("김밥 두 줄 주세요", unicodedata.normalize("NFD", " 김밥 두 줄 주세요")) == 1
    assert model.matrix([], ["a"]).shape == (0, 1) and len(model.keys(model.prepare([]))) == 0


def test_a_word_takes_its_sense_from_its_context(structure):
    prepared = structure.prepare(["I read a book today", "is it a book or a film", "I want to book a room"])
    noun, noun_again, verb = (prepared.ragged["senses"].run(text)[3] for text in range(3))
    assert noun == noun_again != verb


def test_the_batch_and_the_threads_change_nothing(structure):
    lefts = [*SENTENCES, *(f"회의 {number}번 기록입니다. " * 9 for number in range(63))]
    rights = lefts[1:] + lefts[:1]
    alone = list(map(structure.score, lefts, rights))
    assert np.diag(samesay.load("structure", threads=3).matrix(lefts, rights)).tolist() == alone
    with ThreadPoolExecutor(16) as pool:
        assert list(pool.map(structure.score, lefts, rights)) == alone


def test_a_used_model_works_in_a_spawned_pool(structure):
    expected = structure.score(*SENTENCES[:2])
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert pool.submit(structure.score, *SENTENCES[:2]).result() == expected


def test_all_of_a_long_text_counts(structure):
    body = "회의 기록입니다. " * 400
    assert 0.9 < structure.score(body + "승인", body + "반려") < 0.9999
    assert structure.score(body, "회의 기록입니다.") == structure.score("회의 기록입니다.", body) < 0.2
    assert structure.explain(body + "승인", body + "반려").links[-1].left.start > len(body) - 30


def test_the_longest_text_takes_little_memory(structure):
    left = ("Is it far? " * MAX_CHARACTERS)[:MAX_CHARACTERS]
    structure.score("warm", "up")
    tracemalloc.start()
    score = structure.score(left, left[11:] + "No.")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert score > 0.9 and peak < 30e6


def test_keys_find_the_best_matches(structure, data):
    with (data / "banking77" / "test.csv").open(encoding="utf-8") as file:
        prepared = structure.prepare(row["text"] for row in csv.DictReader(file))
    queries = prepared.take(range(0, len(prepared), 60))
    keys = structure.keys(prepared)
    assert keys.dtype == np.float32 and np.linalg.norm(keys, axis=1).max() <= 1
    candidates = np.argsort(-structure.keys(queries) @ keys.T)[:, :100]
    best = np.argsort(-structure.compare_all(queries, prepared))[:, :10]
    assert np.mean([np.isin(wanted, found) for wanted, found in zip(best, candidates, strict=True)]) > 0.9
    assert sum(array.nbytes for array in prepared.to_arrays().values()) < 300 * len(prepared)


def test_methods_are_named():
    greedy, default = samesay.load("structure", method="greedy"), samesay.load("structure", method="exact")
    assert (greedy.options, default.options) == (
        {"method": "greedy"},
        {},
    ) and greedy.identity != default.identity
    with pytest.raises(samesay.InputError, match="exact, greedy, greedy-lsps, paper"):
        samesay.load("structure", method="best")


def test_the_shipped_vectors_stay_small():
    assert sum(path.stat().st_size for path in SHIPPED.rglob("*")) < 20e6


def test_format_1_still_opens():
    model = samesay.load(FORMAT_1)
    assert model.score("the cat sleeps", "the dog sleeps") > model.score("the cat sleeps", "고양이가 잔다")


def test_format_1_keeps_its_feeling():
    old = load_file(next(FORMAT_1.rglob("*.safetensors")))
    old["word_feeling"][[3, 6]] = 2, -1
    words = json.loads(next(FORMAT_1.rglob("vocabulary.json")).read_bytes())["words"]
    words[6] = "고양"
    words, tables = migrate(words, old)
    odds = Reading.of(["cat", "고양이가"], SenseVectors(Vocabulary(words), tables)).odds
    assert odds[[1, 3], 0] == pytest.approx([2, -1], abs=0.1)


def test_damaged_folders_are_refused(tmp_path):
    (tables,) = shutil.copytree(FORMAT_1, tmp_path / "cut").rglob("*.safetensors")
    tables.write_bytes(tables.read_bytes()[:-9])
    vectors, _ = SenseVectors.load(FORMAT_1)
    SenseVectors(vectors.vocabulary, vectors.tables._replace(senses=vectors.tables.senses[:3])).save(
        tmp_path / "short"
    )
    for name in ("cut", "short"):
        with pytest.raises(samesay.ModelError, match="damaged"):
            samesay.load(tmp_path / name)


def test_a_mirrored_matrix_and_a_breakdown_equal_the_plain_calls(monkeypatch):
    monkeypatch.setattr("samesay.measure._CELLS_AT_ONCE", 7)
    model, texts = samesay.load("structure"), ["so it goes", "", "so it went", "it goes so!", "so it goes"]
    prepared, (rows, columns) = model.prepare(texts), np.divmod(np.arange(25), 5)
    plain = model.compare(prepared, prepared, rows, columns)
    assert np.array_equal(model.matrix(texts).ravel(), plain)
    assert np.array_equal(model.matrix(texts, texts[:4]), plain.reshape(5, 5)[:, :4])
    assert np.array_equal(model.breakdown(prepared, prepared, rows, columns)[0], plain)
