"""Writing tables, in the format that a file's name asks for."""

import csv
import gzip
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from types import SimpleNamespace
from typing import IO, cast

from samesay.atomic import atomic_file
from samesay.errors import InputError
from samesay.files.cells import as_text
from samesay.files.names import is_column_name
from samesay.files.table import Table, default_name
from samesay.files.workbook import write_workbook

SUFFIXES = (".csv", ".tsv", ".txt", ".xlsx", ".jsonl", ".ndjson", ".json", ".parquet")

# A spreadsheet runs a cell that starts like this, unless it is a number or only dashes.
_FORMULA = re.compile(r"[\t\r]|\s*+[-=+@－＝＋＠]")
_NUMBER = r"(?:\d{1,3}(?:[ \xa0\u202f]\d{3})++|\d*+)(?:[.,]\d++)*+(?<=\d)(?:[eE][-+]?\d++)?"
_HARMLESS = re.compile(rf" *+(?:[-+][$€£¥₩]?{_NUMBER}(?: ?[%€])?|-++) *+", re.ASCII)

Tables = Table | Iterable[Table]
"""A table, or the chunks of one."""


def output_format(path: Path) -> str:
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if path.exists() and not path.is_file() and not suffix:
        return ".tsv"
    if suffix not in SUFFIXES or (suffix in (".xlsx", ".parquet") and path.suffix.lower() == ".gz"):
        raise InputError(
            f"Cannot tell what format to write to {path}. End it with one of {', '.join(SUFFIXES)}."
        )
    return suffix


def write_table(path: Path, tables: Tables) -> None:
    """Write a table, or its chunks, in full or not at all. `path` tells the format, and `.gz` compresses."""
    suffix = output_format(path)
    with atomic_file(path) as draft, ExitStack() as stack:
        stream: IO[bytes] = stack.enter_context(draft.open("wb"))
        if path.suffix.lower() == ".gz":
            stream = cast(IO[bytes], stack.enter_context(gzip.GzipFile("", "wb", 6, stream, mtime=0)))
        _write(stream, suffix, tables)


def table_bytes(tables: Tables, suffix: str) -> bytes:
    """What `write_table` would put in a file with this suffix."""
    stream = io.BytesIO()
    _write(stream, output_format(Path(f"table{suffix}")), tables)
    return stream.getvalue()


def delimited_text(tables: Tables, separator: str, line_end: str = "\n") -> Iterator[str]:
    """The header and then each chunk's rows, with no cell that a spreadsheet would run."""
    # The writer quotes only the line breaks that end its own rows, so it is given both kinds.
    writer = csv.writer(SimpleNamespace(write=lambda line: line[:-2] + line_end), delimiter=separator)
    for index, table in enumerate(as_chunks(tables)):
        rows = table.rows if index else [table.columns, *table.rows]
        yield "".join(writer.writerow([guard_formula(as_text(cell)) for cell in row]) for row in rows)


def guard_formula(text: str) -> str:
    """An apostrophe keeps a spreadsheet from running a text."""
    return f"'{text}" if _FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def json_text(tables: Tables) -> Iterator[str]:
    """One JSON list, with a record on each line."""
    opening = "[\n"
    for lines in filter(None, map(_json_lines, as_chunks(tables))):
        yield opening + ",\n".join(lines)
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def as_chunks(tables: Tables) -> Iterable[Table]:
    return [tables] if isinstance(tables, Table) else tables


def _json_lines(table: Table) -> list[str]:
    encode: Callable[[object], str] = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode
    return [encode(record) for record in table.records()]


def _write(stream: IO[bytes], suffix: str, tables: Tables) -> None:
    if suffix == ".xlsx":
        write_workbook(stream, as_chunks(tables))
        return
    if suffix == ".parquet":
        from samesay.files.parquet import write_parquet_file

        write_parquet_file(stream, as_chunks(tables))
        return
    if suffix == ".json":
        pieces = json_text(tables)
    elif suffix in (".jsonl", ".ndjson"):
        pieces = ("".join(f"{line}\n" for line in _json_lines(table)) for table in as_chunks(tables))
    else:
        pieces = _text_file(as_chunks(tables), suffix)
    for piece in pieces:
        stream.write(piece.encode(errors="backslashreplace"))


def _text_file(tables: Iterable[Table], suffix: str) -> Iterator[str]:
    rest = iter(tables)
    if (first := next(rest, None)) is None:
        return
    tables = chain([first], rest)
    if suffix == ".txt" and _is_list(first):
        yield "" if first.columns == [default_name(0)] else f"{first.columns[0]}\n"
        yield from map(_plain_lines, tables)
    else:
        yield "\ufeff"  # Without a byte-order mark, Korean Excel reads UTF-8 as CP949.
        yield from delimited_text(tables, "," if suffix == ".csv" else "\t", "\r\n")


def _is_list(table: Table) -> bool:
    """Whether plain lines can hold it. A header that is no known name would come back as a text."""
    plain_name = is_column_name(table.columns[0]) and table.columns[0].isprintable()
    return len(table.columns) == 1 and plain_name and not any(_line_breaks(table))


def _line_breaks(table: Table) -> Iterator[str]:
    """Where a table of one column has a text of several lines."""
    for position, text in enumerate(map(as_text, table.cells(0))):
        if "\n" in text or "\r" in text:
            yield table.where(position, 0)


def _plain_lines(table: Table) -> str:
    if where := next(_line_breaks(table), None):
        raise InputError(f"{where}: a text of several lines cannot be one line. Write .csv instead.")
    return "".join(f"{as_text(cell)}\n" for cell in table.cells(0))
