"""Korean spacing, decided from the letters alone, so that how a text was spaced cannot change its reading.

Every space beside a Hangul letter is dropped. A linear model over the characters around each gap, fitted by
`recipes/language/spacing.py`, then says where spaces go.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from samesay.characters import code_points, gram_hashes

WEIGHTS = Path(__file__).with_name("spacing.npy")
BUCKET_BITS, LONGEST_GRAM = 18, 3
GAPS = 4
"""How many gaps in and around it each character n-gram votes on."""

# Wider than any vote reaches, so that no text's spacing depends on its neighbours in the batch.
MARGIN = "\n" * GAPS
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")


def respace(texts: Sequence[str]) -> list[str]:
    """Normalised texts, with the spaces that the model puts beside Hangul in place of their own."""
    joined = MARGIN.join(["", *texts, ""])
    if not _HANGUL.search(joined):
        return list(texts)
    letters, open_gaps, _ = unspaced(joined)
    spaced = open_gaps & (votes(_weights(), buckets(letters)) > 0)
    restored = np.insert(letters, np.flatnonzero(spaced), ord(" "))
    return restored.tobytes().decode("utf-32-le").split(MARGIN)[1:-1]


def unspaced(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The characters that remain, which of them may follow a space, and which did."""
    points = code_points(text)
    hangul = (points - 0xAC00 < 11_172) | (points - 0x3131 < 51)
    dropped = (points == ord(" ")) & (np.roll(hangul, 1) | np.roll(hangul, -1))
    letters, hangul = points[~dropped], hangul[~dropped]
    inner = letters != ord("\n")
    return letters, (hangul | np.roll(hangul, 1)) & inner & np.roll(inner, 1), np.roll(dropped, 1)[~dropped]


def buckets(letters: np.ndarray) -> list[np.ndarray]:
    """For each length, the row of weights of the n-gram that ends at each character."""
    shapes = np.where(letters - ord("0") < 10, np.uint32(ord("0")), letters)
    shapes[(letters | 32) - ord("a") < 26] = ord("a")
    return [hashes >> (32 - BUCKET_BITS) for hashes in gram_hashes(shapes, LONGEST_GRAM)]


def offset(length: int, gap: int) -> int:
    """How far past an n-gram's last character its vote lands, so that the votes are centred on it."""
    return gap - 1 - length // 2


def votes(weights: np.ndarray, rows: list[np.ndarray]) -> np.ndarray:
    """The log odds of a space before each character."""
    total = np.zeros(len(rows[0]), np.result_type(weights, np.int16))
    for length, of_length in enumerate(rows, 1):
        for gap, column in enumerate(weights.take(of_length, axis=0).T):
            total += np.roll(column, offset(length, gap))
    return total


@cache
def _weights() -> np.ndarray:
    return np.load(WEIGHTS)
