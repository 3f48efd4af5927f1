"""`samesay train structure`: sense vectors learnt from the user's own texts."""

from pathlib import Path
from typing import Annotated, Any

import typer

from samesay.cli.console import note, progress_bar, say, say_json
from samesay.cli.options import FileOptions, Json, TextColumn, Threads


def _number(flag: str, help: str) -> Any:
    return typer.Option(flag, metavar="N", help=help)


def command(
    files: FileOptions,
    corpora: Annotated[
        list[Path],
        typer.Argument(metavar="CORPUS...", help="Files with a text on each line, or tables of texts."),
    ],
    out: Annotated[Path, typer.Option("--out", metavar="FOLDER", help="Where to save the model.")],
    text: TextColumn = None,
    epochs: Annotated[int | None, _number("--epochs", "Rounds of refining the slots.")] = None,
    window: Annotated[int | None, _number("--window", "Words of context on each side.")] = None,
    senses: Annotated[int | None, _number("--senses", "The most senses that a word may have.")] = None,
    least_count: Annotated[
        int | None, _number("--least-count", "Rarer words share their class's vector.")
    ] = None,
    seed: Annotated[int | None, _number("--seed", "Another seed finds other slots.")] = None,
    threads: Threads = None,
    json: Json = False,
) -> None:
    """Learn a structure model from your own texts. It needs no labels."""
    from collections.abc import Iterator

    from samesay.files.columns import find_text
    from samesay.storage.folders import check_destination
    from samesay.structure.vectors import KIND
    from samesay.training.senses import Options, train_vectors

    given = {"epochs": epochs, "window": window, "senses": senses, "least_count": least_count, "seed": seed}
    chosen: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    options = Options(**chosen)
    out = out.expanduser()
    check_destination(out, KIND)
    counts = {"texts": 0}

    def texts() -> Iterator[str]:
        for path in corpora:
            with files.open(path, text) as file:
                column = find_text(file.head, text)
                for chunk in file.chunks():
                    counts["texts"] += len(chunk)
                    yield from chunk.texts(column)

    vectors = train_vectors(texts(), options, threads, progress_bar)
    vectors.save(out)
    counts |= {"words": len(vectors.vocabulary.words), "senses": len(vectors.tables.senses)}
    if json:
        say_json(counts)
    else:
        say("Learnt {senses:,} senses of {words:,} words from {texts:,} texts.".format(**counts))
    note(f"Saved {out}. Use it with --model.")
