"""What the commands for collections share."""

import warnings
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesay.cli.console import note, progress_bar
from samesay.cli.distributing import Cluster, open_all
from samesay.cli.options import FileOptions, ModelOptions

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.measure import Measure
    from samesay.tasks.collection import Collection, Workers
    from samesay.tasks.index import Index

TextFile = Annotated[Path, typer.Argument(metavar="FILE", help="A table of texts, or - for standard input.")]


def threshold_option(help: str) -> Any:
    def check(threshold: float | None) -> float | None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise typer.BadParameter(f"a score runs from 0 to 1, not {threshold}.")
        return threshold

    return typer.Option("--threshold", metavar="SCORE", help=help, callback=check, show_default=False)


def sheet_option(flag: str) -> Any:
    return typer.Option(f"{flag}-sheet", metavar="NAME", help=f"The sheet of the {flag} workbook.")


def read_texts(files: FileOptions, path: Path, text: str | None) -> tuple["Table", int, list[str]]:
    """A table, its column of texts, and those texts."""
    table = files.read(path, text)
    column = _text_column(table, text)
    return table, column, table.texts(column)


def read_shards(
    files: FileOptions, path: Path, text: str | None
) -> tuple["Table", int, list[str], list[str] | None]:
    """`read_texts` that also takes a folder or a glob, and then gives the shard of each row."""
    from samesay.distributed.shards import is_sharded
    from samesay.files.table import Table

    if not is_sharded(path):
        return *read_texts(files, path, text), None
    file = open_all(files, path, text)
    column, texts, shards = _text_column(file.head, text), [], []
    chunks = file.all_chunks()
    # Only a chunk knows its shard, which an error must name.
    for chunk in chunks:
        texts += chunk.texts(column)
        shards += [chunk.name] * len(chunk)
    return replace(Table.joined(chunks), name=file.name), column, texts, shards


def _text_column(table: "Table", text: str | None) -> int:
    from samesay.files.columns import find_text

    column = find_text(table, text)
    if text is None and len(table.columns) > 1:
        note(f"{table.name}: the texts are in '{table.keys[column]}'.")
    return column


def on_sheet(files: FileOptions, sheet: str | None) -> FileOptions:
    """The options for a second file, which shares all but the sheet."""
    return replace(files, sheet=sheet)


def check_room(table: "Table", *outputs: Path | None) -> None:
    """Refuse, before long work, rows that a workbook could not hold."""
    from samesay.files.workbook import check_fits
    from samesay.files.writing import output_format

    if any(path is not None and output_format(path) == ".xlsx" for path in outputs):
        check_fits(table)


def prepare(
    texts: list[str], measure: "Measure", description: str = "Reading texts", workers: "Workers | None" = None
) -> "Collection":
    from samesay.tasks.collection import Collection

    with progress_bar(description, len(texts)) as advance:
        return Collection.build(texts, measure, progress=advance, workers=workers)


def chooses_model(model: ModelOptions) -> bool:
    """Whether the options say which model to run, and not only where."""
    return model != ModelOptions(threads=model.threads, device=model.device)


def load_index(
    folder: Path, model: ModelOptions, rebuild: bool = False, cluster: Cluster | None = None
) -> "Index":
    """A saved index, with its own model unless the options ask for one."""
    from samesay.tasks.index import Index
    from samesay.tasks.stored import describe_index, saved_model

    folder = folder.expanduser()
    name, size = describe_index(folder)
    measure = model.load(name) if chooses_model(model) else saved_model(folder, model.threads, model.device)
    workers = cluster.workers(measure) if cluster else None
    with warnings.catch_warnings(), progress_bar("Opening the index", size) as advance:
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        return Index.load(folder, measure, rebuild=rebuild, progress=advance, workers=workers)
