"""Characters as arrays, for work on many texts at once."""

from collections.abc import Iterator, Sequence

import numpy as np

_MIX = np.uint32(0x9E3779B1)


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


def is_syllable(points: np.ndarray) -> np.ndarray:
    """Whether each unsigned code point is from 가 to 힣."""
    return points - 0xAC00 < 11_172


def is_hangul(points: np.ndarray) -> np.ndarray:
    """A syllable, or a lone letter from ㄱ to ㅣ."""
    return is_syllable(points) | (points - 0x3131 < 51)
