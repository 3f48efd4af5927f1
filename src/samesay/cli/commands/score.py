"""`samesay score`: two texts, or each pair of a file."""

import math
from collections.abc import Generator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.console import emit_table, note, progress_bar, say, say_json
from samesay.cli.options import FileOptions, Json, LeftColumn, ModelOptions, Out, RightColumn, text_argument

if TYPE_CHECKING:
    from samesay.files.reading import TableFile
    from samesay.files.table import Table
    from samesay.measure import Measure


def command(
    model: ModelOptions,
    files: FileOptions,
    first: Annotated[str | None, text_argument("The first text.")] = None,
    second: Annotated[str | None, text_argument("The second text.")] = None,
    pairs: Annotated[
        Path | None,
        typer.Option("--pairs", metavar="FILE", help="A table of pairs, or - for standard input."),
    ] = None,
    out: Out = None,
    left: LeftColumn = None,
    right: RightColumn = None,
    json: Json = False,
) -> None:
    """Score two texts, or each pair of a file, from 0 to 1."""
    if pairs is not None and first is None:
        _score_file(pairs, out, left, right, model, files, json)
        return
    if pairs is not None or first is None or second is None:
        raise typer.BadParameter("give either two texts, each in quotes, or --pairs FILE.")
    if out or left or right or files != FileOptions():
        raise typer.BadParameter("--out and the options for reading a file go with --pairs FILE.")
    from samesay.text import check_text

    first, second = check_text(first, "The first text"), check_text(second, "The second text")
    measure = model.load()
    score = measure.score(first, second)
    if json:
        say_json({"left": first, "right": second, "score": score, "model": measure.name})
    else:
        say(f"{score:.4f}")


def _score_file(
    path: Path,
    out: Path | None,
    left: str | None,
    right: str | None,
    model: ModelOptions,
    files: FileOptions,
    json: bool,
) -> None:
    from samesay.files.columns import find_pair
    from samesay.files.writing import check_output

    check_output(out, path)
    with files.open(path, left, right) as file:
        columns = find_pair(file.head, left, right)
        total = _check_rows(file, columns, out)
        with closing(_scored(file, columns, model.load(), total)) as chunks:
            emit_table(chunks, out, json)
    if out is not None:
        first, second = (file.head.keys[column] for column in columns)
        note(f"Scored {total:,} pairs of '{first}' and '{second}' into {out}.")
        if json:
            say_json({"pairs": total, "out": str(out)})


def _check_rows(file: "TableFile", columns: tuple[int, int], out: Path | None) -> int:
    """Count the rows. Reading is far quicker than scoring, so a bad last row need not wait for the rest."""
    from samesay.files.workbook import check_fits
    from samesay.files.writing import output_format

    total = empty = first_empty = 0
    for chunk in file.chunks():
        for number, left, right in zip(chunk.numbers, *map(chunk.texts, columns), strict=True):
            if not left.strip() or not right.strip():
                empty, first_empty = empty + 1, first_empty or number
        if out is not None and output_format(out) == ".xlsx":
            check_fits(chunk, total)
        total += len(chunk)
    if empty:
        note(f"{file.name}: a text is empty in {empty:,} of the rows, first in row {first_empty}.")
    return total


def _scored(
    file: "TableFile", columns: tuple[int, int], measure: "Measure", total: int
) -> Generator["Table", None, None]:
    with progress_bar("Scoring pairs", total) as advance:
        for chunk in file.chunks():
            lefts, rights = map(chunk.texts, columns)
            scores = measure.score(lefts, rights, advance)
            # Two empty cells are no pair, and a score of 1 would pass them off as a match.
            scores[
                [not (left.strip() or right.strip()) for left, right in zip(lefts, rights, strict=True)]
            ] = math.nan
            yield chunk.with_columns({"score": scores})
