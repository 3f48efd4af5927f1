"""One vector for each text, whose dot products roughly follow the score, for a nearest-neighbour index."""

import numpy as np

from samesay.prepared import Prepared
from samesay.structure.compiled import kernel
from samesay.structure.grid import SENSE, SPELLING, WEIGHT
from samesay.structure.vectors import HALF, UNIT

WIDTH = 256


def text_keys(prepared: Prepared, senses: np.ndarray) -> np.ndarray:
    words, traits = prepared.ragged["words"], prepared.ragged["traits"]
    keys = _bags(words.values, traits.values, words.offsets, senses)
    return keys / np.maximum(
        np.linalg.norm(keys, axis=1, keepdims=True) * np.float32(1.000001), np.float32(1e-9)
    )


@kernel
def _bags(words: np.ndarray, traits: np.ndarray, offsets: np.ndarray, senses: np.ndarray) -> np.ndarray:
    bags = np.zeros((len(offsets) - 1, WIDTH), np.float32)
    for text in range(len(bags)):
        for at in range(offsets[text], offsets[text + 1]):
            weight = traits[at, WEIGHT] / 255
            for k in range(2 * HALF):
                bags[text, k] += weight * senses[words[at, SENSE], k] / UNIT
            spelling = words[at, SPELLING]
            bags[text, 2 * HALF + spelling % 128] += weight * (1 if spelling & 128 else -1)
    return bags
