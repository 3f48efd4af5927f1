"""Characters as arrays, for work on many texts at once."""

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from hashlib import shake_128

import numpy as np

_MIX = np.uint32(0x9E3779B1)
# Unknown to clients, so that none can write a word that is taken for another's.
_KEY = os.urandom(16)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def lengths_of(texts: Sequence[str]) -> np.ndarray:
    return np.fromiter(map(len, texts), np.int64, len(texts))


def spelt(points: np.ndarray) -> str:
    return points.tobytes().decode("utf-32-le")


def shifted(values: np.ndarray, places: int) -> np.ndarray:
    """`np.roll`, which takes five times as long over a sentence."""
    return np.concatenate([values[-places:], values[:-places]])


def gram_hashes(points: np.ndarray, longest: int) -> Iterator[np.ndarray]:
    """For each length from 1 to `longest`, a 32-bit hash of the n-gram that ends at each character."""
    hashes = np.ones_like(points)
    for _ in range(longest):
        hashes = shifted(hashes, 1)
        hashes += points
        hashes *= _MIX
        hashes ^= hashes >> 15
        hashes *= _MIX
        yield hashes


def run_hashes(points: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """A 64-bit hash of each run of characters from one start to the next. The first start is 0."""
    lengths = np.diff(starts, append=len(points))
    factors = np.frombuffer(shake_128(_KEY).digest(8 * int(lengths.max())), np.uint64)
    terms = factors.take(np.arange(len(points)) - starts.repeat(lengths))
    terms *= points + 1
    return np.add.reduceat(terms, starts)


def lines_with(patterns: Iterable[re.Pattern[str]], lines: Sequence[str]) -> list[int]:
    """The positions of the lines that hold a match. Each line is searched with a space on either side."""
    whole = " \n ".join(["", *lines, ""])
    places = [found.start() for pattern in patterns for found in pattern.finditer(whole)]
    return sorted(set((lengths_of(lines) + 3).cumsum().searchsorted(places).tolist()))


def is_syllable(points: np.ndarray) -> np.ndarray:
    """Whether each unsigned code point is from 가 to 힣."""
    return points - 0xAC00 < 11_172


def is_hangul(points: np.ndarray) -> np.ndarray:
    """A syllable, or a lone letter from ㄱ to ㅣ."""
    return is_syllable(points) | (points - 0x3131 < 51)
