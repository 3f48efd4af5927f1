"""`samesay search`: the best hits in a saved index."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.collections import WhereOption, filters, load_index, own_words, threshold_option
from samesay.cli.console import note, progress_bar, say, say_json, show
from samesay.cli.options import FileOptions, Json, ModelOptions, Out, TextColumn, text_argument
from samesay.cli.output import TableOutput
from samesay.drawing.printable import printable

if TYPE_CHECKING:
    from samesay.tasks.index import Index
    from samesay.tasks.searching import Hit


def command(
    model: ModelOptions,
    files: FileOptions,
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="An index saved by `samesay index`.")],
    query: Annotated[str | None, text_argument("The text to look for.", "QUERY")] = None,
    queries: Annotated[
        Path | None,
        typer.Option("--queries", metavar="FILE", help="A table of queries, or - for standard input."),
    ] = None,
    k: Annotated[
        int | None,
        typer.Option("-k", "--k", metavar="N", min=1, help="Hits for each query: 10, or 1 with --queries."),
    ] = None,
    threshold: Annotated[float, threshold_option("Leave out hits that score less.")] = 0.0,
    where: WhereOption = None,
    explain: Annotated[bool, typer.Option("--explain", help="Show the words behind each score.")] = False,
    out: Out = None,
    text: TextColumn = None,
    json: Json = False,
) -> None:
    """Find the texts of an index that are most like a query, or like each query of a file."""
    if (query is None) == (queries is None):
        raise typer.BadParameter("give either one query, in quotes, or --queries FILE.")
    if explain and (queries or out):
        raise typer.BadParameter("--explain goes with one query, and without --out.")
    from samesay.files.table import Table
    from samesay.tasks.searching import HitLists, Hits
    from samesay.text import check_text

    output, wanted = TableOutput(out, [queries], json=json), filters(where)
    if queries is None:
        texts = [check_text(query, "The query")]
        table = Table.from_columns({"query": texts})
    else:
        table, _, texts = files.read_texts(queries, text)
        output.check_fits(table)
    index = load_index(folder, model)
    with progress_bar("Searching", len(texts)) as advance:
        found = index.search(
            own_words(texts), k or (1 if queries else 10), threshold=threshold, where=wanted, progress=advance
        )
    results = HitLists(hits if asked.strip() else Hits() for asked, hits in zip(texts, found, strict=True))

    if queries is None and out is None:
        _print_hits(index, texts[0], results[0], explain, json)
        return
    from samesay.tasks.tables import search_table

    output.write(search_table(table, results))
    if json and out is not None:
        say_json({"queries": len(texts), "out": str(out)})


def _print_hits(index: "Index", query: str, hits: list["Hit"], explain: bool, json: bool) -> None:
    from samesay.files.cells import as_text, is_blank

    if json:
        say_json(
            [
                hit.to_dict() | ({"explanation": index.explain(query, hit).to_dict()} if explain else {})
                for hit in hits
            ]
        )
        return
    if not hits:
        note("No hits.")
    for hit in hits:
        say(f"{hit.score:.4f}  {printable(hit.text)}  [{hit.position}]")
        if hit.answer not in (None, hit.text):
            say(printable(f"        → {hit.answer}"))
        for name, cell in hit.record.items():
            if not is_blank(cell):
                say(printable(f"        {name}: {as_text(cell)}"))
        if explain:
            show("", index.explain(query, hit), "")
