"""`samesay index`: save texts for `samesay search`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import chooses_model, load_index
from samesay.cli.console import note, progress_bar, say_json
from samesay.cli.distributing import RayAddress, open_cluster
from samesay.cli.options import FileOptions, Json, ModelOptions, TextColumn, column_option


def command(
    model: ModelOptions,
    files: FileOptions,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A table of texts, a folder or glob of shards, - for standard input, "
            "or a saved index to save anew.",
        ),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the index.")],
    text: TextColumn = None,
    answer: Annotated[
        str | None, column_option("--answer", "answers, to search beside --text or alone")
    ] = None,
    add: Annotated[
        bool, typer.Option("--add", help="Add to the index in FOLDER instead of replacing it.")
    ] = False,
    remove: Annotated[
        list[int] | None,
        typer.Option(
            "--remove", metavar="POSITION", help="Leave this text of a saved index out; repeatable."
        ),
    ] = None,
    ray: RayAddress = None,
    json: Json = False,
) -> None:
    """Save the questions or answers of a table, with their other columns, for searching."""
    from samesay.files.columns import find_column
    from samesay.storage.folders import check_destination, only_writer, saved_kind
    from samesay.tasks.index import Index
    from samesay.tasks.stored import KIND
    from samesay.tasks.tables import other_columns

    out = out.expanduser()
    check_destination(out, KIND)
    saved = saved_kind(file.expanduser())
    if saved and add:
        raise typer.BadParameter("--add takes a table, not a saved index.")
    if remove and not saved:
        raise typer.BadParameter(
            "--remove goes with a saved index: samesay index FOLDER --out FOLDER --remove 3"
        )
    # Two runs that changed one index at once would each save it without the other's change.
    with only_writer(out) if saved_kind(out) else nullcontext():
        with open_cluster(ray, model) as cluster:
            if saved:
                index = load_index(file, cluster.model, chooses_model(model), cluster)
                index.remove(remove or [])
            else:
                if answer is None:
                    table, column, _ = files.read_texts(file, text)
                    columns = {"questions": column}
                else:
                    table, named = files.read(file, text, answer), {"questions": text, "answers": answer}
                    columns = {
                        role: find_column(table, name) for role, name in named.items() if name is not None
                    }
                    if len(set(columns.values())) < len(columns):
                        raise typer.BadParameter("--text and --answer name the same column.")
                texts = {role: table.texts(column) for role, column in columns.items()}
                index = (
                    load_index(out, cluster.model, cluster=cluster)
                    if add
                    else Index.build([], cluster.model.load())
                )
                records, workers = other_columns(table, *columns.values()), cluster.workers(index.model)
                with progress_bar("Reading texts", len(table) * len(texts)) as advance:
                    index.add(**texts, records=records, progress=advance, workers=workers)
        index.save(out)
    note(f"Saved an index of {len(index):,} texts to {out}.")
    if json:
        say_json({"texts": len(index), "model": index.model.name, "out": str(out)})
