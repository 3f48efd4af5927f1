"""Rows of a file, with what is needed to name one in an error and to write them out unchanged."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

from samesay.errors import InputError
from samesay.files.cells import Cell, Formula, Row, RowStyles, as_json, as_text, folded, is_blank, is_missing
from samesay.text import check_text

MAX_COLUMNS = 16_384
CHUNK_CHARACTERS = 20_000_000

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
    shards: list[str] | None = None
    """The file of each row, if the table was read from a folder or a glob."""
    styles: list[RowStyles] | None = None
    """For each row of a workbook, the number formats and links of its cells."""
    may_be_list: bool = False
    """Its columns come from a guess at the separator, and each line could as well be one text."""

    @classmethod
    def from_columns(cls, columns: Mapping[str, Iterable[Cell]], name: str = "the result") -> Self:
        rows = [list(row) for row in zip(*map(_plain, columns.values()), strict=True)]
        return cls(name, list(columns), rows, list(range(1, len(rows) + 1)))

    @classmethod
    def joined(cls, chunks: Sequence[Self]) -> Self:
        """Chunks that have the same columns, end to end."""
        styles = [row for chunk in chunks for row in chunk.styles or [()] * len(chunk)]
        return replace(
            chunks[0],
            styles=styles if any(styles) else None,
            may_be_list=any(chunk.may_be_list for chunk in chunks),
            rows=[row for chunk in chunks for row in chunk.rows],
            numbers=[number for chunk in chunks for number in chunk.numbers],
            arrow=[batch for chunk in chunks for batch in chunk.arrow or []] or None,
            shards=[shard for chunk in chunks for shard in chunk.shards or []] or None,
        )

    def __len__(self) -> int:
        return len(self.rows)

    def cells(self, column: int) -> list[Cell]:
        return [row[column] for row in self.rows]

    def where(self, position: int, column: int) -> str:
        """How an error names a cell."""
        file = self.shards[position] if self.shards else self.name
        return f"{file}, row {self.numbers[position]}, column '{self.keys[column]}'"

    def texts(self, column: int) -> list[str]:
        """A column as checked texts. An empty cell is an empty text; an absent one is an error."""
        texts = self.cells(column)
        for position, cell in enumerate(texts):
            try:
                if type(cell) is Formula:
                    raise InputError("its formula has no saved value. Open the file in Excel and save it.")
                if not isinstance(cell, (str, list, dict, bytes)):
                    if is_missing(cell):
                        raise InputError(_MISSING.format("text"))
                    cell = as_text(cell)
                texts[position] = check_text(cell, "the text")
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
        chosen = list(map(range(len(self)).__getitem__, positions))
        arrow = self.arrow
        if arrow is not None:
            from samesay.files.arrow import take_rows

            arrow = take_rows(arrow, chosen)
        rows, numbers = [self.rows[at] for at in chosen], [self.numbers[at] for at in chosen]
        shards = self.shards and [self.shards[at] for at in chosen]
        styles = self.styles and [self.styles[at] for at in chosen]
        return replace(self, rows=rows, numbers=numbers, arrow=arrow, shards=shards, styles=styles)

    def with_columns(self, added: Mapping[str, Iterable[Cell]]) -> Self:
        """More columns on the right. Where the user has a `score` already, ours is `samesay_score`."""
        columns = list(self.columns)
        taken = dict.fromkeys(map(folded, columns), 1)
        columns += (_claim(f"samesay_{name}" if folded(name) in taken else name, taken) for name in added)
        rows = [row + cells for row, *cells in zip(self.rows, *map(_plain, added.values()), strict=True)]
        return replace(self, columns=columns, rows=rows)

    @property
    def keys(self) -> list[str]:
        """The column names, made distinct and not blank."""
        keys: dict[str, None] = {}
        taken = dict.fromkeys(map(folded, self.columns), 1)
        for position, name in enumerate(self.columns):
            if not name.strip() or name in keys:
                name = _claim(name.strip() or default_name(position), taken)
            keys[name] = None
        return list(keys)

    def records(self) -> list[dict[str, Any]]:
        """A dictionary for each row, ready for JSON."""
        keys = self.keys
        return [dict(zip(keys, map(as_json, row), strict=True)) for row in self.rows]


def default_name(position: int) -> str:
    return f"column{position + 1}"


def check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns or more; the limit is {MAX_COLUMNS:,}.")


def _claim(name: str, taken: dict[str, int]) -> str:
    """`name`, or `name_2` and so on. `taken` has each name in use, and the last number given to it."""
    candidate = name
    while folded(candidate) in taken:
        taken[folded(name)] += 1
        candidate = f"{name}_{taken[folded(name)]}"
    taken[folded(candidate)] = 1
    return candidate


def _plain(values: Iterable[Cell]) -> Sequence[Cell]:
    """Python's own values in place of NumPy's."""
    if getattr(values, "dtype", None) == "float32":
        # By way of its shortest text, or 0.85 would be written as 0.8500000238418579.
        return [float(str(value)) if value == value else None for value in values]
    return [value.tolist() if hasattr(value, "tolist") else value for value in values]
