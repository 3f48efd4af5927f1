"""Opening a table in any format, and reading it whole or in chunks."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property, partial
from itertools import islice
from operator import length_hint
from pathlib import PurePath
from typing import IO, Any

from samesay.errors import InputError
from samesay.files import json_rows
from samesay.files.cells import NumberedRow, Row, as_text, is_blank
from samesay.files.delimited import SUFFIX_SEPARATORS, DelimitedRows
from samesay.files.header import find_top
from samesay.files.sources import Source, TextFile, first_bytes, open_bytes, source_name, unpacking
from samesay.files.table import Table, default_name
from samesay.files.workbook import SheetRows

CHUNK_ROWS = 16_384
MAX_COLUMNS = 16_384
MAX_CELLS_IN_MEMORY = 100_000_000

_CHUNK_CELLS = 2_000_000
_CHUNK_CHARACTERS = 20_000_000
_SAMPLE_ROWS = 500
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq")


class TableFile:
    """An open table. It can be read again and again, but by one reader at a time."""

    def __init__(self, name: str, chunks: Callable[[int], Iterator[Table]], remarks: list[str]) -> None:
        self.name = name
        self.remarks = remarks
        """What was assumed of the file that its owner should hear of."""
        self._chunks = chunks

    @cached_property
    def head(self) -> Table:
        """The first rows, enough to tell what each column holds."""
        return next(self.chunks(_SAMPLE_ROWS))

    def chunks(self, rows: int = CHUNK_ROWS) -> Iterator[Table]:
        """Every row, from the start, some at a time."""
        chunk = None
        with unpacking(self.name):
            for chunk in self._chunks(rows):
                yield chunk
        if chunk is None:
            raise InputError(f"{self.name} has no rows of data.")

    def read(self) -> Table:
        """Every row at once."""
        rows: list[Row] = []
        numbers: list[int] = []
        arrow: list[Any] = []
        for chunk in self.chunks():
            rows += chunk.rows
            numbers += chunk.numbers
            arrow += chunk.arrow or []
            if len(rows) * len(chunk.columns) > MAX_CELLS_IN_MEMORY:
                raise InputError(
                    f"{self.name} has over {MAX_CELLS_IN_MEMORY:,} cells, the most read at once."
                )
        return Table(self.name, chunk.columns, rows, numbers, arrow or None)


@contextmanager
def open_table(
    source: Source,
    *,
    name: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    separator: str | None = None,
    header: bool | None = None,
    names: Iterable[str | None] = (),
) -> Iterator[TableFile]:
    """Open a path, `-` for standard input, or a binary stream whose file name is `name`.

    What is not given is worked out from the file. `names` are columns that its header should have.
    """
    name = name or source_name(source)
    with open_bytes(source, name) as stream:
        with unpacking(name):
            file = _open(stream, name, sheet, encoding, separator, header, [*filter(None, names)])
        yield file


def read_table(source: Source, **options: Any) -> Table:
    """Every row of a file. The options are those of `open_table`."""
    with open_table(source, **options) as file:
        return file.read()


def _open(
    stream: IO[bytes],
    name: str,
    sheet: str | None,
    encoding: str | None,
    separator: str | None,
    header: bool | None,
    names: Sequence[str],
) -> TableFile:
    start = first_bytes(stream)
    suffix = PurePath(name.lower().removesuffix(".gz")).suffix
    if not start:
        raise InputError(f"{name} is empty.")
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and suffix in _BINARY_SUFFIXES):
        from samesay.files.parquet import parquet_chunks

        return TableFile(name, partial(parquet_chunks, stream, name), [])
    if start.startswith(_WORKBOOK_STARTS):
        sheet_rows = SheetRows(stream, name, sheet)
        return _with_header(name, sheet_rows, header, names, sheet_rows.remarks)
    if suffix in _BINARY_SUFFIXES or (suffix == ".xls" and b"<" in start) or start.startswith(b"%PDF-"):
        raise InputError(f"{name} is damaged, or is not a table: it starts with {start!r}.")

    text = TextFile(stream, name, encoding)
    remarks = []
    if not encoding and not text.encoding.startswith("utf"):
        remarks.append(f"{name}: reading it as {text.encoding.upper()}; --encoding sets another encoding.")
    unnamed = suffix not in SUFFIX_SEPARATORS and separator is None
    if suffix not in json_rows.SUFFIXES and not (unnamed and json_rows.looks_like_json(text)):
        return _with_header(name, DelimitedRows(text, suffix, separator), header, names, remarks)
    records = json_rows.JsonRows(text)
    _check_width(name, len(records.columns))
    return TableFile(name, partial(_chunks, name, records.__iter__, records.columns, 0), remarks)


def _with_header(
    name: str, rows: Iterable[NumberedRow], header: bool | None, names: Sequence[str], remarks: list[str]
) -> TableFile:
    sample = next(_batches(_filled(rows), _SAMPLE_ROWS), None)
    if not sample:
        raise InputError(f"{name} is empty.")
    _check_width(name, max(len(row) for _, row in sample))
    top = find_top(sample, header, names)
    number, first = sample[top.titles]
    body = [row for _, row in sample[top.titles :]]
    # A row that is longer than the first has a separator too many, unless the first is padded to match.
    width = min(len(first), max(map(_used_width, body))) or 1
    margin = min(next(at for at, cell in enumerate(row) if not is_blank(cell)) for row in body)
    if not top.header:
        width = max(width, sorted(map(_used_width, body))[(len(body) - 1) // 2])
    columns = [as_text(first[at]) if top.header else default_name(at - margin) for at in range(margin, width)]

    if top.titles:
        remarks.append(f"{name}: skipping the title above row {number}.")
    if top.guessed:
        remarks.append(f"{name}: taking row {number} for the header; if it is data, give --no-header.")

    def data() -> Iterator[NumberedRow]:
        return islice(_filled(rows), top.titles + top.header, None)

    return TableFile(name, partial(_chunks, name, data, columns, margin), remarks)


def _chunks(
    name: str, rows: Callable[[], Iterator[NumberedRow]], columns: list[str], margin: int, size: int
) -> Iterator[Table]:
    end = margin + len(columns)
    for entries in _batches(rows(), min(size, _CHUNK_CELLS // max(end, 1))):
        for number, row in entries:
            if (margin or len(row) > end) and not all(map(is_blank, row[:margin] + row[end:])):
                raise InputError(
                    f"{name}, row {number}: it has cells outside the table's {len(columns)} columns. "
                    "Put a text that contains the separator in quotes, or set --separator "
                    "(none reads one text a line)."
                )
            if margin or len(row) != end:
                row[:] = (row + [None] * (end - len(row)))[margin:end]
        yield Table(name, columns, [row for _, row in entries], [number for number, _ in entries])


def _batches(rows: Iterable[NumberedRow], size: int) -> Iterator[list[NumberedRow]]:
    """`size` rows at a time, or fewer where they are long."""
    batch, characters = [], 0
    for entry in rows:
        batch.append(entry)
        characters += len(entry[1]) + sum(map(length_hint, entry[1]))
        if len(batch) == size or characters > _CHUNK_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _filled(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    return (entry for entry in rows if not all(map(is_blank, entry[1])))


def _used_width(row: Row) -> int:
    return max(at for at, cell in enumerate(row, 1) if not is_blank(cell))


def _check_width(name: str, width: int) -> None:
    if width > MAX_COLUMNS:
        raise InputError(f"{name} has {width:,} columns; the limit is {MAX_COLUMNS:,}.")
