"""`samesay index`: save texts for `samesay search`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import chooses_model, load_index, prepare
from samesay.cli.console import note, say_json
from samesay.cli.distributing import RayAddress, open_cluster
from samesay.cli.options import FileOptions, Json, ModelOptions, TextColumn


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
    """Save the texts of a table, with their other columns, for searching."""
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
                table, column, texts = files.read_texts(file, text)
                index = (
                    load_index(out, cluster.model, cluster=cluster)
                    if add
                    else Index.build([], cluster.model.load())
                )
                collection = prepare(texts, index.model, workers=cluster.workers(index.model))
                index.add(collection, records=other_columns(table, column))
        index.save(out)
    note(f"Saved an index of {len(index):,} texts to {out}.")
    if json:
        say_json({"texts": len(index), "model": index.model.name, "out": str(out)})
