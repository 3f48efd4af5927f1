"""`samesay classify`: label the rows of a table as their nearest examples are labelled."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.collections import TextFile, own_words, prepare, sheet_option, threshold_option
from samesay.cli.console import note, progress_bar, say_json
from samesay.cli.options import FileOptions, Json, LabelColumn, ModelOptions, Out, TextColumn, column_option
from samesay.cli.output import TableOutput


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
    from samesay.tasks.classifying import Classifier
    from samesay.tasks.tables import classify_table

    output = TableOutput(out, [file, examples], json=json)
    table, _, texts = files.read_texts(file, text)
    output.check_fits(table)
    known = files.on_sheet(examples_sheet).read(examples, examples_text or text, label)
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
        predictions = classifier.predict(own_words(texts), threshold=threshold, progress=advance)
    output.write(classify_table(table, predictions))

    unlabelled = sum(prediction.label is None for prediction in predictions)
    if unlabelled:
        note(f"{unlabelled:,} of {len(table):,} rows are like none of the examples, and have no label.")
    if json and out is not None:
        say_json({"rows": len(table), "unlabelled": unlabelled, "out": str(out)})
