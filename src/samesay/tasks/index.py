"""A collection to search, change and keep."""

import json
import os
from collections.abc import Iterable, Mapping
from numbers import Integral
from pathlib import Path
from threading import Lock
from typing import Any, Self, overload

import numpy as np

from samesay.errors import InputError
from samesay.explanation import Explanation
from samesay.files.cells import as_json
from samesay.measure import Measure, Progress, ignore_progress
from samesay.models import ModelLike
from samesay.tasks.collection import Collection, Workers, answer_each, check_count, collect
from samesay.tasks.searching import Hit, best_rows
from samesay.tasks.shelf import Shelf
from samesay.text import check_text, check_texts

Records = Iterable[Mapping[str, Any]]


class Index:
    """Texts to search. Each keeps its position for good, whatever is added or removed later.

    Any number of threads may search while one changes the index.
    """

    def __init__(self, shelf: Shelf, next_position: int) -> None:
        # Each shelf is over twice the size of the next, so that adding a few texts copies only a few.
        self._shelves = [shelf]
        self._next_position = next_position
        self._changing = Lock()

    @classmethod
    def build(
        cls,
        texts: Iterable[str],
        model: ModelLike | None = None,
        *,
        records: Records | None = None,
        progress: Progress | None = None,
    ) -> Self:
        """Index the texts, each with an optional record of JSON values that its hits will carry."""
        collection, stored = _prepare(texts, model, records, progress)
        return cls(Shelf(collection, np.arange(len(collection)), stored), len(collection))

    @classmethod
    def load(
        cls,
        folder: str | os.PathLike[str],
        model: ModelLike | None = None,
        *,
        rebuild: bool = False,
        progress: Progress | None = None,
        workers: Workers | None = None,
    ) -> Self:
        """Map a saved index. It loads its own model, and refuses a different one.

        With `rebuild`, the saved texts are prepared anew by any model.
        """
        from samesay.tasks.stored import open_index

        return cls(*open_index(Path(folder).expanduser(), model, rebuild, progress, workers))

    def save(self, folder: str | os.PathLike[str]) -> None:
        """Write the index to a folder. If that is interrupted, what was saved there before stays whole."""
        from samesay.tasks.stored import save_index

        with self._changing:
            save_index(Path(folder).expanduser(), Shelf.join(self._shelves), self._next_position)

    @property
    def model(self) -> Measure:
        return self._shelves[0].collection.model

    @property
    def positions(self) -> list[int]:
        return [position for shelf in self._shelves for position in shelf.positions.tolist()]

    @property
    def texts(self) -> list[str]:
        """The text at each of `positions`."""
        return [text for shelf in self._shelves for text in shelf.collection.texts]

    def __len__(self) -> int:
        return sum(map(len, self._shelves))

    def __repr__(self) -> str:
        return f"<samesay index of {len(self):,} texts, prepared by {self.model.name!r}>"

    def __reduce__(self) -> tuple[type[Self], tuple[Shelf, int]]:
        return type(self), (Shelf.join(self._shelves), self._next_position)

    def add(
        self, texts: Iterable[str], *, records: Records | None = None, progress: Progress | None = None
    ) -> list[int]:
        """Add texts, and return their positions."""
        collection, stored = _prepare(texts, self.model, records, progress)
        with self._changing:
            positions = self._next_position + np.arange(len(collection))
            shelves = [*self._shelves, Shelf(collection, positions, stored)]
            while len(shelves) > 1 and len(shelves[-2]) <= 2 * len(shelves[-1]):
                shelves[-2:] = [Shelf.join(shelves[-2:])]
            self._shelves, self._next_position = shelves, self._next_position + len(collection)
        return positions.tolist()

    def remove(self, positions: int | Iterable[int]) -> None:
        """Remove the texts at these positions. The others keep theirs."""
        wanted = list(positions) if isinstance(positions, Iterable) else [positions]
        with self._changing:
            held = set(self.positions)
            for position in wanted:
                if isinstance(position, bool) or not isinstance(position, Integral) or position not in held:
                    raise InputError(f"The index has no text at position {position!r:.40}.")
            self._shelves = [shelf.without(np.array(wanted, np.int64)) for shelf in self._shelves]

    @overload
    def search(self, query: str, k: int = ..., *, progress: Progress | None = ...) -> list[Hit]: ...  # type: ignore[overload-overlap]

    @overload
    def search(
        self, query: Iterable[str], k: int = ..., *, progress: Progress | None = ...
    ) -> list[list[Hit]]: ...

    def search(
        self, query: str | Iterable[str], k: int = 10, *, progress: Progress | None = None
    ) -> list[Hit] | list[list[Hit]]:
        """The `k` best hits, ties by position. A sequence of queries gives one such list for each."""
        if isinstance(query, str):
            return self.search([check_text(query, "The query")], k, progress=progress)[0]
        k, shelves = check_count(k, "k"), self._shelves

        def answer(asked: Collection) -> Iterable[list[list[Hit]]]:
            yield [
                sorted((hit for hits in each for hit in hits), key=lambda hit: (-hit.score, hit.position))[:k]
                for each in zip(*(_hits(shelf, asked, k) for shelf in shelves), strict=True)
            ]

        return list(map(list, answer_each(query, "query", self.model, answer, progress or ignore_progress)))

    def explain(self, query: str, hit: Hit) -> Explanation:
        """Why a hit got its score."""
        return self.model.explain(query, hit.text)


def _hits(shelf: Shelf, queries: Collection, count: int) -> Iterable[list[Hit]]:
    texts, records = shelf.collection.texts, shelf.records
    for rows in best_rows(queries, shelf.collection, shelf.finder, count):
        yield [
            Hit(
                int(shelf.positions[row]), texts[row], score, json.loads(records[row]) if records[row] else {}
            )
            for row, score in rows
        ]


def _prepare(
    texts: Iterable[str], model: ModelLike | None, records: Records | None, progress: Progress | None
) -> tuple[Collection, list[str]]:
    rows = texts if isinstance(texts, Collection) else check_texts(texts)
    stored = [""] * len(rows) if records is None else [_as_stored(*found) for found in enumerate(records)]
    if len(stored) != len(rows):
        raise InputError(f"There are {len(rows):,} texts but {len(stored):,} records.")
    return collect(model, progress, texts=rows)[0], stored


def _as_stored(position: int, record: Mapping[str, Any]) -> str:
    if not isinstance(record, Mapping):
        raise InputError(f"Position {position} of `records` is not a dictionary: found {record!r:.40}.")
    plain = {name: value.tolist() if hasattr(value, "tolist") else value for name, value in record.items()}
    try:
        return json.dumps(as_json(plain), separators=(",", ":"))
    except RecursionError:
        raise InputError(f"Position {position} of `records` is nested too deeply.") from None
