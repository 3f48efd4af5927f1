"""Characters as arrays, for work on many texts at once."""

from collections.abc import Iterator

import numpy as np

_MIX = np.uint32(0x9E3779B1)


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le"), np.uint32)


def gram_hashes(points: np.ndarray, longest: int) -> Iterator[np.ndarray]:
    """For each length from 1 to `longest`, a 32-bit hash of the n-gram that ends at each character."""
    hashes = np.ones_like(points)
    for _ in range(longest):
        hashes = (np.roll(hashes, 1) + points) * _MIX
        hashes = (hashes ^ hashes >> 15) * _MIX
        yield hashes
