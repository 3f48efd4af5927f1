"""A folder or a glob of files, read as one table."""

import glob
import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from samesay.errors import InputError
from samesay.files.reading import NoRows, TableFile, open_table
from samesay.files.sources import source_name
from samesay.files.table import Table

_HEAD_ROWS = 500
_MOST_REMARKS = 5


def is_sharded(source: Path) -> bool:
    """Whether a path stands for several files."""
    source = source.expanduser()
    return source.is_dir() or (not source.exists() and glob.escape(os.fspath(source)) != os.fspath(source))


def find_shards(source: Path) -> list[Path]:
    """The files that a path stands for, with part-2 before part-10."""
    if not is_sharded(source):
        return [source]
    place = source.expanduser()
    found = place.iterdir() if place.is_dir() else map(Path, glob.glob(os.fspath(place), recursive=True))  # noqa: PTH207
    # Spark and its kin keep their own records in files such as _SUCCESS and .part-0.crc.
    paths = sorted((path for path in found if not path.name.startswith((".", "_"))), key=_natural_order)
    if place.is_dir() and (inner := next(filter(Path.is_dir, paths), None)):
        raise InputError(
            f"{source} holds a folder, {inner.name}. Choose the files with a glob in quotes, "
            f'such as "{source / "**" / "*.parquet"}".'
        )
    if not (files := [path for path in paths if not path.is_dir()]):
        raise InputError(f"{source} holds no files." if place.is_dir() else f"No file matches {source}.")
    return files


def open_shards(source: Path, **options: Any) -> TableFile:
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
        if sum(map(len, heads)) < _HEAD_ROWS:
            heads.append(head)
        places[file.name] = path.expanduser().absolute()
        remarks += file.remarks
    if not places:
        raise NoRows(f"{source} has no rows of data.")
    if (more := len(remarks) - _MOST_REMARKS) > 1:
        remarks[_MOST_REMARKS:] = [f"{source}: and {more:,} more such notes on its shards."]

    shards = TableFile(str(source), partial(_chunks, places, options, same_types), remarks)
    # Columns are chosen by the first rows, of which the first shard may have too few.
    shards.head = replace(Table.joined(heads), name=shards.name, arrow=None)
    return shards


def _chunks(
    places: Mapping[str, Path], options: Mapping[str, Any], same_types: bool, rows: int
) -> Iterator[Table]:
    for name, path in places.items():
        with open_table(path, name=name, **options) as file:
            for chunk in file.chunks(rows):
                yield chunk if same_types else replace(chunk, arrow=None)


def _check_columns(head: Table, first: Table) -> None:
    if head.columns != first.columns:
        ours, theirs = (", ".join(f"'{name:.40}'" for name in table.keys[:20]) for table in (head, first))
        raise InputError(
            f"Shards must have the same columns, but {head.name} has {ours} and {first.name} has {theirs}."
        )


def _types(head: Table) -> Any:
    return head.arrow and list(head.arrow[0].schema)


def _natural_order(path: Path) -> tuple[list[Any], Path]:
    pieces = re.split(r"([0-9]+)", os.fspath(path))
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path
