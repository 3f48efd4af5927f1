"""What a meaning model needs of whatever turns pieces into vectors."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from samesay.encoders.tokens import Splitter
from samesay.prepared import Ragged

# Enough texts of each length to fill the batches, and few enough that their token vectors stay small.
CHARACTERS_AT_ONCE = 250_000


@dataclass(frozen=True)
class Encoded:
    sentences: np.ndarray
    """A float32 unit vector for each text."""

    tokens: np.ndarray
    """A vector for each piece, text after text. Only its direction counts."""

    weights: np.ndarray
    """How much each piece counts in an alignment."""


class Encoder(Protocol):
    """No text's vectors may depend on the other texts of a call."""

    identity: str
    """Changes whenever the vectors do."""

    splitter: Splitter
    width: int
    """Of a sentence vector."""

    threads: int
    calls_at_once: int
    """How many calls it takes to keep all of its threads busy."""

    characters_at_once: int = CHARACTERS_AT_ONCE
    """For a call of `sentences`."""

    pooling: str
    precision: str

    def encode(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> Encoded:
        """`ids` has each text's pieces, and `opening` the start token and prompt. `progress` counts texts."""

    def sentences(self, ids: Ragged, opening: list[int], progress: Callable[[int], None]) -> np.ndarray:
        """The sentence vectors of `encode` alone."""
        return self.encode(ids, opening, progress).sentences
