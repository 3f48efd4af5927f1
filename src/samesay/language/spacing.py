"""Korean spacing, decided from the letters alone, so that how a text was spaced cannot change its reading.

Every space beside a Hangul letter is dropped. A linear model over the characters around each gap, fitted by
`recipes/language/spacing.py`, then says where spaces go.
"""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from samesay.characters import code_points, gram_hashes, is_hangul, shifted, spelt

WEIGHTS = Path(__file__).with_name("spacing.npy")
BUCKET_BITS, LONGEST_GRAM = 18, 3
GAPS = 4
"""How many gaps in and around it each character n-gram votes on."""

# Wider than any vote reaches, so that no text's spacing depends on its neighbours in the batch.
MARGIN = "\n" * GAPS
_HANGUL = re.compile("[가-힣ㄱ-ㅣ]")


def respace(texts: Sequence[str]) -> list[str]:
    """Normalised texts, with the spaces that the model puts beside Hangul in place of their own."""
    texts = list(texts)
    korean = [at for at, text in enumerate(texts) if not text.isascii() and _HANGUL.search(text)]
    if korean:
        letters, open_gaps, _ = unspaced(MARGIN.join(["", *(texts[at] for at in korean), ""]))
        gaps = np.flatnonzero(open_gaps & (votes(_weights(), buckets(letters)) > 0))
        for at, text in zip(
            korean, spelt(np.insert(letters, gaps, ord(" "))).split(MARGIN)[1:-1], strict=True
        ):
            texts[at] = text
    return texts


def unspaced(text: str) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The characters that remain, which of them may follow a space, and which did."""
    points = code_points(text)
    hangul = is_hangul(points)
    dropped = (points == ord(" ")) & (shifted(hangul, 1) | shifted(hangul, -1))
    kept = np.flatnonzero(~dropped)
    letters, hangul = points[kept], hangul[kept]
    inner = letters != ord("\n")
    return letters, (hangul | shifted(hangul, 1)) & inner & shifted(inner, 1), shifted(dropped, 1)[kept]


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
            total += shifted(column, offset(length, gap))
    return total


@cache
def _weights() -> np.ndarray:
    return np.load(WEIGHTS)
