"""`samesay score`: two texts, or each pair of a file."""

import math
import os
from collections.abc import Generator
from contextlib import closing
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.console import note, progress_bar, say, say_json
from samesay.cli.distributing import Cluster, RayAddress, open_cluster
from samesay.cli.options import FileOptions, Json, LeftColumn, ModelOptions, Out, RightColumn, text_argument
from samesay.cli.output import TableOutput
from samesay.errors import InputError

if TYPE_CHECKING:
    from samesay.files.reading import TableFile
    from samesay.files.table import Table
    from samesay.measure import Measure, Progress


def command(
    model: ModelOptions,
    files: FileOptions,
    first: Annotated[str | None, text_argument("The first text.")] = None,
    second: Annotated[str | None, text_argument("The second text.")] = None,
    pairs: Annotated[
        Path | None,
        typer.Option(
            "--pairs",
            metavar="FILE",
            help="A table of pairs, a folder or glob of shards, or - for standard input.",
        ),
    ] = None,
    out: Out = None,
    left: LeftColumn = None,
    right: RightColumn = None,
    ray: RayAddress = None,
    json: Json = False,
) -> None:
    """Score two texts, or each pair of a file, from 0 to 1."""
    if pairs is not None and first is None:
        _score_file(pairs, out, left, right, model, files, ray, json)
        return
    if pairs is not None or first is None or second is None:
        raise typer.BadParameter("give either two texts, each in quotes, or --pairs FILE.")
    if out or left or right or ray is not None or files != FileOptions():
        raise typer.BadParameter("--out, --ray and the options for reading a file go with --pairs FILE.")
    from samesay.text import check_text

    first, second = check_text(first, "The first text"), check_text(second, "The second text")
    if os.path.isfile(first) and os.path.isfile(second):  # noqa: PTH113 (Path raises on a long text)
        note("This scores the two names. For what the files say, run: samesay compare FILE FILE")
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
    ray: str | None,
    json: bool,
) -> None:
    from samesay.files.columns import find_pair
    from samesay.files.shards import is_sharded

    output = TableOutput(out, [path], json=json, parts=ray is not None or is_sharded(path))
    with files.open(path, left, right) as file, open_cluster(ray, model) as cluster:
        if ray is not None and file.portable is None:
            raise InputError(f"Cannot read {file.name} more than once, as Ray must. Save it to a file first.")
        columns = find_pair(file.head, left, right)
        total = _check_rows(file, columns, output)
        with closing(_scored(file, columns, cluster, total)) as chunks:
            output.write(chunks)
    if out is not None:
        first, second = (file.head.keys[column] for column in columns)
        note(f"Scored {total:,} pairs of '{first}' and '{second}'.")
        if json:
            say_json({"pairs": total, "out": str(out)})


def _check_rows(file: "TableFile", columns: tuple[int, int], output: TableOutput) -> int:
    """Count the rows. Reading is far quicker than scoring, so a bad last row need not wait for the rest."""
    total, empty, first_empty = 0, 0, ""
    with progress_bar("Checking rows") as advance:
        for chunk in file.chunks():
            shard = "" if chunk.name == file.name else f" of {chunk.name}"
            for number, left, right in zip(chunk.numbers, *map(chunk.texts, columns), strict=True):
                if not left.strip() or not right.strip():
                    empty, first_empty = empty + 1, first_empty or f"row {number}{shard}"
            output.check_fits(chunk, total)
            total += len(chunk)
            advance(len(chunk))
    if empty:
        note(f"{file.name}: a text is empty in {empty:,} of the rows, first in {first_empty}.")
    return total


def _scored(
    file: "TableFile", columns: tuple[int, int], cluster: Cluster, total: int
) -> Generator["Table", None, None]:
    measure = cluster.model.load()
    workers = cluster.workers(measure)
    with progress_bar("Scoring pairs", total) as advance:
        if workers is None:
            yield from (_with_scores(measure, chunk, columns, advance) for chunk in file.chunks())
            return
        with closing(workers.map_rows(partial(_with_scores, columns=columns), file, total)) as chunks:
            for chunk in chunks:
                advance(len(chunk))
                yield chunk


def _with_scores(
    measure: "Measure", chunk: "Table", columns: tuple[int, int], progress: "Progress | None" = None
) -> "Table":
    lefts, rights = map(chunk.texts, columns)
    scores = measure.score(lefts, rights, progress)
    # Two empty cells are no pair, and a score of 1 would pass them off as a match.
    scores[[not (left.strip() or right.strip()) for left, right in zip(lefts, rights, strict=True)]] = (
        math.nan
    )
    return chunk.with_columns({"score": scores})
