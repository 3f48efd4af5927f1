"""Training on a made-up language, whose structure is known."""

import random

import numpy as np
import pytest

import samesay
from samesay.structure import Structure
from samesay.structure.vectors import HALF, UNIT, find_pairs
from samesay.structure.vocabulary import split_hangul
from samesay.training.senses import Options, train_vectors
from samesay.training.senses.pieces import learn_piece_costs

FORMS = [
    "the {animal} sleeps",
    "the {machine} beeps",
    "a {animal} sleeps",
    "click my {tool} twice",
    "hungry little {pet} squeaks loudly",
    "north {early} south",
    "south {late} north",
    "sunshine today {glad}",
    "traffic today {sad}",
]
CLASSES = {
    "animal": "cat dog",
    "machine": "oven phone",
    "tool": "mouse button trackpad",
    "pet": "mouse hamster gerbil",
    "early": "alpha beta",
    "late": "omega",
    "glad": ":) <3",
    "sad": ":( -_-",
}


def corpus(size=6000):
    chance = random.Random(0)
    for _ in range(size):
        yield chance.choice(FORMS).format(
            **{name: chance.choice(words.split()) for name, words in CLASSES.items()}
        )


def train(**options):
    return train_vectors(corpus(), Options(**{"epochs": 30, "window": 2} | options), threads=1)


@pytest.fixture(scope="module")
def vectors():
    return train()


def cosines(vectors, first, second):
    """Of the left halves, and of the right halves."""
    rows = vectors.tables.first_sense[[vectors.vocabulary.positions[word] for word in (first, second)]]
    return (vectors.tables.senses[rows] / UNIT).prod(0).reshape(2, HALF).sum(1)


def test_each_half_describes_its_own_side(vectors):
    before, after = cosines(vectors, "sunshine", "north")
    assert before > after + 0.3
    assert cosines(vectors, "cat", "dog")[1] > 0.8 > 0.5 > cosines(vectors, "cat", "oven")[1]


def test_mirrored_contexts_differ_only_with_direction(vectors):
    assert (
        cosines(vectors, "alpha", "omega").mean()
        < 0.5
        < cosines(train(directional=False), "alpha", "omega").mean()
    )


def test_an_ambiguous_word_gets_a_sense_for_each_use(vectors):
    model = Structure(vectors, "toy", "")
    texts = [
        "click my mouse twice",
        "click my button twice",
        "hungry little mouse squeaks",
        "hungry little gerbil squeaks",
    ]
    words = model.prepare(texts).ragged["words"]
    tool, button, pet, gerbil = (
        vectors.tables.senses[words.run(text)[2, 0]].astype(int) for text in range(4)
    )
    assert tool @ button > pet @ button and pet @ gerbil > tool @ gerbil
    senses = np.diff(vectors.tables.first_sense)
    assert senses[vectors.vocabulary.positions["squeaks"]] == 1
    assert np.diff(train(senses=1).tables.first_sense).max() == 1


def test_feeling_spreads_from_faces_to_words(vectors):
    sunshine, today, traffic = (
        vectors.tables.word_feeling[vectors.vocabulary.positions[word]]
        for word in ("sunshine", "today", "traffic")
    )
    assert sunshine > 1 and abs(today) < 0.1 and traffic < -1


def test_only_pairs_of_the_corpus_exist(vectors):
    words = np.array(
        [vectors.vocabulary.positions[word] for word in ("hungry", "little", "hungry")], np.int32
    )
    seen, unseen = vectors.tables.pair_familiarity[find_pairs(vectors.tables.pairs, words)]
    assert seen > 200 and unseen == 0


def test_one_thread_repeats_and_several_learn_the_same(vectors):
    for table, again in zip(vectors.tables, train().tables, strict=True):
        np.testing.assert_array_equal(table, again)
    assert cosines(train_vectors(corpus(), Options(epochs=30, window=2), threads=3), "cat", "dog")[1] > 0.8


def test_korean_particles_are_found_without_a_list():
    nouns, particles = ["학교", "영화", "친구", "바다", "회사", "나라"], ["", "가", "를", "는", "도", "에서"]
    costs = learn_piece_costs({noun + particle: 1 for noun in nouns for particle in particles})
    assert [split_hangul(word, costs) for word in ("영화를", "친구가")] == [["영화", "-를"], ["친구", "-가"]]


def test_a_saved_model_scores_the_same(vectors, tmp_path):
    vectors.save(tmp_path)
    pair = ("the cat sleeps", "a dog sleeps, 안녕")
    assert samesay.load(tmp_path).score(*pair) == Structure(vectors, "toy", "").score(*pair) > 0


@pytest.mark.parametrize(
    ("texts", "message"),
    [([], "too small"), (["", "one two"], "too small"), (["a", None], "Position 1"), ("abc", "not one")],
)
def test_unusable_corpora(texts, message):
    with pytest.raises(samesay.InputError, match=message):
        train_vectors(texts)
