"""Parquet in and out."""

import datetime
import pickle
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import IO, Any

from arro3.core import Array, DataType, Field, RecordBatch, RecordBatchReader, Schema
from arro3.io import read_parquet, write_parquet

from samesay.errors import InputError
from samesay.files.arrow import pack_batches, unpack_batches
from samesay.files.cells import Cell, as_unicode
from samesay.files.isolated import DecoderError, isolated
from samesay.files.table import CHUNK_CHARACTERS, Table, check_width

_EPOCH = datetime.datetime(1970, 1, 1)
_ROWS_DECODED_AT_ONCE = 512
_ROWS_IN_A_GROUP = 65_536


def parquet_chunks(stream: IO[bytes], name: str, rows_at_once: int) -> Iterator[Table]:
    done = 0
    try:
        with closing(isolated(_decode, stream, name, rows_at_once)) as chunks:
            for chunk in chunks:
                batches = unpack_batches(chunk)
                rows = [row for batch in batches for row in _rows(batch, name)]
                numbers = list(range(done + 1, done + len(rows) + 1))
                yield Table(name, batches[0].column_names, rows, numbers, batches)
                done += len(rows)
    except (DecoderError, MemoryError) as error:
        cause = str(error) or "it takes far more memory than its size explains."
        raise InputError(f"{name} is damaged, or is not a Parquet file: {cause}") from None


def _decode(stream: IO[bytes], name: str, rows_at_once: int) -> Iterator[bytes]:
    """Chunks of up to `rows_at_once` rows, or fewer where they are long."""
    reader = read_parquet(stream, batch_size=min(rows_at_once, _ROWS_DECODED_AT_ONCE))
    check_width(name, width := len(reader.schema))
    batches: list[RecordBatch] = []
    rows = size = 0
    for batch in reader:
        if batches and (rows + batch.num_rows > rows_at_once or size > CHUNK_CHARACTERS):
            yield pack_batches(batches)
            batches, rows, size = [], 0, 0
        batches.append(batch)
        rows, size = rows + batch.num_rows, size + batch.nbytes
    if rows and width:
        yield pack_batches(batches)


def _rows(batch: RecordBatch, name: str) -> Iterator[list[Cell]]:
    columns = []
    for column, values in zip(batch.column_names, batch.columns, strict=True):
        try:
            if DataType.is_float32(values.type):  # By way of its text, or 0.1 would be 0.10000000149.
                values = values.cast(DataType.string()).cast(DataType.float64())
            columns.append(values.to_pylist())
        except KeyboardInterrupt:
            raise
        except BaseException as error:  # A panic in a Rust library is not an Exception.
            raise InputError(f"{name}: column '{column:.40}' cannot be read: {error!s:.200}") from None
    return map(list, zip(*columns, strict=True))


def write_parquet_file(stream: IO[bytes], tables: Iterable[Table]) -> None:
    """Columns that came from Parquet keep their types. The rest take the type that all their cells have.

    That is known only after the last row, so the chunks wait in a temporary file.
    """
    fields: list[Field] = []
    metadata, chunks = None, 0
    columns: dict[str, _Column] = {}
    with tempfile.TemporaryFile() as spool:
        for table in tables:
            if table.arrow:
                fields, metadata = list(table.arrow[0].schema), table.arrow[0].schema.metadata
            cells = [table.cells(column) for column in range(len(fields), len(table.columns))]
            for key, values in zip(table.keys[len(fields) :], cells, strict=True):
                columns.setdefault(key, _Column()).note(values)
            if len(table):
                pickle.dump((table.arrow and pack_batches(table.arrow), cells), spool)
                chunks += 1
        added = [
            Field(as_unicode(key).replace("\0", ""), column.array([]).type) for key, column in columns.items()
        ]
        schema = Schema(fields + added, metadata=metadata)
        spool.seek(0)
        batches = (batch for _ in range(chunks) for batch in _batches(spool, columns, schema))
        write_parquet(
            RecordBatchReader.from_batches(schema, batches),
            stream,
            compression="zstd(3)",
            max_row_group_size=_ROWS_IN_A_GROUP,
        )


@dataclass
class _Column:
    """The kinds of cell that a column has had, and so its type."""

    kinds: set[type] = field(default_factory=set)
    largest: int = 0

    def note(self, cells: list[Cell]) -> None:
        if str not in self.kinds:
            self.kinds |= {type(cell) for cell in cells if cell is not None and cell != ""}
            self.largest = max([self.largest, *(abs(cell) for cell in cells if type(cell) is int)])

    def array(self, cells: list[Cell]) -> Array:
        def build(convert: Any, kind: DataType) -> Array:
            return Array([None if cell is None or cell == "" else convert(cell) for cell in cells], kind)

        if self.kinds == {bool}:
            return build(bool, DataType.bool())
        if self.kinds == {int} and self.largest < 2**63:
            return build(int, DataType.int64())
        if self.kinds in ({float}, {int, float}) and self.largest <= 2**53:
            return build(float, DataType.float64())
        if self.kinds == {datetime.date}:
            return build(lambda day: (day - _EPOCH.date()).days, DataType.int32()).cast(DataType.date32())
        if self.kinds in ({datetime.datetime}, {datetime.date, datetime.datetime}):
            return build(_microseconds, DataType.int64()).cast(DataType.timestamp("us"))
        texts = [None if cell is None else as_unicode(cell) for cell in cells]
        return Array(texts, DataType.large_string())


def _batches(spool: IO[bytes], columns: dict[str, _Column], schema: Schema) -> Iterator[RecordBatch]:
    """The spool's next chunk."""
    packed, cells = pickle.load(spool)
    arrays = [column.array(values) for column, values in zip(columns.values(), cells, strict=True)]
    if not packed:
        yield RecordBatch.from_arrays(arrays, schema=schema)
        return
    start = 0
    for kept in unpack_batches(packed):
        added = [array.slice(start, kept.num_rows) for array in arrays]
        yield RecordBatch.from_arrays([*kept.columns, *added], schema=schema)
        start += kept.num_rows


def _microseconds(moment: datetime.date) -> int:
    return (datetime.datetime.fromisoformat(moment.isoformat()) - _EPOCH) // datetime.timedelta(
        microseconds=1
    )
