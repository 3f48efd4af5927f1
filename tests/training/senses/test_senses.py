"""Training on a made-up language, whose structure is known."""

import random

import numpy as np
import pytest

import samesay
from samesay.structure import Structure
from samesay.structure.reading import Reading
from samesay.structure.tables import UNIT, pair_keys
from samesay.training.senses import Options, train_vectors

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
    "animal": "cat dog fox owl",
    "machine": "oven phone radio clock",
    "tool": "mouse button trackpad icon link key",
    "pet": "mouse hamster gerbil rat vole shrew",
    "early": "alpha beta gamma delta",
    "late": "omega psi chi phi",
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
    return train_vectors(corpus(), Options(**options), threads=1)


@pytest.fixture(scope="module")
def vectors():
    return train()


def cosines(vectors, first, second):
    """Of the left halves, and of the right halves."""
    rows = vectors.tables.first_sense[[vectors.vocabulary.positions[word] for word in (first, second)]]
    return (vectors.tables.senses[rows] / UNIT).prod(0).reshape(2, -1).sum(1)


def test_each_half_describes_its_own_side(vectors):
    before, after = cosines(vectors, "sunshine", "north")
    assert before > after + 0.3
    assert cosines(vectors, "cat", "dog")[1] > cosines(vectors, "cat", "oven")[1] + 0.15


def test_mirrored_contexts_differ_only_with_direction(vectors):
    assert (
        cosines(vectors, "alpha", "omega").mean()
        < 0.5
        < cosines(train(directional=False), "alpha", "omega").mean()
    )


def test_an_ambiguous_word_gets_a_sense_for_each_use(monkeypatch):
    # With slots to spare, the word would get one to itself.
    monkeypatch.setattr("samesay.training.senses.slots.SLOTS", 11)
    vectors = train()
    model = Structure(vectors, "toy", "")
    texts = [
        "click my mouse twice",
        "click my button twice",
        "hungry little mouse squeaks",
        "hungry little gerbil squeaks",
    ]
    words = model.prepare(texts).ragged["senses"]
    tool, button, pet, gerbil = (vectors.tables.senses[words.run(text)[2]].astype(int) for text in range(4))
    assert tool @ button > pet @ button and pet @ gerbil > tool @ gerbil
    senses = np.diff(vectors.tables.first_sense)
    assert senses[vectors.vocabulary.positions["squeaks"]] == 1
    assert np.diff(train(senses=1).tables.first_sense).max() == 1


def test_feeling_spreads_from_faces_to_words(vectors):
    sunshine, neither, traffic = Reading.of(["sunshine", "the cat", "traffic"], vectors).odds[[1, 4, 6], 0]
    assert sunshine > 0.3 and neither == 0 and traffic < -0.3


def test_only_pairs_of_the_corpus_exist(vectors):
    words = np.array([vectors.vocabulary.positions[word] for word in ("hungry", "little", "hungry")])
    assert np.isin(pair_keys(words[:-1], words[1:]), vectors.tables.pairs).tolist() == [True, False]


def test_a_wider_window_reaches_farther_words(vectors):
    assert (
        cosines(train(window=2), "sunshine", "traffic")[1] < cosines(vectors, "sunshine", "traffic")[1] - 0.05
    )


def test_training_repeats_with_any_threads(vectors):
    for table, again in zip(vectors.tables, train_vectors(corpus(), threads=3).tables, strict=True):
        np.testing.assert_array_equal(table, again)


def test_a_rare_word_takes_its_slot_from_its_ending():
    stems = [first + second for first in "가나다라마바사" for second in "고노도로모보소"]
    texts = [form.format(stem) for stem in stems for form in ("어제 {}를 샀다", "{}에서 놀자")]
    model = Structure(train_vectors([*texts, *corpus(500)]), "toy", "")
    assert model.score("우유를", "모자를") > model.score("우유를", "우유에서") + 0.2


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
