"""`samesay index`: save texts for `samesay search`."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import load_index, prepare, read_texts
from samesay.cli.console import note, say_json
from samesay.cli.options import FileOptions, Json, ModelOptions, TextColumn


def command(
    model: ModelOptions,
    files: FileOptions,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="A table of texts, - for standard input, or a saved index to save anew."
        ),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the index.")],
    text: TextColumn = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add to the index in FOLDER instead of replacing it.")
    ] = False,
    remove: Annotated[
        list[int] | None,
        typer.Option(
            "--remove", metavar="POSITION", help="Leave this text of a saved index out; repeatable."
        ),
    ] = None,
    json: Json = False,
) -> None:
    """Save the texts of a table, with their other columns, for searching."""
    from samesay.files.folders import check_destination, saved_kind
    from samesay.tasks.index import Index
    from samesay.tasks.stored import KIND
    from samesay.tasks.tables import other_columns

    out = out.expanduser()
    check_destination(out, KIND)
    if saved_kind(file.expanduser()):
        if add:
            raise typer.BadParameter("--add takes a table, not a saved index.")
        index = load_index(file, model, rebuild=model != ModelOptions(threads=model.threads))
        index.remove(remove or [])
    elif remove:
        raise typer.BadParameter(
            "--remove goes with a saved index: samesay index FOLDER --out FOLDER --remove 3"
        )
    else:
        table, column, texts = read_texts(files, file, text)
        index = load_index(out, model) if add else Index.build([], model.load())
        index.add(prepare(texts, index.model), records=other_columns(table, column))
    index.save(out)
    note(f"Saved an index of {len(index):,} texts to {out}.")
    if json:
        say_json({"texts": len(index), "model": index.model.name, "out": str(out)})
