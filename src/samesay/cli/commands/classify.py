"""`samesay classify`: label the rows of a table as their nearest examples are labelled."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import (
    TextFile,
    check_room,
    on_sheet,
    prepare,
    read_texts,
    sheet_option,
    threshold_option,
)
from samesay.cli.console import emit_table, note, progress_bar, say_json
from samesay.cli.options import FileOptions, Json, LabelColumn, ModelOptions, Out, TextColumn, column_option


def command(
    model: ModelOptions,
    files: FileOptions,
    file: TextFile,
    examples: Annotated[Path, typer.Option("--examples", metavar="FILE", help="A table of labelled texts.")],
    out: Out = None,
    threshold: Annotated[
        float, threshold_option("Leave the label empty unless one of its examples scores this much.")
    ] = 0.0,
    text: TextColumn = None,
    label: LabelColumn = None,
    examples_text: Annotated[str | None, column_option("--examples-text", "texts in --examples")] = None,
    examples_sheet: Annotated[str | None, sheet_option("--examples")] = None,
    json: Json = False,
) -> None:
    """Label each text from labelled examples, with a confidence and the nearest example."""
    from samesay.files.columns import find_labelled
    from samesay.files.writing import check_output
    from samesay.tasks.classifying import Classifier
    from samesay.tasks.tables import classify_table

    check_output(out, file, examples)
    table, _, texts = read_texts(files, file, text)
    check_room(table, out)
    known = on_sheet(files, examples_sheet).read(examples, examples_text or text, label)
    columns = find_labelled(known, examples_text or text, label)
    known.require(columns[0], "text")
    known_texts, labels = known.texts(columns[0]), known.labels(columns[1])
    note(
        "{}: the examples are in '{}' and their labels in '{}'.".format(
            known.name, *(known.keys[at] for at in columns)
        )
    )

    measure = model.load()
    classifier = Classifier(prepare(known_texts, measure, "Reading examples"), labels)
    if (weight := classifier.model.recipe.get("weight")) is not None:
        note(f"The examples are best told apart with a weight of {weight:g} on meaning.")
    with progress_bar("Preparing and comparing", 2 * len(texts)) as advance:
        predictions = classifier.predict(texts, threshold=threshold, progress=advance)
    emit_table(classify_table(table, predictions), out, json)

    unlabelled = sum(prediction.label is None for prediction in predictions)
    if unlabelled:
        note(f"{unlabelled:,} of {len(table):,} rows are like none of the examples, and have no label.")
    if out is not None:
        note(f"Wrote {out}.")
        if json:
            say_json({"rows": len(table), "unlabelled": unlabelled, "out": str(out)})
