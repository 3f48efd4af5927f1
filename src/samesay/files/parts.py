"""Writing one table as a folder of shards."""

import os
import secrets
import shutil
from collections.abc import Iterable, Iterator
from itertools import groupby
from operator import itemgetter
from pathlib import Path

from samesay.atomic import flush_to_disk
from samesay.errors import InputError
from samesay.files.shards import find_shards
from samesay.files.sources import PACKED_SUFFIXES, format_suffix
from samesay.files.table import Table
from samesay.files.writing import write_table

PART_ROWS = 1_000_000


def names_folder(out: Path) -> bool:
    return out.is_dir() or not (out.suffix or out.exists())


def check_folder(folder: Path) -> None:
    """Refuse, before long work, a place that the finished folder could not be renamed to."""
    target = folder.resolve()
    if target.is_dir() and any(target.iterdir()):
        raise InputError(f"Cannot write shards to {folder}: it is not empty. Choose a new folder.")
    if os.path.ismount(target) or target == Path.cwd():
        raise InputError(f"Cannot write shards to {folder} itself. Choose a new folder inside it.")
    if not target.parent.is_dir():
        raise InputError(f"Cannot write shards to {folder}: there is no folder {folder.parent}.")
    if not os.access(target.parent, os.W_OK):
        raise InputError(f"Cannot write shards to {folder}: permission denied.")


def part_suffix(source: Path) -> str:
    """Parts have the format of the input's shards where that suits any table, and else are CSV."""
    name = find_shards(source)[0].name.lower()
    suffix, packed = format_suffix(name), name.endswith(PACKED_SUFFIXES)
    if suffix in (".parquet", ".pq"):
        return ".parquet"
    return (suffix if suffix in (".tsv", ".jsonl") else ".csv") + ".gz" * packed


def write_parts(folder: Path, chunks: Iterable[Table], suffix: str) -> None:
    """Write parts whose names sort in the order of the rows. The folder appears in full or not at all."""
    check_folder(folder)
    target = folder.resolve()
    draft = target.with_name(f".{target.name[:60]}.{secrets.token_hex(4)}.part")
    draft.mkdir()
    try:
        for number, part in groupby(_in_parts(chunks), itemgetter(0)):
            write_table(draft / f"part-{number:06}{suffix}", map(itemgetter(1), part))
    except BaseException:
        shutil.rmtree(draft, ignore_errors=True)
        raise
    try:
        if target.exists():
            target.rmdir()
        draft.rename(target)
        flush_to_disk(target.parent)
    except OSError as error:
        raise InputError(f"Cannot write {folder}: {error.strerror}. The result is in {draft}.") from None


def _in_parts(chunks: Iterable[Table]) -> Iterator[tuple[int, Table]]:
    """Each shard of the input starts a part, and so does a chunk for which the last has no room."""
    number, shard, rows = -1, None, 0
    for chunk in chunks:
        if chunk.name != shard or rows + len(chunk) > PART_ROWS:
            number, shard, rows = number + 1, chunk.name, 0
        rows += len(chunk)
        yield number, chunk
