"""The twin, neighbour and word-class tests, on treebank sentences of 5 to 14 words. The tags only measure.

Every other sentence of a treebank is for development.
"""

import gzip
import random
from collections import defaultdict
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from corpora import DATA
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from samesay.structure.likeness import products
from samesay.structure.tokens import spelling, word_places
from samesay.text import normalise

FILES = {"en": "en_ewt-ud-dev.conllu.gz", "ko": "ko_gsd-ud-dev.conllu.gz"}
CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV"}
NEAREST, DRAWS = 5, 3


class Word(NamedTuple):
    form: str
    word_class: str
    tag: str
    space: str


def written(words):
    return "".join(word.form + word.space for word in words).strip()


@cache
def treebank(language):
    with gzip.open(DATA / "treebanks" / FILES[language], "rt", encoding="utf-8") as file:
        blocks = [[line.split("\t") for line in block.splitlines()] for block in file.read().split("\n\n")]
    return [
        [
            Word(row[1], row[3], row[4], " " * ("SpaceAfter=No" not in row[9]))
            for row in rows
            if row[0].isdigit()
        ]
        for rows in blocks
    ]


def sentences(language, dev=False):
    short = {written(words): words for words in treebank(language) if 5 <= len(words) <= 14}
    return list(short.values())[dev::2]


@cache
def triplets(language, dev=False):
    """A sentence; its twin, with other content words of the same tags; and its decoy, which has the
    sentence's own content words in the frame of another that is as long."""
    chance, pool, found = random.Random(0), defaultdict(list), []
    for words in treebank(language):
        for word in words:
            pool[_slot(word)].append(word.form)

    def refilled(words, choose):
        return written(
            word._replace(form=choose(word)) if word.word_class in CONTENT else word for word in words
        )

    def other_form(word):
        return chance.choice([form for form in pool[_slot(word)] if form != word.form] or [word.form])

    def own_form(unused, word):
        fitting = [own for own in unused if own.word_class == word.word_class] or unused
        return unused.pop(unused.index(chance.choice(fitting))).form if unused else word.form

    everything = sentences(language, dev)
    for words in everything * DRAWS:
        own = [word for word in words if word.word_class in CONTENT]
        frames = [
            other for other in everything if len(other) == len(words) and _classes(other) != _classes(words)
        ]
        if len(own) >= 2 and frames:
            decoy = refilled(chance.choice(frames), partial(own_form, own))
            found.append((written(words), refilled(words, other_form), decoy))
    return tuple(map(list, zip(*found, strict=True)))


def _slot(word):
    """A Korean word's particle or ending belongs to the frame, so its last syllable is kept."""
    return word.word_class, word.tag, word.form[-1] * ("+J" in word.tag or "+E" in word.tag)


def _classes(words):
    return [word.word_class for word in words]


def twin_wins(model, language, dev=False):
    """For each triplet, whether the twin scores above the decoy."""
    texts, twins, decoys = triplets(language, dev)
    return model.score(texts, twins) > model.score(texts, decoys)


@cache
def class_likeness(language, dev=False):
    """The sentences, and for each two, 1 less the edit distance of their word classes over the longer's."""
    everything = sentences(language, dev)
    classes = list(map(_classes, everything))
    return list(map(written, everything)), cdist(classes, classes, scorer=Levenshtein.normalized_similarity)


def neighbour_gains(scores, likeness):
    """For each sentence, how alike in word classes its five nearest are. The mean is 0 for random
    sentences, and 1 for the best that there are."""
    itself = np.eye(len(scores), dtype=bool)

    def of_nearest(closeness):
        nearest = np.argpartition(np.where(itself, np.inf, -closeness), NEAREST)[:, :NEAREST]
        return np.take_along_axis(likeness, nearest, 1).mean(1)

    chance = likeness[~itself].mean()
    return (of_nearest(scores) - chance) / (of_nearest(likeness).mean() - chance)


def neighbours(model, language, dev=False):
    texts, likeness = class_likeness(language, dev)
    return neighbour_gains(model.matrix(texts), likeness)


def word_classes(model, language):
    """For each sentence, how often a word's five nearest words of other spellings are of its own class.

    No setting is chosen by this, so it takes every other sentence, of any length.
    """
    found, prepared = [], model.prepare(map(written, everything := treebank(language)[::2]))
    for number, words in enumerate(everything):
        text = normalise(written(words))
        senses = defaultdict(list)
        for at, sense in zip(word_places(text), prepared.ragged["senses"].run(number), strict=True):
            senses[text[slice(*at)]].append(sense)
        # Only the words that the treebank cuts as the model does.
        found += [
            (number, spelling(word.form), word.word_class, senses[word.form].pop(0))
            for word in words
            if senses.get(word.form)
        ]
    owners, forms, classes, senses = map(np.array, zip(*found, strict=True))
    vectors, forms = model.vectors.tables.senses[senses], np.unique(forms, return_inverse=True)[1]
    nearest = np.empty((len(forms), NEAREST), np.intp)
    for some in np.array_split(np.arange(len(forms)), 20):
        distances = np.where(forms[some, None] == forms, np.inf, -products(vectors[some], vectors))
        nearest[some] = np.argpartition(distances, NEAREST)[:, :NEAREST]
    right = (classes[nearest] == classes[:, None]).mean(1)
    return np.array([right[owners == number].mean() for number in np.unique(owners)])
