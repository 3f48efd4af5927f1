"""Cutting texts that are longer than a transformer can read."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from samesay.errors import ModelError
from samesay.prepared import Ragged


@dataclass(frozen=True)
class Windows:
    pieces: Ragged
    """Each window's own ids, in the texts' order."""

    is_first: np.ndarray
    """Whether each window begins a text."""

    opening: list[int]
    closing: list[int]

    @classmethod
    def cut(cls, ids: Ragged, opening: list[int], closing: list[int], window: int) -> Self:
        """Each text in as few windows as fit it, of even length."""
        if (room := window - len(opening) - len(closing)) < 1:
            raise ModelError(f"The encoder's prompt fills its window of {window} tokens.")
        lengths = ids.lengths
        counts = np.maximum(-(-lengths // room), 1)
        texts, parts = np.repeat(np.arange(len(ids)), counts), Ragged.counting(counts).values
        starts = ids.offsets[texts] + lengths[texts] * parts // counts[texts]
        return cls(Ragged(ids.values, np.append(starts, len(ids.values))), parts == 0, opening, closing)

    def __len__(self) -> int:
        return len(self.is_first)

    @cached_property
    def lengths(self) -> np.ndarray:
        return self.pieces.lengths + len(self.opening) + len(self.closing)

    def inputs(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For equally long windows: all of their ids, and the places of their own pieces among the texts'."""
        first, length = len(self.opening), self.lengths[rows[0]]
        stop = length - len(self.closing)
        places = self.pieces.offsets[rows, None] + np.arange(stop - first)
        ids = np.empty((len(rows), length), np.int64)
        ids[:, :first], ids[:, first:stop], ids[:, stop:] = (
            self.opening,
            self.pieces.values[places],
            self.closing,
        )
        return ids, places
