"""Counting words and neighbouring pairs."""

import numpy as np

from samesay.structure.vectors import pair_keys
from samesay.training.senses.corpus import Corpus

MOST_PAIRS = 250_000
_PAIRS_COUNTED = 5_000_000
_LEAST_PAIR_COUNT = 4


def count_words(corpus: Corpus) -> np.ndarray:
    """Two rows: each word's uses in other texts, and in Korean texts."""
    size = len(corpus.vocabulary.words)
    counts = np.zeros(2 * size, np.int64)
    for chunk in corpus:
        counts += np.bincount(chunk.korean[chunk.text] * size + chunk.words, minlength=2 * size)
    return counts.reshape(2, size)


def rarity(counts: np.ndarray) -> np.ndarray:
    """The negative log of each word's share of the script in which it is used most."""
    return np.log((counts.sum(1)[counts.argmax(0)] + 1) / (counts.max(0) + 1)).astype(np.float32)


def count_pairs(corpus: Corpus) -> tuple[np.ndarray, np.ndarray]:
    """The sorted keys of the commonest pairs, after key 0, and their log counts scaled to 0 to 255."""
    keys: np.ndarray = np.zeros(0, np.int64)
    counts: np.ndarray = np.zeros(0)
    waiting: list[np.ndarray] = []
    for number, chunk in enumerate(corpus, 1):
        waiting.append(pair_keys(chunk.words))
        if number == len(corpus.files) or sum(map(len, waiting)) > _PAIRS_COUNTED:
            new_keys, new_counts = np.unique(np.concatenate(waiting), return_counts=True)
            keys, groups = np.unique(np.concatenate([keys, new_keys]), return_inverse=True)
            counts = np.bincount(groups, np.concatenate([counts, new_counts]))
            keys, counts = _commonest(keys, counts, _PAIRS_COUNTED)
            waiting = []
    repeated = counts >= _LEAST_PAIR_COUNT
    keys, counts = _commonest(keys[repeated], counts[repeated], MOST_PAIRS)
    familiarity = np.rint(255 * np.log(counts) / np.log(counts.max(initial=2))).astype(np.uint8)
    return np.insert(keys, 0, 0), np.insert(familiarity, 0, 0)


def _commonest(keys: np.ndarray, counts: np.ndarray, most: int) -> tuple[np.ndarray, np.ndarray]:
    if len(keys) <= most:
        return keys, counts
    kept = np.sort(np.argsort(-counts, kind="stable")[:most])
    return keys[kept], counts[kept]
