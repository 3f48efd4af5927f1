"""An open table, read whole or in chunks."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cached_property

from samesay.errors import InputError
from samesay.files.sources import unpacking
from samesay.files.table import Table

CHUNK_ROWS = 16_384
SAMPLE_ROWS = 500
MAX_CELLS_IN_MEMORY = 100_000_000

_CELLS_HELD_UNCOUNTED = 5_000_000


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
        return next(self.chunks(SAMPLE_ROWS))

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
        return replace(Table.joined(self._all_chunks()), name=self.name)

    def _all_chunks(self) -> list[Table]:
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
