"""One vector for each text, whose dot products roughly follow the score, for a nearest-neighbour index.

Each word adds a hash of its spelling, so that equal words meet, and products of three coordinates of its
sense, whose dot product estimates the cube of the cosine. Like the score's threshold, the cube silences
unrelated words; plain sums of sense vectors drown the matches in them.
"""

import numpy as np

from samesay.compiled import kernel
from samesay.prepared import Prepared
from samesay.structure.grid import MARKER, SENSE, SPELLING, UNSEEN, WEIGHT
from samesay.structure.markers import QUESTION_WORD
from samesay.structure.settings import Settings
from samesay.structure.vectors import HALF, UNIT

_SHIFTS = np.array([(1, 67), (3, 74), (7, 83), (12, 94), (18, 107), (25, 41), (33, 56), (45, 119)])
_SENSE_WIDTH = 2 * HALF
WIDTH = _SENSE_WIDTH * len(_SHIFTS)

_SLOTS_FOR_A_WORD = 4
_REPEAT_REACH, _REPEAT_SHARE = 32, 0.2
_MASSES = (np.arange(256) ** 0.65).astype(np.float32)
_TO_UNIT_CUBES = (HALF**0.5 / UNIT) ** 3 / WIDTH**0.5


def text_keys(prepared: Prepared, senses: np.ndarray, settings: Settings) -> np.ndarray:
    words, traits = prepared.ragged["words"], prepared.ragged["traits"]
    keys = _sums(words.values, traits.values, words.offsets, senses, settings.unseen)
    lengths = np.sqrt(np.einsum("ij,ij->i", keys, keys)) * 1.00001 + 1e-9
    # Turning each pair of coordinates by the feeling multiplies a dot product by the cosine of the gap.
    turns = np.exp(0.6j * np.arccos(1 - settings.feeling) * prepared.fixed["feeling"]) / lengths
    keys.view(np.complex64)[:] *= turns.astype(np.complex64)[:, None]
    return keys


@kernel
def _sums(
    words: np.ndarray, traits: np.ndarray, offsets: np.ndarray, senses: np.ndarray, unseen: float
) -> np.ndarray:
    sums = np.zeros((len(offsets) - 1, WIDTH), np.float32)
    twice = np.empty(2 * _SENSE_WIDTH, np.float32)
    for text in range(len(sums)):
        for at in range(offsets[text], offsets[text + 1]):
            mass = _MASSES[traits[at, WEIGHT]]
            for earlier in range(max(offsets[text], at - _REPEAT_REACH), at):
                if words[earlier, SPELLING] == words[at, SPELLING]:
                    mass *= np.float32(_REPEAT_SHARE)
                    break
            # The markers of a class match each other, so the class stands for the word.
            by_class = traits[at, MARKER] > QUESTION_WORD
            hashed = np.uint64(traits[at, MARKER] if by_class else words[at, SPELLING])
            for _ in range(_SLOTS_FOR_A_WORD):
                hashed = hashed * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)
                slot, sign = (
                    (hashed >> np.uint64(40)) % np.uint64(WIDTH),
                    1.0 if hashed >> np.uint64(63) else -1.0,
                )
                sums[text, slot] += sign * mass * (2 if by_class else 1) ** 0.5 / _SLOTS_FOR_A_WORD**0.5
            if by_class:
                continue
            scale = np.float32(mass * _TO_UNIT_CUBES * (unseen if traits[at, UNSEEN] else 1.0))
            for k in range(_SENSE_WIDTH):
                twice[k] = twice[k + _SENSE_WIDTH] = senses[words[at, SENSE], k]
            for block in range(len(_SHIFTS)):
                start, second, third = (
                    np.uint64(block * _SENSE_WIDTH),
                    np.uint64(_SHIFTS[block, 0]),
                    np.uint64(_SHIFTS[block, 1]),
                )
                for d in range(np.uint64(_SENSE_WIDTH)):
                    sums[text, start + d] += scale * twice[d] * twice[second + d] * twice[third + d]
    return sums
