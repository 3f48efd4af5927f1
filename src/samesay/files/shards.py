"""The files that a folder or a glob stands for."""

import glob
import os
import re
from pathlib import Path
from typing import Any

from samesay.errors import InputError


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


def _natural_order(path: Path) -> tuple[list[Any], Path]:
    pieces = re.split(r"([0-9]+)", os.fspath(path))
    return [int(piece) if at % 2 else piece for at, piece in enumerate(pieces)], path
