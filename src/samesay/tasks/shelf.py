"""One part of an index."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from samesay.tasks.collection import Collection
from samesay.tasks.finders import Finder, finder_of


@dataclass(frozen=True, eq=False)
class Shelf:
    """Texts with their lasting positions, in rising order, and their records as JSON."""

    collection: Collection
    positions: np.ndarray
    records: list[str]

    def __len__(self) -> int:
        return len(self.positions)

    @cached_property
    def finder(self) -> Finder:
        return finder_of(self.collection)

    @classmethod
    def join(cls, parts: Sequence[Self]) -> Self:
        if len(parts) == 1:
            return parts[0]
        return cls(
            Collection.join([part.collection for part in parts]),
            np.concatenate([part.positions for part in parts]),
            [record for part in parts for record in part.records],
        )

    def without(self, positions: np.ndarray) -> Self:
        rows = np.flatnonzero(~np.isin(self.positions, positions))
        if len(rows) == len(self):
            return self
        return type(self)(self.collection.take(rows), self.positions[rows], [self.records[at] for at in rows])
