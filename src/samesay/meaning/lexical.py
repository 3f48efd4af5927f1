"""The lexical term: the cosine of character n-grams, weighted by their rarity in a general corpus.

It tells apart what an encoder has never seen, such as names, model numbers and slang. The weights are fixed,
so that a score stays a function of its pair, and the n-grams are hashed into a short vector.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from samesay.characters import code_points, gram_hashes, shifted

RARITY = Path(__file__).with_name("shipped") / "rarity.npy"
WIDTH, LONGEST_GRAM, BUCKET_BITS = 512, 4, 18
# WH-1000XM4 and wh1000xm4 are one model, and its number says more than the words around it.
_SEPARATORS, _NUMBERED_WEIGHT = b" ,./?'-", np.float32(1.5)


def grams(texts: Sequence[str]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each length: the hash of every n-gram of the folded texts, its text, and whether it has a digit."""
    points = code_points("\n".join([*texts, ""]).encode().translate(None, _SEPARATORS).decode())
    inside, numbered = points != ord("\n"), points - ord("0") < 10
    owners = np.cumsum(~inside)
    for hashes in gram_hashes(points, LONGEST_GRAM):
        yield hashes[inside], owners[inside], numbered[inside]
        inside, numbered = inside & shifted(inside, 1), numbered | shifted(numbered, 1)


def bucket(hashes: np.ndarray) -> np.ndarray:
    return hashes >> (32 - BUCKET_BITS)


def lexical_vectors(texts: Sequence[str]) -> np.ndarray:
    """A float32 vector for each folded text. Its sums are of halves, and so exact."""
    sums = np.zeros(len(texts) * WIDTH, np.float32)
    for hashes, owners, numbered in grams(texts):
        signed = _signed_rarity().take(bucket(hashes))
        signed[numbered] *= _NUMBERED_WEIGHT
        np.add.at(sums, owners * WIDTH + (hashes >> 4 & WIDTH - 1), signed)
    return sums.reshape(-1, WIDTH)


@cache
def _signed_rarity() -> np.ndarray:
    """Opposite signs make the n-grams that share a place cancel, on average."""
    rarity = np.load(RARITY).astype(np.float32)
    rarity[::2] *= -1
    return rarity
