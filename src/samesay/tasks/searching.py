"""The best rows of a collection for each query."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from samesay.tasks.collection import Collection
from samesay.tasks.finders import Finder
from samesay.tasks.neighbours import best_matches


@dataclass(frozen=True)
class Hit:
    """A stored text, its score against the query, and the record that was stored with it."""

    position: int
    text: str
    score: float
    record: Mapping[str, Any] = field(default_factory=dict, hash=False)

    def to_dict(self) -> dict[str, Any]:
        """Plain values, ready for JSON."""
        return dict(vars(self))


def best_rows(
    queries: Collection, stored: Collection, finder: Finder, count: int
) -> Iterator[list[tuple[int, float]]]:
    """For each entry of `queries`, up to `count` rows and their scores: best first, and ties by row."""
    for _, found, scores in best_matches(queries, stored, finder, count):
        for entries, scored in zip(found, scores, strict=True):
            yield as_rows(stored, entries, scored, count)


def as_rows(
    stored: Collection, entries: np.ndarray, scores: np.ndarray, count: int
) -> list[tuple[int, float]]:
    """The best `count` rows of some scored entries."""
    if len(stored.prepared) == len(stored):
        # With no copies, rows are entries, and these are already in order.
        return list(zip(entries[:count].tolist(), scores[:count].tolist(), strict=True))
    rows = [
        (row, score)
        for entry, score in zip(entries.tolist(), scores.tolist(), strict=True)
        for row in stored.rows.run(entry)[:count].tolist()
    ]
    return sorted(rows, key=lambda found: (-found[1], found[0]))[:count]
