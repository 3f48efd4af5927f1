"""`samesay cluster`: sort the rows of a table into groups."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import TextFile, prepare, threshold_option
from samesay.cli.console import note, progress_bar, say_json
from samesay.cli.options import FileOptions, Json, ModelOptions, Out, TextColumn
from samesay.cli.output import FileOutput, TableOutput


def command(
    model: ModelOptions,
    files: FileOptions,
    file: TextFile,
    out: Out = None,
    clusters: Annotated[
        int | None, typer.Option("--clusters", metavar="N", min=1, help="Make exactly this many clusters.")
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
    """Sort texts into groups, each with its keywords and most typical text."""
    if clusters is not None and threshold is not None:
        raise typer.BadParameter("give --clusters or --threshold, not both.")
    from samesay.tasks.clustering import check_clusters, cluster
    from samesay.tasks.report import cluster_page
    from samesay.tasks.tables import cluster_table

    output, page = TableOutput(out, [file], json=json), FileOutput(html, [file], [out])
    table, column, texts = files.read_texts(file, text)
    output.check_fits(table)
    check_clusters(clusters, texts)

    collection = prepare(texts, model.load())
    with progress_bar("Comparing", len(texts)) as advance:
        result = cluster(collection, clusters, threshold=threshold, progress=advance)
    outliers = f", with {len(result.outliers):,} left over as outliers" if result.outliers else ""
    count = len(result.representatives) - bool(outliers)
    note(f"Sorted {len(table):,} rows into {count:,} clusters{outliers}.")
    output.write(cluster_table(table, result))
    if html is not None:
        page.write(cluster_page(result, table, column))
    if json and out is not None:
        say_json(
            {"rows": len(table), "clusters": len(result.representatives), **result.to_dict(), "out": str(out)}
        )
