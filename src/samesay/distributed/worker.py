"""What runs in Ray's processes.

A row of a dataset is one pickled piece of work or its result, so Ray infers no type and converts no cell.
An error travels as a result too, and so reaches the user as it was raised, without Ray's wrapping.
"""

import io
import pickle
import socket
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pyarrow
from arro3.core import RecordBatch

from samesay.errors import ModelError, SamesayError
from samesay.files.arrow import pack_batches, unpack_batches
from samesay.measure import Measure

COLUMN = "piece"


@dataclass(frozen=True)
class ModelLoader:
    """How a worker gets the model, and how it knows that it has the driver's."""

    factory: Callable[[], Measure]
    name: str
    identity: str

    def load(self) -> Measure:
        worker = f"A worker on {socket.gethostname()}"
        advice = "Every node needs the same samesay and the same model; a folder must be at the same path."
        try:
            measure = self.factory()
        except SamesayError as error:
            raise ModelError(f"{worker} cannot load '{self.name}'. {error} {advice}") from None
        if measure.identity != self.identity:
            raise ModelError(
                f"{worker} has another '{self.name}' ({measure.identity}, not {self.identity}). {advice}"
            )
        return measure


class ModelWorker:
    """An actor, which loads the model once and calls `work(model, piece)`."""

    def __init__(self, loader: ModelLoader, work: Callable[[Measure, Any], Any]) -> None:
        self._loader, self._work = loader, work

    @cached_property
    def _measure(self) -> Measure:
        return self._loader.load()

    def __call__(self, block: pyarrow.Table) -> pyarrow.Table:
        return apply(block, lambda piece: self._work(self._measure, piece))


def apply(block: pyarrow.Table, work: Callable[[Any], Any]) -> pyarrow.Table:
    try:
        return pack(map(work, unpack(block)))
    except SamesayError as error:
        return pack([error])


def produce(block: pyarrow.Table) -> Iterator[pyarrow.Table]:
    """Call the function in a block, and make a block of each piece that it yields."""
    try:
        for source in unpack(block):
            for piece in source():
                yield pack([piece])
    except SamesayError as error:
        yield pack([error])


def pack(pieces: Iterable[Any]) -> pyarrow.Table:
    return pyarrow.table({COLUMN: pyarrow.array(map(_pickled, pieces), pyarrow.large_binary())})


def unpack(block: pyarrow.Table) -> Iterator[Any]:
    for cell in block[COLUMN]:
        piece = pickle.loads(cell.as_buffer())
        if isinstance(piece, SamesayError):
            raise piece
        yield piece


def _pickled(piece: Any) -> bytes:
    _Pickler(stream := io.BytesIO(), pickle.HIGHEST_PROTOCOL).dump(piece)
    return stream.getvalue()


class _Pickler(pickle.Pickler):
    """Also takes the Arrow columns that a table keeps from a Parquet file."""

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, RecordBatch):
            return NotImplemented
        return _read_batch, (pack_batches([value]),)


def _read_batch(data: bytes) -> RecordBatch:
    return unpack_batches(data)[0]
