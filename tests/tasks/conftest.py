from functools import cache
from hashlib import shake_128

import numpy as np
import pytest

from samesay.measure import Evidence, Measure, Thresholds
from samesay.prepared import Prepared, Ragged


@cache
def _direction(word):
    return np.frombuffer(shake_128(word.encode()).digest(48), np.uint8).astype(np.float32) - 127.5


class Bags(Measure):
    """The cosine of sums of random word vectors, a little less for texts of unequal length."""

    thresholds = Thresholds(dedupe=0.81)

    def __init__(self, name="bags", identity="bags/1"):
        self.name, self.identity = name, identity

    def _prepare(self, texts, progress):
        sums = np.array([sum(map(_direction, text.split()), np.zeros(48)) for text in texts]).reshape(-1, 48)
        sums /= np.maximum(np.linalg.norm(sums, axis=1, keepdims=True), 1e-9)
        letters = np.array([len(word) for text in texts for word in text.split()], np.uint16)
        progress(len(texts))
        words = Ragged.from_lengths(letters, [len(text.split()) for text in texts])
        return Prepared({"sum": sums.astype(np.float32)}, {"words": words})

    def _compare(self, left, right, rows, columns):
        gaps = np.abs(left.ragged["words"].lengths[rows] - right.ragged["words"].lengths[columns])
        return (left.fixed["sum"][rows] * right.fixed["sum"][columns]).sum(1) * 0.98**gaps

    def _explain(self, left, right, prepared):
        return Evidence({"words": self._compare(prepared, prepared, [0], [1])[0]}, [], [], [])

    def keys(self, prepared):
        return prepared.fixed["sum"]


class LastWord(Bags):
    """Reads only the last word, so it disagrees with `Bags`."""

    def _prepare(self, texts, progress):
        return super()._prepare([" ".join(text.split()[-1:]) for text in texts], progress)


@pytest.fixture(scope="session")
def bags():
    return Bags()


@pytest.fixture(scope="session")
def last_word():
    return LastWord("last-word", "last-word/1")


@pytest.fixture(scope="session")
def topics():
    """`topics(groups, size)`: texts that share three words within a group, shuffled, and their groups."""

    def make(groups, size):
        labels = np.random.default_rng(0).permutation(np.arange(groups).repeat(size)).tolist()
        return [f"a{label} b{label} c{label} own{at}" for at, label in enumerate(labels)], labels

    return make
