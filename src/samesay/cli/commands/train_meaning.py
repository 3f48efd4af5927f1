"""`samesay train meaning`: a model fitted to the user's rated pairs."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.console import note, progress_bar, say, say_json
from samesay.cli.options import FileOptions, Json, LeftColumn, RatingColumn, RatingScale, RightColumn, Threads
from samesay.errors import InputError

if TYPE_CHECKING:
    from samesay.training.meaning import Training


def command(
    files: FileOptions,
    file: Annotated[
        Path, typer.Argument(metavar="PAIRS", help="A table of pairs with ratings or yes/no labels.")
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the model.")],
    model: Annotated[
        str | None,
        typer.Option(
            "--model",
            metavar="NAME",
            help="Start from fast (the default), accurate, a folder or a Hugging Face id.",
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
    seed: Annotated[
        int,
        typer.Option("--seed", metavar="N", min=0, max=2**31, help="The seed of the split and the order."),
    ] = 0,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Fit a meaning model to your own rated pairs. Run it again to resume after a kill."""
    from samesay.evaluation.evaluating import rated_pairs
    from samesay.files.columns import find_rated_pair
    from samesay.training import meaning
    from samesay.training.architectures.scratch import train_from_scratch

    if architecture and head_only:
        raise InputError(
            "--head-only fits the head of a model that exists, so it cannot go with --architecture."
        )
    if corpus and not architecture:
        raise InputError("--corpus trains word vectors, which only an --architecture has.")
    out = out.expanduser()
    table = files.read(file, left, right, rating)
    columns = find_rated_pair(table, left, right, rating)
    pairs = rated_pairs(table, columns, scale)
    note("Learning '{2}' from '{0}' and '{1}'.".format(*(table.keys[column] for column in columns)))

    if architecture:
        training = train_from_scratch(
            architecture,
            meaning.checked_pairs(*pairs),
            out,
            encoder=model,
            corpus=corpus or (),
            epochs=epochs,
            seed=seed,
            threads=threads,
            stage=progress_bar,
        )
    else:
        training = meaning.train_meaning(
            *pairs,
            out,
            model=model or meaning.DEFAULT_MODEL,
            head_only=head_only,
            epochs=epochs or meaning.DEFAULT_EPOCHS,
            seed=seed,
            threads=threads,
            stage=progress_bar,
        )
    if json:
        say_json(asdict(training))
    else:
        say(_summary(training))
    note(f"Saved {out}. Use it with --model.")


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
