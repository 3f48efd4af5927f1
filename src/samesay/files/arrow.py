"""Arrow batches, in which a table keeps the exact types of a Parquet file."""

import io

from arro3.core import Array, DataType, RecordBatch, Table
from arro3.io import read_ipc_stream, write_ipc_stream


def pack_batches(batches: list[RecordBatch]) -> bytes:
    write_ipc_stream(Table.from_batches(batches), packed := io.BytesIO(), compression=None)
    return packed.getvalue()


def unpack_batches(packed: bytes) -> list[RecordBatch]:
    return list(read_ipc_stream(io.BytesIO(packed)))


def take_rows(batches: list[RecordBatch], positions: list[int]) -> list[RecordBatch]:
    whole = Table.from_batches(batches).combine_chunks().to_batches() or batches
    return [whole[0].take(Array(positions, DataType.int64()))]
