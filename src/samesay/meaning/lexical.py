"""The lexical term: the cosine of character n-grams, weighted by their rarity in a general corpus.

It tells apart what an encoder has never seen, such as names, model numbers and slang. The weights are fixed,
so that a score stays a function of its pair, and the n-grams are hashed into a short vector.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from samesay.characters import code_points, gram_hashes

RARITY = Path(__file__).with_name("shipped") / "rarity.npy"
WIDTH, LONGEST_GRAM, BUCKET_BITS = 512, 4, 18
# WH-1000XM4 and wh1000xm4 are one model, and its number says more than the words around it.
_SEPARATORS, _NUMBERED_WEIGHT = re.compile("[ ,./?'-]"), 1.5


def grams(texts: Sequence[str]) -> Iterator[tuple[np.ndarray, np.ndarray, np.ndarray]]:
    """For each length: the hash of every n-gram of the folded texts, its text, and whether it has a digit."""
    points = code_points(_SEPARATORS.sub("", "\n".join([*texts, ""])))
    inside, numbered = points != ord("\n"), points - ord("0") < 10
    owners = np.cumsum(~inside)
    for hashes in gram_hashes(points, LONGEST_GRAM):
        yield hashes[inside], owners[inside], numbered[inside]
        inside, numbered = inside & np.roll(inside, 1), numbered | np.roll(numbered, 1)


def bucket(hashes: np.ndarray) -> np.ndarray:
    return hashes >> (32 - BUCKET_BITS)


def lexical_vectors(texts: Sequence[str]) -> np.ndarray:
    """A float32 vector for each folded text. Its sums are of halves, and so exact."""
    hashes, owners, numbered = map(np.concatenate, zip(*grams(texts), strict=True))
    signed = _signed_rarity()[bucket(hashes)] * np.where(numbered, _NUMBERED_WEIGHT, 1)
    sums = np.bincount(owners * WIDTH + (hashes >> 4 & WIDTH - 1), signed, len(texts) * WIDTH)
    return sums.astype(np.float32).reshape(-1, WIDTH)


@cache
def _signed_rarity() -> np.ndarray:
    """Opposite signs make the n-grams that share a place cancel, on average."""
    rarity = np.load(RARITY).astype(np.float64)
    rarity[::2] *= -1
    return rarity
