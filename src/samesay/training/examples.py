"""What a model learns from: rated pairs, and texts that mean the same."""

import random
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from samesay.errors import InputError
from samesay.text import normalise

FEWEST_PAIRS = 30
DEV_SHARE, _MOST_DEV_PAIRS = 0.2, 1500


@dataclass(frozen=True, slots=True)
class Pair:
    left: str
    right: str
    rating: float
    """From 0 to 1."""

    weight: float = 1.0

    @property
    def texts(self) -> tuple[str, ...]:
        return self.left, self.right


@dataclass(frozen=True, slots=True)
class Intent:
    """Texts that belong together, and apart from every other text of their batch."""

    wordings: tuple[str, ...]
    answer: str | None = None
    """A passage that should be the most relevant to each wording."""

    unlike: tuple[str, ...] = ()
    """Hard negatives."""

    exact: bool = True
    """Whether the wordings say the same, and so should score high, rather than only rank first."""

    @property
    def texts(self) -> tuple[str, ...]:
        return *self.wordings, *filter(None, [self.answer]), *self.unlike


Example = Pair | Intent
Group = tuple[Example, ...]
"""Examples that share texts, or are easily confused. They go into one batch, where each text is read once."""


@dataclass(frozen=True)
class Batch:
    examples: Sequence[Example] = ()
    taught: dict[str, np.ndarray] | None = None
    """A teacher's unit vector for some texts, which need be in no example."""

    @property
    def pairs(self) -> list[Pair]:
        return [example for example in self.examples if isinstance(example, Pair)]

    @property
    def intents(self) -> list[Intent]:
        return [example for example in self.examples if isinstance(example, Intent)]

    @property
    def texts(self) -> list[str]:
        return list(dict.fromkeys([*(self.taught or ()), *texts_of(self.examples)]))


def texts_of(examples: Iterable[Example]) -> list[str]:
    return list(dict.fromkeys(text for example in examples for text in example.texts))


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
    size = min(round(len(groups) * DEV_SHARE), _MOST_DEV_PAIRS)
    aside = {place * (len(groups) - 1) // (size - 1) for place in range(size)}
    train, dev = (
        [pair for place, group in enumerate(groups) if (place in aside) == wanted for pair in group]
        for wanted in (False, True)
    )
    return train, dev
