"""Texts in the form that a measure compares: named arrays with one entry for each text."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

_OFFSETS = ".offsets"


@dataclass(frozen=True)
class Ragged:
    """Runs of unequal length, end to end: text `i` owns `values[offsets[i]:offsets[i + 1]]`."""

    values: np.ndarray
    offsets: np.ndarray

    @classmethod
    def from_lengths(cls, values: np.ndarray, lengths: ArrayLike) -> Self:
        return cls(values, _offsets(lengths))

    @classmethod
    def counting(cls, lengths: np.ndarray, starts: np.ndarray | int = 0) -> Self:
        """Runs that count up from `starts`."""
        offsets = _offsets(lengths)
        return cls((starts - offsets[:-1]).repeat(lengths) + np.arange(offsets[-1]), offsets)

    @property
    def lengths(self) -> np.ndarray:
        return self.offsets[1:] - self.offsets[:-1]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def run(self, position: int) -> np.ndarray:
        return self.values[self.offsets[position] : self.offsets[position + 1]]

    def lengths_at(self, positions: np.ndarray) -> np.ndarray:
        return self.offsets[positions + 1] - self.offsets[positions]

    def rows(self, positions: np.ndarray) -> Self:
        """Where in `values` the runs at these positions are."""
        return self.counting(self.lengths_at(positions), self.offsets[positions])

    def take(self, positions: np.ndarray) -> Self:
        rows = self.rows(positions)
        return type(self)(self.values[rows.values], rows.offsets)


def _offsets(lengths: ArrayLike) -> np.ndarray:
    lengths = np.asarray(lengths, np.int64)
    offsets = np.zeros(len(lengths) + 1, np.int64)
    lengths.cumsum(out=offsets[1:])
    return offsets


@dataclass(frozen=True)
class Prepared:
    """Plain arrays only, so that tasks can slice, join, save and memory-map them for any measure."""

    fixed: Mapping[str, np.ndarray]
    ragged: Mapping[str, Ragged]

    def __len__(self) -> int:
        return next(map(len, (self.fixed or self.ragged).values()))

    def take(self, positions: ArrayLike) -> Self:
        """The texts at these positions, in this order."""
        rows = np.asarray(positions, dtype=np.int64)
        return type(self)(
            {name: array[rows] for name, array in self.fixed.items()},
            {name: runs.take(rows) for name, runs in self.ragged.items()},
        )

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            {name: np.concatenate([part.fixed[name] for part in parts]) for name in parts[0].fixed},
            {
                name: Ragged.from_lengths(
                    np.concatenate([part.ragged[name].values for part in parts]),
                    np.concatenate([part.ragged[name].lengths for part in parts]),
                )
                for name in parts[0].ragged
            },
        )

    def to_arrays(self) -> dict[str, np.ndarray]:
        """A flat form for saving."""
        arrays = dict(self.fixed)
        for name, runs in self.ragged.items():
            arrays[name], arrays[name + _OFFSETS] = runs.values, runs.offsets
        return arrays

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, np.ndarray]) -> Self:
        names = [name for name in arrays if not name.endswith(_OFFSETS)]
        return cls(
            {name: arrays[name] for name in names if name + _OFFSETS not in arrays},
            {
                name: Ragged(arrays[name], arrays[name + _OFFSETS])
                for name in names
                if name + _OFFSETS in arrays
            },
        )
