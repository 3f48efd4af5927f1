"""`samesay cluster`: sort the rows of a table into groups."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import TextFile, check_room, prepare, read_texts, threshold_option
from samesay.cli.console import emit_table, note, progress_bar, say_json
from samesay.cli.options import FileOptions, Json, ModelOptions, Out, TextColumn


def command(
    model: ModelOptions,
    files: FileOptions,
    file: TextFile,
    out: Out = None,
    clusters: Annotated[
        int | None, typer.Option("--clusters", metavar="N", min=1, help="Make this many clusters.")
    ] = None,
    threshold: Annotated[
        float | None, threshold_option("Or the least score of a text against its cluster's representative.")
    ] = None,
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Also write a self-contained page to browse."),
    ] = None,
    text: TextColumn = None,
    json: Json = False,
) -> None:
    """Sort texts into groups, each with its most typical text."""
    if clusters is not None and threshold is not None:
        raise typer.BadParameter("give --clusters or --threshold, not both.")
    from samesay.atomic import atomic_file
    from samesay.files.writing import check_destination, check_output
    from samesay.tasks.clustering import check_clusters, cluster
    from samesay.tasks.report import cluster_page
    from samesay.tasks.tables import cluster_table

    check_output(out, file)
    if html is not None:
        check_destination(html, file)
        if out is not None and out.resolve() == html.resolve():
            raise typer.BadParameter("--out and --html must be different files.")
    table, column, texts = read_texts(files, file, text)
    check_room(table, out)
    check_clusters(clusters, texts)

    collection = prepare(texts, model.load())
    with progress_bar("Comparing", len(texts)) as advance:
        result = cluster(collection, clusters, threshold=threshold, progress=advance)
    emit_table(cluster_table(table, result), out, json)
    if html is not None:
        with atomic_file(html) as draft:
            draft.write_text(cluster_page(result, table, column), encoding="utf-8")
    note(f"Sorted {len(table):,} rows into {len(result.representatives):,} clusters.")
    if written := [str(path) for path in (out, html) if path is not None]:
        note(f"Wrote {' and '.join(written)}.")
    if json and out is not None:
        say_json(
            {"rows": len(table), "clusters": len(result.representatives), **result.to_dict(), "out": str(out)}
        )
