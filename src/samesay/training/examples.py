"""Rated pairs, as the training loop takes them."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Pair:
    left: str
    right: str
    rating: float
    """From 0 to 1."""

    weight: float = 1.0


Group = tuple[Pair, ...]
"""Pairs that share texts. They go into one batch, where each text is encoded once."""


def texts_of(pairs: Iterable[Pair]) -> list[str]:
    return list(dict.fromkeys(text for pair in pairs for text in (pair.left, pair.right)))
