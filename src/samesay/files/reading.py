"""Opening a table in any format, and reading it whole or in chunks."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property, partial
from itertools import islice, zip_longest
from pathlib import Path, PurePath
from typing import IO, Any

from samesay.errors import InputError
from samesay.files import html_rows, json_rows
from samesay.files.cells import NumberedRow, Row, as_text, is_blank, row_size
from samesay.files.delimited import SUFFIX_SEPARATORS, DelimitedRows
from samesay.files.header import find_top, may_be_header
from samesay.files.shards import find_shards, is_sharded
from samesay.files.sources import (
    PACKED_SUFFIXES,
    ZIP_START,
    Source,
    TextFile,
    first_bytes,
    open_bytes,
    source_name,
    unpacking,
)
from samesay.files.table import CHUNK_CHARACTERS, Table, check_width, default_name

CHUNK_ROWS = 16_384
MAX_CELLS_IN_MEMORY = 100_000_000

_CELLS_HELD_UNCOUNTED = 5_000_000
_CHUNK_CELLS = 2_000_000
_SAMPLE_ROWS = 500
_MOST_REMARKS = 5
_WORKBOOK_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0")
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq")
_OTHER_FORMATS = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
    b"ARROW1\0": "an Arrow or Feather file",
    b"\xff\xff\xff\xff": "an Arrow stream",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
    b"(\xb5/\xfd": "compressed with Zstandard",
    b"SQLite f": "an SQLite database",
}


class NoRows(InputError):
    """A file is empty, or has only a header."""


class TableFile:
    """An open table. It can be read again and again, but by one reader at a time."""

    def __init__(self, name: str, chunks: Callable[[int], Iterator[Table]], remarks: list[str]) -> None:
        self.name = name
        self.remarks = remarks
        """What was assumed of the file that its owner should hear of."""
        self.portable: TableFile | None = None
        """The same rows with no file held open, for another process to read. A pipe has none."""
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
            raise NoRows(f"{self.name} has no rows of data.")

    def read(self) -> Table:
        """Every row at once."""
        return replace(Table.joined(self.all_chunks()), name=self.name)

    def all_chunks(self) -> list[Table]:
        """Every chunk at once, within the limit of cells."""
        chunks, cells = [], 0
        for chunk in self.chunks():
            chunks.append(chunk)
            cells += len(chunk) * len(chunk.columns)
            if cells > MAX_CELLS_IN_MEMORY:
                raise InputError(
                    f"{self.name} has over {MAX_CELLS_IN_MEMORY:,} cells, the most read at once."
                )
            if cells > _CELLS_HELD_UNCOUNTED:
                chunks.clear()  # A large file is counted first, so that refusing it takes no memory.
        return chunks or list(self.chunks())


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
    max_bytes: int | None = None,
) -> Iterator[TableFile]:
    """Open a file, a folder or glob of shards, `-` for standard input, or a binary stream called `name`.

    What is not given is worked out from the file. `names` are columns that its header should have.
    A file that unpacks to more than `max_bytes` is refused.
    """
    name, names = name or source_name(source), [*filter(None, names)]
    options = {"sheet": sheet, "encoding": encoding, "separator": separator, "header": header, "names": names}
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    if path is not None and is_sharded(path):
        yield _open_shards(path, options)
        return
    with open_bytes(source, name) as stream:
        with unpacking(name):
            if max_bytes is not None:
                stream.seek(max_bytes)
                if stream.read(1):
                    raise InputError(f"{name} unpacks to over the limit of {max_bytes:,} bytes.")
            file = _open(stream, name, sheet, encoding, separator, header, names, max_bytes)
        if path is not None and os.fspath(path) != "-" and path.expanduser().is_file():
            file.portable = TableFile(
                name, partial(_file_chunks, path.expanduser().absolute(), name, options), []
            )
        yield file


def read_table(source: Source, **options: Any) -> Table:
    """Every row of a file. The options are those of `open_table`."""
    with open_table(source, **options) as file:
        return file.read()


def _open_shards(source: Path, options: Mapping[str, Any]) -> TableFile:
    """Each shard in turn, as `open_table` reads it with these options. Chunks bear their shard's name.

    The result keeps no file open, so another process on this machine can be given it to read.
    """
    places: dict[str, Path] = {}
    heads: list[Table] = []
    remarks: list[str] = []
    same_types = True
    for path in find_shards(source):
        if os.fspath(path) == "-" or path.is_fifo():
            raise InputError(f"Cannot read {source_name(path)} more than once. Save it to a file first.")
        try:
            with open_table(path, **options) as file:
                head = file.head
        except NoRows:
            continue
        first = heads[0] if heads else head
        _check_columns(head, first)
        same_types = same_types and _types(head) == _types(first)
        if sum(map(len, heads)) < _SAMPLE_ROWS:
            heads.append(head)
        places[file.name] = path.expanduser().absolute()
        remarks += file.remarks
    if not places:
        raise NoRows(f"{source} has no rows of data.")
    if (more := len(remarks) - _MOST_REMARKS) > 1:
        remarks[_MOST_REMARKS:] = [f"{source}: and {more:,} more such notes on its shards."]

    shards = TableFile(str(source), partial(_shard_chunks, places, options, same_types), remarks)
    # Columns are chosen by the first rows, of which the first shard may have too few.
    shards.head = replace(Table.joined(heads), name=shards.name, arrow=None)
    shards.portable = shards
    return shards


def _file_chunks(path: Path, name: str, options: Mapping[str, Any], rows: int) -> Iterator[Table]:
    with open_table(path, name=name, **options) as file:
        yield from file.chunks(rows)


def _shard_chunks(
    places: Mapping[str, Path], options: Mapping[str, Any], same_types: bool, rows: int
) -> Iterator[Table]:
    for name, path in places.items():
        with open_table(path, name=name, **options) as file:
            for chunk in file.chunks(rows):
                yield replace(chunk, arrow=chunk.arrow if same_types else None, shards=[name] * len(chunk))


def _check_columns(head: Table, first: Table) -> None:
    if head.columns != first.columns:
        ours, theirs = (", ".join(f"'{name:.40}'" for name in table.keys[:20]) for table in (head, first))
        raise InputError(
            f"Shards must have the same columns, but {head.name} has {ours} and {first.name} has {theirs}."
        )


def _types(head: Table) -> Any:
    return head.arrow and list(head.arrow[0].schema)


def _open(
    stream: IO[bytes],
    name: str,
    sheet: str | None,
    encoding: str | None,
    separator: str | None,
    header: bool | None,
    names: Sequence[str],
    max_bytes: int | None,
) -> TableFile:
    start, path = first_bytes(stream), PurePath(name.lower())
    suffix = PurePath(path.stem).suffix if path.suffix in PACKED_SUFFIXES else path.suffix
    if not start:
        raise NoRows(f"{name} is empty.")
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and suffix in _BINARY_SUFFIXES):
        from samesay.files.parquet import parquet_chunks

        return TableFile(name, partial(parquet_chunks, stream, name), [])
    if start.startswith(_WORKBOOK_STARTS):
        from samesay.files.sheets import SheetRows

        sheet_rows = SheetRows(stream, name, sheet, max_bytes)
        return _with_header(name, sheet_rows, header, names, sheet_rows.remarks)
    _refuse_other_formats(name, suffix, start)

    text = TextFile(stream, name, encoding)
    remarks = []
    if not encoding and not text.encoding.startswith("utf"):
        remarks.append(f"{name}: reading it as {text.encoding.upper()}; --encoding sets another encoding.")
    if suffix in html_rows.SUFFIXES and html_rows.looks_like_html(text):
        return _with_header(name, html_rows.HtmlRows(text), header, names, remarks)
    unnamed = suffix not in SUFFIX_SEPARATORS and separator is None
    if suffix not in json_rows.SUFFIXES and not (unnamed and json_rows.looks_like_json(text)):
        return _with_header(name, DelimitedRows(text, suffix, separator), header, names, remarks)
    records = json_rows.JsonRows(text, suffix, sheet, names)
    return TableFile(name, partial(_chunks, name, records.__iter__, records.columns, 0), remarks)


def _refuse_other_formats(name: str, suffix: str, start: bytes) -> None:
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"{name} is {kind}, not a table that samesay reads. Save it as CSV or Parquet.")
    if suffix in _BINARY_SUFFIXES:
        raise InputError(
            f"{name} is damaged, or is not a table: it starts with {start!r}. "
            "If document security (DRM) software locks it, save an unlocked copy."
        )


def _with_header(
    name: str, rows: Iterable[NumberedRow], header: bool | None, names: Sequence[str], remarks: list[str]
) -> TableFile:
    sample = next(_batches(_filled(rows), _SAMPLE_ROWS), None)
    if not sample:
        raise NoRows(f"{name} is empty.")
    check_width(name, max(len(row) for _, row in sample))
    top = find_top(sample, header, names)
    number, first = sample[top.titles]
    body = [row for _, row in sample[top.titles :]]
    margin, width = _extent(body)
    if margin or width < len(first):  # Columns that are empty so far may be used further down.
        margin, width = _extent(row for _, row in islice(_filled(rows), top.titles, None))
    # A row that is longer than the first has a separator too many, unless the first is padded to match.
    width = min(len(first), width)
    if not top.header:
        width = max(width, sorted(map(_used_width, body))[(len(body) - 1) // 2])
    titles = [as_text(cell) for cell in first]
    if top.header == 2:
        titles = [as_text(own) or group for group, own in zip_longest(titles, body[1], fillvalue="")]
    columns = [titles[at] if top.header else default_name(at - margin) for at in range(margin, width)]

    if top.titles:
        remarks.append(f"{name}: skipping the title above row {number}.")
    if top.guessed:
        remarks.append(f"{name}: taking row {number} for the header; if it is data, give --no-header.")
    elif header is None and not top.header and may_be_header(body):
        remarks.append(f"{name}: taking row {number} for data; if it is the header, give --header.")
    # Joined files and printed reports have the header again further down.
    again = first if top.header and len(set(columns)) > 1 and not top.guessed else None

    def data() -> Iterator[NumberedRow]:
        return (entry for entry in islice(_filled(rows), top.titles + top.header, None) if entry[1] != again)

    return TableFile(name, partial(_chunks, name, data, columns, margin), remarks)


def _chunks(
    name: str, rows: Callable[[], Iterator[NumberedRow]], columns: list[str], margin: int, size: int
) -> Iterator[Table]:
    end = margin + len(columns)
    for entries in _batches(rows(), min(size, _CHUNK_CELLS // max(end, 1))):
        for number, row in entries:
            if margin or len(row) != end:
                if not all(map(is_blank, row[end:])):
                    raise InputError(
                        f"{name}, row {number}: it has cells outside the table's {len(columns)} columns. "
                        "Put a text that contains the separator in quotes, or set --separator "
                        "(none reads one text a line)."
                    )
                row[:] = (row + [None] * (end - len(row)))[margin:end]
        yield Table(name, columns, [row for _, row in entries], [number for number, _ in entries])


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


def _filled(rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
    for entry in rows:
        for cell in entry[1]:
            if not is_blank(cell):
                yield entry
                break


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
