"""Parquet in and out."""

import datetime
import io
import sys
from collections.abc import Generator, Iterable, Iterator
from contextlib import ExitStack, closing
from subprocess import DEVNULL, PIPE, Popen
from typing import IO, Any, cast

from arro3.core import Array, ChunkedArray, DataType, Field, RecordBatch, Schema
from arro3.core import Table as ArrowTable
from arro3.io import read_ipc_stream, write_parquet

from samesay.files.cells import Cell, as_text
from samesay.files.sources import parsing, spooled
from samesay.files.table import Table

_EPOCH = datetime.datetime(1970, 1, 1)

# The decoder aborts its whole process on some damaged files, so it gets a process of its own.
_DECODER = """
import sys
from arro3.io import read_parquet, write_ipc_stream
batches = read_parquet(sys.stdin.buffer, batch_size=int(sys.argv[1]))
write_ipc_stream(batches, sys.stdout.buffer, compression=None)
"""


def parquet_chunks(stream: IO[bytes], name: str, rows_at_once: int) -> Iterator[Table]:
    done = 0
    with parsing(name, "a Parquet file"), closing(_decoded(stream, rows_at_once)) as batches:
        for batch in batches:
            rows = [list(row) for row in zip(*(column.to_pylist() for column in batch.columns), strict=True)]
            yield Table(name, batch.column_names, rows, list(range(done + 1, done + len(rows) + 1)), [batch])
            done += len(rows)


def _decoded(stream: IO[bytes], rows_at_once: int) -> Generator[RecordBatch, None, None]:
    with ExitStack() as stack:
        if not isinstance(stream, io.BufferedReader | io.BufferedRandom):
            stream.seek(0)
            stream = stack.enter_context(spooled(stream))
        command = [sys.executable, "-P", "-c", _DECODER, str(rows_at_once)]
        decoder = stack.enter_context(Popen(command, stdin=stream, stdout=PIPE, stderr=DEVNULL))
        stack.callback(decoder.kill)
        output = cast(io.BufferedReader, decoder.stdout)
        if output.peek(1):
            yield from read_ipc_stream(output)
        if decoder.wait():
            raise ValueError("it cannot be decoded.")


def take_rows(batches: list[RecordBatch], positions: list[int]) -> list[RecordBatch]:
    whole = ArrowTable.from_batches(batches).combine_chunks().to_batches() or batches
    return [whole[0].take(Array(positions, DataType.int64()))]


def write_parquet_file(stream: IO[bytes], tables: Iterable[Table]) -> None:
    """Columns that came from Parquet keep their types. The rest take the type that all their cells have."""
    batches: list[RecordBatch] = []
    cells: dict[str, list[Cell]] = {}
    for table in tables:
        batches += table.arrow or []
        keys = table.keys
        for column in range(batches[0].num_columns if batches else 0, len(keys)):
            cells.setdefault(keys[column], []).extend(table.cells(column))
    fields: list[Field] = []
    arrays: list[Any] = []
    if batches:
        kept = ArrowTable.from_batches(batches)
        fields, arrays = [kept.field(column) for column in range(kept.num_columns)], list(kept.columns)
    for name, values in cells.items():
        array = _array(values)
        fields.append(Field(name.replace("\0", ""), array.type, nullable=True))
        arrays.append(ChunkedArray([array]))
    schema = Schema(fields, metadata=batches[0].schema.metadata if batches else None)
    write_parquet(ArrowTable.from_arrays(arrays, schema=schema), stream, compression="zstd(3)")


def _array(cells: list[Cell]) -> Array:
    kinds = {type(cell) for cell in cells if cell is not None and cell != ""}

    def build(convert: Any, kind: DataType) -> Array:
        return Array([None if cell is None or cell == "" else convert(cell) for cell in cells], kind)

    largest = max((abs(cell) for cell in cells if isinstance(cell, int)), default=0)
    if kinds == {bool}:
        return build(bool, DataType.bool())
    if kinds == {int} and largest < 2**63:
        return build(int, DataType.int64())
    if kinds in ({float}, {int, float}) and largest <= 2**53:
        return build(float, DataType.float64())
    if kinds == {datetime.date}:
        return build(lambda day: (day - _EPOCH.date()).days, DataType.int32()).cast(DataType.date32())
    if kinds in ({datetime.datetime}, {datetime.date, datetime.datetime}):
        return build(_microseconds, DataType.int64()).cast(DataType.timestamp("us"))
    texts = [
        None if cell is None else as_text(cell).encode(errors="backslashreplace").decode() for cell in cells
    ]
    return Array(texts, DataType.large_string())


def _microseconds(moment: datetime.date) -> int:
    return (datetime.datetime.fromisoformat(moment.isoformat()) - _EPOCH) // datetime.timedelta(
        microseconds=1
    )
