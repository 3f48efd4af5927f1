"""`samesay dedupe`: a table without its repeats, and a report of them."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.collections import TextFile, sheet_option, threshold_option
from samesay.cli.console import note, progress_bar, say_json
from samesay.cli.distributing import RayAddress, open_cluster
from samesay.cli.options import FileOptions, Json, ModelOptions, Out, TextColumn, column_option
from samesay.cli.output import TableOutput, beside

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.tasks.deduping import Deduplication, Removed, Spared


def command(
    model: ModelOptions,
    files: FileOptions,
    file: TextFile,
    out: Out = None,
    report: Annotated[
        Path | None,
        typer.Option("--report", metavar="FILE", help="What became of each row; by default beside --out."),
    ] = None,
    text: TextColumn = None,
    threshold: Annotated[
        float | None, threshold_option("The least score of a repeat; by default the model's own.")
    ] = None,
    guard: Annotated[
        bool,
        typer.Option(
            "--guard/--no-guard",
            help="Keep texts apart that differ in a word, an amount, negation, tense or mood.",
        ),
    ] = True,
    against: Annotated[
        Path | None,
        typer.Option("--against", metavar="FILE", help="Remove only the repeats of this table's texts."),
    ] = None,
    against_text: Annotated[str | None, column_option("--against-text", "texts in --against")] = None,
    against_sheet: Annotated[str | None, sheet_option("--against")] = None,
    ray: RayAddress = None,
    json: Json = False,
) -> None:
    """Remove the rows that say the same as an earlier row, or as a row of another table."""
    if against is None and (against_text or against_sheet):
        raise typer.BadParameter("--against-text and --against-sheet go with --against FILE.")
    from samesay.tasks.deduping import choose_threshold, dedupe
    from samesay.tasks.tables import dedupe_report

    output, report = TableOutput(out, [file, against]), report or beside(out, "report")
    record = TableOutput(report, [file, against], [out])
    with open_cluster(ray, model) as cluster:
        table, column, texts = files.read_texts(file, text)
        output.check_fits(table)
        record.check_fits(table)
        keepers, keepers_column, others = (
            (table, column, None)
            if against is None
            else files.on_sheet(against_sheet).read_texts(against, against_text or text)
        )

        measure = cluster.model.load()
        threshold = choose_threshold(measure, threshold, guard)
        workers, steps = cluster.workers(measure), 3 * len(texts) + 2 * len(others or [])
        with progress_bar("Reading, preparing and comparing", steps) as advance:
            result = dedupe(
                texts,
                measure,
                threshold=threshold,
                against=others,
                guard=guard,
                progress=advance,
                workers=workers,
            )

    # The report comes first, so that no row is ever gone without its record.
    if report is not None:
        rows = dedupe_report(table, result, keepers, keepers_column)
        record.write(_with_shards(rows, result, table.shards, keepers.shards))
    if out is not None or not json:
        output.write(table.take(result.kept))
    note(f"Kept {len(result.kept):,} of {len(table):,} rows and removed {len(result.removed):,}.")
    if result.spared:
        note(f"{len(result.spared):,} of the kept rows are close to another, but differ from it.")
    if json:
        say_json(
            {
                "rows": len(table),
                **result.to_dict(),
                "out": out and str(out),
                "report": report and str(report),
            }
        )


def _with_shards(
    report: "Table", result: "Deduplication", shards: list[str] | None, keepers: list[str] | None
) -> "Table":
    """Each shard numbers its own rows, so the report must name the shards too."""
    if shards:
        report = report.with_columns({"shard": shards})
    if keepers:
        matches: list[Removed | Spared] = [*result.removed, *result.spared]
        kept = {match.position: keepers[match.kept_position] for match in matches}
        report = report.with_columns({"kept_shard": map(kept.get, range(len(report)))})
    return report
