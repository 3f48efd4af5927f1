"""What a division of two texts finds."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Phrase:
    """A phrase of the text on `side` (0 is the left), matched to one of the other text."""

    side: int
    links: np.ndarray
    """A row for each linked pair of words: ours, then theirs."""
    ends: tuple[int, int, int, int]
    """The first and last word of our phrase, then of theirs."""
    moved: bool = False
