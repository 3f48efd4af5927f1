"""`samesay train meaning`: a model fitted to the user's rated pairs or labelled texts."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesay.cli.console import note, progress_bar, say, say_json
from samesay.cli.options import FileOptions, Json, LeftColumn, RatingColumn, RatingScale, RightColumn, Threads
from samesay.errors import InputError

if TYPE_CHECKING:
    from samesay.files.table import Table
    from samesay.training.meaning import Training


def command(
    files: FileOptions,
    file: Annotated[
        Path,
        typer.Argument(
            metavar="FILE",
            help="A table of rated pairs, of texts with labels, or of queries with their FAQ entry.",
        ),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the model.")],
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="NAME",
            help="Start from fast (the default), instant, accurate, a folder or a Hugging Face id.",
        ),
    ] = None,
    head_only: Annotated[
        bool, typer.Option("--head-only", help="Fit only the head: seconds, and no torch.")
    ] = False,
    architecture: Annotated[
        str | None,
        typer.Option(
            "--architecture",
            metavar="NAME",
            help="Train one of the paper's networks: lstm, cnn-lstm, gcnn-gru, capsule or cross-encoder.",
        ),
    ] = None,
    corpus: Annotated[
        list[Path] | None,
        typer.Option("--corpus", metavar="FILE", help="Texts for an architecture's word vectors."),
    ] = None,
    epochs: Annotated[
        int | None,
        typer.Option("--epochs", metavar="N", min=1, max=1000, help="The most passes over the pairs."),
    ] = None,
    left: LeftColumn = None,
    right: RightColumn = None,
    rating: RatingColumn = None,
    scale: RatingScale = None,
    text: Annotated[
        str | None, typer.Option("--text", metavar="COLUMN", help="The texts that have labels or entries.")
    ] = None,
    label: Annotated[
        str | None, typer.Option("--label", metavar="COLUMN", help="Each text's class or intent.")
    ] = None,
    entry: Annotated[
        str | None,
        typer.Option("--entry", metavar="COLUMN", help="The FAQ entry that each text should find."),
    ] = None,
    seed: Annotated[
        int,
        typer.Option("--seed", metavar="N", min=0, max=2**31, help="The seed of the split and the order."),
    ] = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Fit a meaning model to your own pairs or labels. Run it again to resume after a kill."""
    from samesay.evaluation.evaluating import rated_pairs
    from samesay.training import meaning
    from samesay.training.architectures.scratch import train_from_scratch

    if architecture and head_only:
        raise InputError(
            "--head-only fits the head of a model that exists, so it cannot go with --architecture."
        )
    if corpus and not architecture:
        raise InputError("--corpus trains word vectors, which only an --architecture has.")
    out = out.expanduser()
    if label and entry:
        raise InputError("Give --label or --entry, not both.")
    table = files.read(file, left, right, rating, text, label, entry)
    rated = bool(left or right or rating or scale or architecture)
    columns = _find_columns(table, (left, right, rating) if rated else None, text, label or entry)
    names = [table.keys[column] for column in columns]
    settings: dict[str, Any] = {"seed": seed, "threads": threads, "stage": progress_bar}
    if not architecture:
        settings |= {"model": model or meaning.DEFAULT_MODEL, "head_only": head_only}
        settings["epochs"] = epochs or meaning.DEFAULT_EPOCHS

    if len(columns) == 2:
        texts, labels = table.texts(columns[0]), table.labels(columns[1])
        # Labels of several words are texts in their own right.
        entries = bool(entry) or (not label and 2 * sum(" " in name.strip() for name in labels) > len(labels))
        note(f"Learning to find the {'entry' if entries else 'label'} '{names[1]}' of each '{names[0]}'.")
        training = meaning.train_on_labels(texts, labels, out, entries=entries, **settings)
    else:
        pairs = rated_pairs(table, columns, scale)
        note("Learning '{2}' from '{0}' and '{1}'.".format(*names))
        if architecture:
            settings |= {"encoder": model, "corpus": corpus or (), "epochs": epochs}
            training = train_from_scratch(architecture, meaning.checked_pairs(*pairs), out, **settings)
        else:
            training = meaning.train_meaning(*pairs, out, **settings)
    if json:
        say_json(asdict(training))
    else:
        say(_summary(training))
    note(f"Saved {out}. Use it with --model.")


def _find_columns(
    table: "Table", rated: tuple[str | None, ...] | None, text: str | None, label: str | None
) -> tuple[int, int, int] | tuple[int, int]:
    """Two texts and their rating, or else a text and its label or entry."""
    from samesay.files.columns import find_labelled, find_pair, find_rated_pair

    if rated:
        return find_rated_pair(table, *rated)
    if text or label:
        return find_labelled(table, text, label)
    if len(table.columns) > 2:
        with suppress(InputError):
            return find_rated_pair(table)
    with suppress(InputError):
        return find_labelled(table)
    with suppress(InputError):
        # Many queries share an entry.
        entries, queries = sorted(find_pair(table), key=lambda column: len(set(table.texts(column))))
        if 2 * len(set(table.texts(entries))) <= len(table):
            return queries, entries
    raise InputError(
        f"Cannot tell what to learn from the columns {', '.join(table.keys)}. Name two texts and their "
        "rating with --left, --right and --rating, or texts with --text and either --label or --entry."
    )


def _summary(training: "Training") -> str:
    lines = [
        f"Trained on {training.train_pairs:,} pairs. On the {training.dev_pairs:,} set aside:",
        f"{'':8}{'Spearman':>10}{'Pearson':>10}{'Mean error':>12}",
    ]
    for name, figures in (("before", training.before), ("after", training.after)):
        if figures:
            lines.append(
                f"{name:8}{figures.spearman:10.3f}{figures.pearson:10.3f}{figures.mean_absolute_error:12.3f}"
            )
    unchanged = "Nothing did better there than the starting model, so that is saved unchanged."
    return "\n".join([*lines, unchanged if training.fitted == "nothing" else f"Fitted: {training.fitted}."])
