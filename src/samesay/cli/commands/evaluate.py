"""`samesay evaluate`: a model's scores against people's ratings, or an index against known answers."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.collections import WhereOption, filters, load_index, own_words
from samesay.cli.console import note, progress_bar, say, say_json, show
from samesay.cli.options import (
    FileOptions,
    Json,
    LeftColumn,
    ModelOptions,
    Out,
    RatingColumn,
    RatingScale,
    RightColumn,
    TextColumn,
    as_typed,
    column_option,
)
from samesay.cli.output import FileOutput, TableOutput
from samesay.errors import InputError

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.tasks.index import Index


@dataclass(frozen=True)
class IndexOptions:
    """What goes with `--index`."""

    index: Annotated[
        Path | None,
        typer.Option("--index", metavar="FOLDER", help="Grade this index on the queries in FILE."),
    ] = None
    text: TextColumn = None
    label: Annotated[str | None, column_option("--label", "right entries, empty where none fits")] = None
    by: Annotated[
        str | None,
        typer.Option(
            "--by",
            metavar="NAME",
            help="What --label holds: text, answer, position or a column of the index.",
        ),
    ] = None
    no_entry: Annotated[
        str | None,
        typer.Option(
            "--no-entry", metavar="LABEL", help="A label that means that no entry fits.", callback=as_typed
        ),
    ] = None
    k: Annotated[int, typer.Option("-k", "--k", metavar="N", min=1, help="The depth for recall.")] = 5
    where: WhereOption = None
    out: Out = None


def command(
    model: ModelOptions,
    files: FileOptions,
    search: IndexOptions,
    file: Annotated[
        Path,
        typer.Argument(metavar="FILE", help="A table of rated pairs or of queries, or - for standard input."),
    ],
    left: LeftColumn = None,
    right: RightColumn = None,
    rating: RatingColumn = None,
    scale: RatingScale = None,
    skip_unrated: Annotated[
        bool, typer.Option("--skip-unrated", help="Leave out the rows that have no rating.")
    ] = False,
    worst: Annotated[
        int, typer.Option("--worst", metavar="N", min=0, help="How many worst pairs to list.")
    ] = 5,
    seed: Annotated[int, typer.Option("--seed", metavar="N", min=0, help="The seed of the bootstrap.")] = 0,
    plot: Annotated[
        Path | None, typer.Option("--plot", metavar="FILE", help="Draw a .png, .svg or .pdf file.")
    ] = None,
    json: Json = False,
) -> None:
    """Measure how well scores agree with people's ratings, or how well an index answers queries."""
    if search.index is not None:
        if left or right or rating or scale or skip_unrated or plot:
            raise typer.BadParameter("the options for rated pairs do not go with --index.")
        _evaluate_index(file, search.index, search, model, files, json)
        return
    if search != IndexOptions():
        raise typer.BadParameter("--text, --label, --by, --no-entry, -k, --where and --out go with --index.")
    from samesay.evaluation.evaluating import evaluate, rated_pairs, rated_rows
    from samesay.evaluation.plot import check_plot, save_plot
    from samesay.evaluation.report import REVERSED, report
    from samesay.files.columns import find_rated_pair

    if plot is not None:
        check_plot(plot)
        plot = FileOutput(plot, [file]).path
    table = files.read(file, left, right, rating)
    columns = find_rated_pair(table, left, right, rating)
    if skip_unrated:
        rows, table = len(table), rated_rows(table, columns[2])
        note(f"Skipping {rows - len(table):,} of {rows:,} rows, which have no rating.")
    pairs = rated_pairs(table, columns, scale)
    note("Comparing '{}' with '{}', against '{}'.".format(*(table.keys[column] for column in columns)))

    measure = model.load()
    with progress_bar("Scoring texts", 2 * len(table)) as advance:
        evaluation = evaluate(*pairs, measure, worst=worst, seed=seed, progress=advance)
    if json:
        result = evaluation.to_dict()
        result["worst"] = [{"row": table.numbers[miss["position"]], **miss} for miss in result["worst"]]
        say_json(result)
        if evaluation.looks_reversed:
            note(REVERSED)
    else:
        show(report(evaluation, table.numbers))
    if plot is not None:
        save_plot(evaluation, plot)
        note(f"Wrote {plot}.")


def _evaluate_index(
    file: Path, folder: Path, options: IndexOptions, model: ModelOptions, files: FileOptions, json: bool
) -> None:
    from samesay.files.cells import as_text, folded
    from samesay.files.columns import find_column, find_text
    from samesay.tasks.index_evaluation import evaluate_index
    from samesay.tasks.index_report import index_report
    from samesay.tasks.tables import rounded

    output, where = TableOutput(options.out, [file]), filters(options.where)
    table, index = files.read(file, options.text, options.label), load_index(folder, model)
    if options.label is None:
        label = _column_of_entries(table, index, options.text)
    else:
        label = find_column(table, options.label)
    column, none = find_text(table, options.text, taken=[label]), folded(options.no_entry or "")
    table.require(column, "query")
    note(f"The queries are in '{table.keys[column]}', and their right entries in '{table.keys[label]}'.")
    expected = [None if folded(as_text(cell)) == none else cell for cell in table.cells(label)]
    queries, by = own_words(table.texts(column)), options.by
    with progress_bar("Searching", len(table)) as advance:
        result = evaluate_index(index, queries, expected, by=by, k=options.k, where=where, progress=advance)
    if json:
        say_json(result.to_dict())
    else:
        say(index_report(result))
    if options.out is not None:
        output.write(
            table.with_columns({name: cells for name, cells in rounded(result).items() if name != "query"})
        )


def _column_of_entries(table: "Table", index: "Index", text: str | None) -> int:
    """The column whose cells most often name entries of the index, or are left empty."""
    from samesay.files.columns import find_column
    from samesay.tasks.index_evaluation import share_naming

    taken = None if text is None else find_column(table, text)
    others = [column for column in range(len(table.columns)) if column != taken]
    shares = share_naming(index, [table.cells(column) for column in others])
    best = [column for column, share in zip(others, shares, strict=True) if share == max(shares)]
    if len(table.columns) < 2 or len(best) != 1 or not max(shares):
        raise InputError(
            f"{table.name}: say which column holds each query's right entry, with --label. "
            f"Its columns are: {', '.join(table.keys):.300}."
        )
    return best[0]
