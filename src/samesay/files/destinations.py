"""Refusing, before long work, a place that a result must not or could not be written to."""

import os
from collections.abc import Iterable
from pathlib import Path

from samesay.atomic import check_replaceable
from samesay.errors import InputError
from samesay.files.shards import find_shards


def check_destination(path: Path, inputs: Iterable[Path] = (), outputs: Iterable[Path] = ()) -> None:
    """`inputs` are the files, folders or globs that the job reads, and `outputs` its other results."""
    for source in inputs if path.is_file() else ():
        # A folder may be a saved model or index, whose files are not shards.
        files = source.expanduser().iterdir() if source.expanduser().is_dir() else find_shards(source)
        if any(_same_file(path, file) for file in files):
            raise InputError(f"Cannot write {path}: it is the input. Choose another name.")
    if any(path.resolve() == other.expanduser().resolve() for other in outputs):
        raise InputError(f"Cannot write two results to {path}. Choose different files.")
    check_replaceable(path)


def _same_file(path: Path, source: Path) -> bool:
    try:
        found = os.fstat(0) if os.fspath(source) == "-" else source.expanduser().stat()
    except OSError:
        return False
    return os.path.samestat(path.stat(), found)
