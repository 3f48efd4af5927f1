"""Arguments and options that commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesay.cli.console import note

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.files.tablefile import TableFile
    from samesay.measure import Measure


def as_typed(text: str | None) -> str | None:
    """Recover UTF-8 that Python escaped because the locale could not decode it."""
    if text and any("\udc80" <= character <= "\udcff" for character in text):
        with suppress(UnicodeError):
            return os.fsencode(text).decode()
    return text


def text_argument(help: str, metavar: str = "TEXT") -> Any:
    """An argument that is a text, never a path."""
    return typer.Argument(help=help, metavar=metavar, callback=as_typed, show_default=False)


def column_option(flag: str, holding: str) -> Any:
    """An option that picks a column, for a `str | None` parameter."""
    help = f"The column of {holding}: its name, or its number from 1."
    return typer.Option(flag, metavar="COLUMN", help=help, callback=as_typed)


Json = Annotated[bool, typer.Option("--json", help="Print JSON.")]
Out = Annotated[
    Path | None,
    typer.Option("--out", metavar="FILE", help="Write a .csv, .tsv, .xlsx, .jsonl, .json or .parquet file."),
]
TextColumn = Annotated[str | None, column_option("--text", "texts")]
LabelColumn = Annotated[str | None, column_option("--label", "labels")]
LeftColumn = Annotated[str | None, column_option("--left", "first texts")]
RightColumn = Annotated[str | None, column_option("--right", "second texts")]
RatingColumn = Annotated[str | None, column_option("--rating", "ratings or yes/no labels")]
RatingScale = Annotated[
    float | None,
    typer.Option("--scale", metavar="TOP", help="The best possible rating; by default 1, 5, 10 or 100."),
]
Threads = Annotated[
    int | None, typer.Option("--threads", metavar="N", help="By default, one for each CPU allowed.")
]


@dataclass(frozen=True)
class ModelOptions:
    """Which model to load, and how."""

    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="NAME",
            help="fast (the default), instant, accurate, structure, blend, a folder or a Hugging Face id.",
        ),
    ] = None
    method: Annotated[
        str | None, typer.Option("--method", metavar="NAME", help="A variant of the measure, such as paper.")
    ] = None
    precision: Annotated[
        str | None,
        typer.Option("--precision", metavar="NAME", help="fp32; by default int8 on a CPU, fp16 on a GPU."),
    ] = None
    threads: Threads = None
    device: Annotated[str, typer.Option("--device", metavar="NAME", help="cpu or cuda.")] = "cpu"

    def load(self, default: str | None = None) -> "Measure":
        """The model asked for, else `default`, else the library's default."""
        from samesay import models

        name = self.model or default or models.DEFAULT_MODEL
        return models.load(
            name, method=self.method, precision=self.precision, threads=self.threads, device=self.device
        )


@dataclass(frozen=True)
class FileOptions:
    """What to assume of an input file in place of what it shows."""

    sheet: Annotated[
        str | None,
        typer.Option(
            "--sheet", metavar="NAME", help="A workbook's sheet, by name or number.", callback=as_typed
        ),
    ] = None
    encoding: Annotated[
        str | None, typer.Option("--encoding", metavar="NAME", help="The file's encoding, such as cp949.")
    ] = None
    separator: Annotated[
        str | None,
        typer.Option("--separator", metavar="MARK", help="A character, tab, or none for one text a line."),
    ] = None
    header: Annotated[
        bool | None, typer.Option("--header/--no-header", help="Whether the first row names the columns.")
    ] = None

    @contextmanager
    def open(self, path: Path, *columns: str | None) -> Iterator["TableFile"]:
        """Open a file, a folder or glob of shards, or standard input for `-`.

        `columns` are those that the user named, which help to find the header.
        """
        from samesay.files.reading import open_table

        with open_table(path, **vars(self), names=columns) as file:
            for remark in file.remarks:
                note(remark)
            yield file

    def read(self, path: Path, *columns: str | None) -> "Table":
        """`open`, for work that needs every row at once."""
        with self.open(path, *columns) as file:
            return file.read()

    def read_texts(self, path: Path, text: str | None) -> tuple["Table", int, list[str]]:
        """A table, its column of texts, and those texts. `text` is the user's choice of column, if any."""
        from samesay.files.columns import find_text

        table = self.read(path, text)
        column = find_text(table, text)
        if text is None and len(table.columns) > 1:
            note(f"{table.name}: the texts are in '{table.keys[column]}'.")
        return table, column, table.texts(column)

    def on_sheet(self, sheet: str | None) -> "FileOptions":
        """The options for a second file, which shares all but the sheet."""
        return replace(self, sheet=sheet)
