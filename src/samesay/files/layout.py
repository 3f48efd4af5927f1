"""Finding the table among a file's rows: below its titles and header, and inside its empty margins."""

import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, Row, RowStyles, is_blank, row_size
from samesay.files.header import find_top
from samesay.files.options import ReadOptions
from samesay.files.table import CHUNK_CHARACTERS, Table, check_width, default_name
from samesay.files.tablefile import SAMPLE_ROWS, NoRows, TableFile

_CHUNK_CELLS = 2_000_000


@dataclass(frozen=True)
class Grid:
    """A file's rows as its parser gives them. They can be gone through again and again."""

    name: str
    rows: Iterable[NumberedRow]
    styles: Mapping[int, RowStyles] = field(default_factory=dict)
    """By the number of the row."""
    is_list: bool = False
    """It is a plain text file with one text a line."""
    may_be_list: bool = False
    """Its separator was guessed, and could be part of its texts."""

    def chunks(self, columns: list[str], size: int, margin: int = 0) -> Iterator[Table]:
        """Up to `size` rows at a time, without the `margin` of empty columns on their left."""
        end = margin + len(columns)
        for entries in _batches(self.rows, min(size, _CHUNK_CELLS // max(end, 1))):
            numbers = [number for number, _ in entries]
            rows = [
                self._fitted(number, row, margin, end) if margin or len(row) != end else row
                for number, row in entries
            ]
            styles = [self.styles.get(number, ())[margin:end] for number in numbers] if self.styles else None
            yield Table(self.name, columns, rows, numbers, styles=styles, may_be_list=self.may_be_list)

    def _fitted(self, number: int, row: Row, margin: int, end: int) -> Row:
        if not all(map(is_blank, row[end:])):
            raise InputError(
                f"{self.name}, row {number}: it has cells outside the table's {end - margin} columns. "
                "Put a text that contains the separator in quotes, or set --separator "
                "(none reads one text a line)."
            )
        return (row + [None] * (end - len(row)))[margin:end]


@dataclass(frozen=True)
class _Filled:
    """The rows that have a cell, after the first `skipped`, and without the header where it comes again."""

    rows: Iterable[NumberedRow]
    skipped: int = 0
    header: Row | None = None

    def __iter__(self) -> Iterator[NumberedRow]:
        filled = (entry for entry in self.rows if not all(map(is_blank, entry[1])))
        return (entry for entry in islice(filled, self.skipped, None) if entry[1] != self.header)


def find_table(grid: Grid, options: ReadOptions, remarks: list[str]) -> TableFile:
    sample = next(_batches(_Filled(grid.rows), SAMPLE_ROWS), None)
    if not sample:
        raise NoRows(f"{grid.name} is empty.")
    check_width(grid.name, max(len(row) for _, row in sample))
    top = find_top(grid.name, sample, options, grid.is_list)
    body = [row for _, row in sample[top.titles :]]
    margin, width = _extent(body)
    if margin or width < len(body[0]):  # Columns that are empty so far may be used further down.
        margin, width = _extent(row for _, row in _Filled(grid.rows, top.titles))
    # A row that is longer than the first has a separator too many, unless the first is padded to match.
    width = min(len(body[0]), width)
    if top.header:
        columns = top.names[margin:width]
    else:
        width = max(width, sorted(map(_used_width, body))[(len(body) - 1) // 2])
        columns = list(map(default_name, range(width - margin)))
    # Joined files and printed reports have the header again further down.
    again = body[0] if top.header and len(set(columns)) > 1 and not top.guessed else None
    data = replace(
        grid,
        rows=_Filled(grid.rows, top.titles + top.header, again),
        may_be_list=grid.may_be_list and (top.guessed or not top.header),
    )
    return TableFile(grid.name, partial(data.chunks, columns, margin=margin), remarks + top.remarks)


def _batches(rows: Iterable[NumberedRow], size: int) -> Iterator[list[NumberedRow]]:
    """`size` rows at a time, or fewer where they are long."""
    batch, characters = [], 0
    for entry in rows:
        batch.append(entry)
        characters += row_size(entry[1])
        if len(batch) == size or characters > CHUNK_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _extent(rows: Iterable[Row]) -> tuple[int, int]:
    """Where the first column with anything in it starts, and where the last one ends."""
    start, end = sys.maxsize, 0
    for row in rows:
        start = next((at for at, cell in enumerate(row[:start]) if not is_blank(cell)), start)
        if not all(map(is_blank, row[end:])):
            end = _used_width(row)
    return start, end


def _used_width(row: Row) -> int:
    return next(at for at in range(len(row), 0, -1) if not is_blank(row[at - 1]))
