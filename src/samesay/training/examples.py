"""Rated pairs, as the training loop takes them."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from samesay.errors import InputError
from samesay.text import normalise

FEWEST_PAIRS = 30
_DEV_SHARE, _MOST_DEV_PAIRS = 0.2, 1500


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


def set_dev_aside(pairs: Sequence[Pair], seed: int = 0) -> tuple[list[Pair], list[Pair]]:
    """Train and dev. The copies of a pair, in either order, fall on one side."""
    copies: dict[frozenset[str], list[Pair]] = {}
    for pair in pairs:
        copies.setdefault(frozenset((normalise(pair.left), normalise(pair.right))), []).append(pair)
    if len(copies) < FEWEST_PAIRS:
        raise InputError(f"Training needs at least {FEWEST_PAIRS} different pairs; there are {len(copies)}.")
    # Evenly spaced along the ratings, so that a rare label reaches both sides.
    groups = sorted(
        random.Random(seed).sample(list(copies.values()), len(copies)), key=lambda group: group[0].rating
    )
    size = min(round(len(groups) * _DEV_SHARE), _MOST_DEV_PAIRS)
    aside = {place * (len(groups) - 1) // (size - 1) for place in range(size)}
    train, dev = (
        [pair for place, group in enumerate(groups) if (place in aside) == wanted for pair in group]
        for wanted in (False, True)
    )
    return train, dev
