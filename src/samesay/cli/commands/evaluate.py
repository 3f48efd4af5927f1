"""`samesay evaluate`: a model's scores against people's ratings."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.console import note, progress_bar, say_json, show
from samesay.cli.options import (
    FileOptions,
    Json,
    LeftColumn,
    ModelOptions,
    RatingColumn,
    RatingScale,
    RightColumn,
)
from samesay.cli.output import FileOutput


def command(
    model: ModelOptions,
    files: FileOptions,
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A table of rated pairs, or - for standard input.")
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
    """Measure how well scores agree with people's ratings."""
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
