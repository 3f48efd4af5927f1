"""`samesay match`: join two tables whose records are written differently."""

from pathlib import Path
from typing import Annotated, Any

import typer

from samesay.cli.collections import sheet_option, threshold_option
from samesay.cli.console import note, progress_bar, say_json
from samesay.cli.options import FileOptions, Json, ModelOptions, Out, as_typed
from samesay.cli.output import TableOutput, beside


def _columns_option(help: str, *flags: str) -> Any:
    return typer.Option(*flags, metavar="COLUMN", help=f"{help} Repeat it for several.")


def command(
    model: ModelOptions,
    files: FileOptions,
    left: Annotated[Path, typer.Argument(metavar="LEFT", help="The table whose rows are to be found.")],
    right: Annotated[Path, typer.Argument(metavar="RIGHT", help="The table to find them in.")],
    out: Out = None,
    on: Annotated[
        list[str] | None, _columns_option("A column to match on.", "--on", "--text", "--left")
    ] = None,
    right_on: Annotated[
        list[str] | None,
        _columns_option("A column of RIGHT, where the names differ.", "--right-on", "--right"),
    ] = None,
    threshold: Annotated[
        float | None, threshold_option("The least score of a match; 0.5 by default.")
    ] = None,
    many: Annotated[bool, typer.Option("--many", help="Let a row of RIGHT match several of LEFT.")] = False,
    right_sheet: Annotated[str | None, sheet_option("--right")] = None,
    json: Json = False,
) -> None:
    """Find each product, company or address of one table in another. Doubtful rows are listed apart."""
    from samesay.files.columns import find_column, find_text
    from samesay.tasks.matching import DEFAULT_THRESHOLD, joined, match
    from samesay.tasks.tables import match_tables

    paths = [out, beside(out, "doubtful"), beside(out, "unmatched")]
    outputs = [TableOutput(path, [left, right], paths[:at], json=json) for at, path in enumerate(paths)]
    tables, texts = [], []
    for options, path, given in ((files, left, on), (files.on_sheet(right_sheet), right, right_on or on)):
        names = [as_typed(name) or "" for name in given or []]
        table = options.read(path, *names)
        columns = [find_column(table, name) for name in names] or [find_text(table)]
        if not names and len(table.columns) > 1:
            note(f"{table.name}: matching on '{table.keys[columns[0]]}'. To add columns, use --on.")
        tables.append(table)
        texts.append([joined(row[column] for column in columns) for row in table.rows])
    outputs[0].check_fits(tables[0])

    measure, least = model.load(), DEFAULT_THRESHOLD if threshold is None else threshold
    with progress_bar("Matching", 2 * len(texts[0]) + len(texts[1])) as advance:
        result = match(texts[0], texts[1], measure, threshold=least, one_to_one=not many, progress=advance)
    counts = {status: result.statuses.count(status) for status in ("matched", "doubtful", "unmatched")}
    counts["unmatched_right"] = len(result.unmatched_right)
    note(
        "Of {rows:,} rows, {matched:,} are matched, {doubtful:,} doubtful and {unmatched:,} unmatched. "
        "{unmatched_right:,} rows of {name} are left over.".format(
            rows=len(result), name=tables[1].name, **counts
        )
    )
    for output, table in zip(outputs, match_tables(tables[0], tables[1], result, texts), strict=True):
        if output is outputs[0] or output.path is not None:
            output.write(table)
    if json and out is not None:
        say_json({"rows": len(result), **counts, "out": str(out)})
