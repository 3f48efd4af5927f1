"""Rows of a file, with what is needed to name one in an error and to write them out unchanged."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from samesay.errors import InputError
from samesay.files.cells import Cell, Row, as_json, as_text, folded, is_blank, is_missing
from samesay.text import check_text

_MISSING = "the {} is missing. Fill it in or remove the row."


@dataclass(frozen=True)
class Table:
    """A whole file or a chunk of one. Columns are addressed by position, as names may repeat."""

    name: str
    columns: list[str]
    rows: list[Row]
    numbers: list[int]
    """Where each row is in its file: its line in a text file, its row in a sheet."""
    arrow: Any = None
    """The leading columns as a Parquet file held them, so that their exact types survive."""

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[Cell]], name: str = "the result") -> Self:
        rows = [list(row) for row in zip(*map(_plain, columns.values()), strict=True)]
        return cls(name, list(columns), rows, list(range(1, len(rows) + 1)))

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, column: int) -> list[Cell]:
        return [row[column] for row in self.rows]

    def where(self, position: int, column: int) -> str:
        """How an error names a cell."""
        return f"{self.name}, row {self.numbers[position]}, column '{self.keys[column]}'"

    def texts(self, column: int) -> list[str]:
        """A column as checked texts. An empty cell is an empty text; an absent one is an error."""
        texts = self.cells(column)
        for position, cell in enumerate(texts):
            try:
                if is_missing(cell):
                    raise InputError(_MISSING.format("text"))
                text = cell if isinstance(cell, list | dict | bytes) else as_text(cell)
                texts[position] = check_text(text, "the text")
            except InputError as error:
                raise InputError(f"{self.where(position, column)}: {error}") from None
        return texts

    def labels(self, column: int) -> list[str]:
        """A column as class labels, without outer white space."""
        self.require(column, "label")
        return [unicodedata.normalize("NFC", as_text(cell).strip()) for cell in self.cells(column)]

    def require(self, column: int, what: str) -> None:
        """Refuse a column that has an empty cell."""
        for position, cell in enumerate(self.cells(column)):
            if is_blank(cell):
                raise InputError(f"{self.where(position, column)}: {_MISSING.format(what)}")

    def take(self, positions: Iterable[int]) -> Self:
        """The rows at these positions, in this order."""
        chosen = [range(len(self))[position] for position in positions]
        arrow = self.arrow
        if arrow is not None:
            from samesay.files.parquet import take_rows

            arrow = take_rows(arrow, chosen)
        rows, numbers = [self.rows[at] for at in chosen], [self.numbers[at] for at in chosen]
        return replace(self, rows=rows, numbers=numbers, arrow=arrow)

    def with_columns(self, added: Mapping[str, Iterable[Cell]]) -> Self:
        """More columns on the right. Where the user has a `score` already, ours is `samesay_score`."""
        columns = list(self.columns)
        for name in added:
            taken = set(map(folded, columns))
            columns.append(_unused(f"samesay_{name}" if folded(name) in taken else name, taken))
        rows = [row + cells for row, *cells in zip(self.rows, *map(_plain, added.values()), strict=True)]
        return replace(self, columns=columns, rows=rows)

    @property
    def keys(self) -> list[str]:
        """The column names, made distinct and not blank."""
        keys: dict[str, None] = {}
        own = set(map(folded, self.columns))
        for position, name in enumerate(self.columns):
            if not name.strip() or name in keys:
                name = _unused(name.strip() or default_name(position), own)
                own.add(folded(name))
            keys[name] = None
        return list(keys)

    def records(self) -> list[dict[str, Any]]:
        """A dictionary for each row, ready for JSON."""
        keys = self.keys
        return [dict(zip(keys, map(as_json, row), strict=True)) for row in self.rows]


def default_name(position: int) -> str:
    return f"column{position + 1}"


def _unused(name: str, taken: set[str]) -> str:
    candidate, number = name, 1
    while folded(candidate) in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def _plain(values: Iterable[Cell]) -> Sequence[Cell]:
    """Python's own values in place of NumPy's."""
    if getattr(values, "dtype", None) == "float32":
        # By way of its shortest text, or 0.85 would be written as 0.8500000238418579.
        return [float(str(value)) if value == value else None for value in values]
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]
