"""Opening a table, whether it is a file, a stream or many shards."""

import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from samesay.errors import InputError
from samesay.files.formats import open_stream
from samesay.files.options import ReadOptions
from samesay.files.shards import find_shards, is_sharded
from samesay.files.sources import Source, open_bytes, source_name, unpacking
from samesay.files.table import Table
from samesay.files.tablefile import SAMPLE_ROWS, NoRows, TableFile

_MOST_REMARKS = 5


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
    """Open a table, to read whole or in chunks. What is not given is worked out from the file.

    Args:
        source: A file, a folder or glob of shards, `-` for standard input, or a binary stream.
        name: What messages call it. Its extension helps to tell the format.
        sheet: A workbook's sheet by name or number, or one of the lists in a JSON file.
        encoding: A text file's encoding, such as `cp949`.
        separator: One character, `tab`, or `none` for one text a line.
        header: Whether a row names the columns.
        names: Columns that the header should have, which helps to find it.
        max_bytes: The most that the file may unpack to.
    """
    name = name or source_name(source)
    options = ReadOptions(sheet, encoding, separator, header, [*filter(None, names)], max_bytes)
    path = Path(source) if isinstance(source, str | os.PathLike) and os.fspath(source) != "-" else None
    if path is not None and is_sharded(path):
        yield _open_shards(path, options)
        return
    with _open_file(source, name, options) as file:
        if path is not None and path.expanduser().is_file():
            place = path.expanduser().absolute()
            file.portable = TableFile(name, partial(_file_chunks, place, name, options), [])
        yield file


def read_table(source: Source, **options: Any) -> Table:
    """Every row of a file. The options are those of `open_table`."""
    with open_table(source, **options) as file:
        return file.read()


@contextmanager
def _open_file(source: Source, name: str, options: ReadOptions) -> Iterator[TableFile]:
    with open_bytes(source, name) as stream:
        with unpacking(name):
            if options.max_bytes is not None:
                stream.seek(options.max_bytes)
                if stream.read(1):
                    raise InputError(f"{name} unpacks to over the limit of {options.max_bytes:,} bytes.")
            file = open_stream(stream, name, options)
        yield file


def _open_shards(source: Path, options: ReadOptions) -> TableFile:
    """Each shard in turn. Chunks bear their shard's name."""
    places: dict[str, Path] = {}
    heads: list[Table] = []
    remarks: list[str] = []
    same_types = True
    for path in find_shards(source):
        if path.is_fifo():
            raise InputError(f"Cannot read {source_name(path)} more than once. Save it to a file first.")
        try:
            with _open_file(path, str(path), options) as file:
                head = file.head
        except NoRows:
            continue
        first = heads[0] if heads else head
        _check_columns(head, first)
        same_types = same_types and _types(head) == _types(first)
        if sum(map(len, heads)) < SAMPLE_ROWS:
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


def _file_chunks(path: Path, name: str, options: ReadOptions, rows: int) -> Iterator[Table]:
    with _open_file(path, name, options) as file:
        yield from file.chunks(rows)


def _shard_chunks(
    places: Mapping[str, Path], options: ReadOptions, same_types: bool, rows: int
) -> Iterator[Table]:
    for name, path in places.items():
        for chunk in _file_chunks(path, name, options, rows):
            yield replace(chunk, arrow=chunk.arrow if same_types else None, shards=[name] * len(chunk))


def _check_columns(head: Table, first: Table) -> None:
    if head.columns != first.columns:
        ours, theirs = (", ".join(f"'{name:.40}'" for name in table.keys[:20]) for table in (head, first))
        raise InputError(
            f"Shards must have the same columns, but {head.name} has {ours} and {first.name} has {theirs}."
        )


def _types(head: Table) -> Any:
    return head.arrow and list(head.arrow[0].schema)
