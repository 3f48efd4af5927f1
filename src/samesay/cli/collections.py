"""What the commands for collections share."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from samesay.cli.console import note, progress_bar
from samesay.cli.distributing import Cluster
from samesay.cli.options import ModelOptions, as_typed

if TYPE_CHECKING:
    from samesay.measure import Measure
    from samesay.tasks.collection import Collection, Workers
    from samesay.tasks.index import Index

TextFile = Annotated[
    Path,
    typer.Argument(
        metavar="FILE", help="A table of texts, a folder or glob of shards, or - for standard input."
    ),
]
WhereOption = Annotated[
    list[str] | None,
    typer.Option("--where", metavar="COLUMN=VALUE", help="Only entries with this value there; repeatable."),
]


def filters(conditions: list[str] | None) -> dict[str, list[str]]:
    """`--where` as `Index.search` takes it. Values for one column are alternatives."""
    where: dict[str, list[str]] = {}
    for condition in conditions or []:
        column, equals, value = (as_typed(condition) or "").partition("=")
        if not equals:
            raise typer.BadParameter(f"--where takes COLUMN=VALUE, not {condition!r:.40}.")
        where.setdefault(column.strip(), []).append(value)
    return where


def own_words(texts: list[str]) -> list[str]:
    """The rows of a file of queries, without the greetings and signatures that many of them share."""
    from samesay.tasks.boilerplate import Boilerplate

    return list(map(Boilerplate.find(texts).strip, texts))


def threshold_option(help: str) -> Any:
    def check(threshold: float | None) -> float | None:
        if threshold is not None and not 0 <= threshold <= 1:
            raise typer.BadParameter(f"a score runs from 0 to 1, not {threshold}.")
        return threshold

    return typer.Option("--threshold", metavar="SCORE", help=help, callback=check, show_default=False)


def sheet_option(flag: str) -> Any:
    return typer.Option(f"{flag}-sheet", metavar="NAME", help=f"The sheet of the {flag} workbook.")


def prepare(
    texts: list[str], measure: "Measure", description: str = "Reading texts", workers: "Workers | None" = None
) -> "Collection":
    from samesay.tasks.collection import Collection

    with progress_bar(description, len(texts)) as advance:
        return Collection.build(texts, measure, progress=advance, workers=workers)


def chooses_model(model: ModelOptions) -> bool:
    """Whether the options say which model to run, and not only where."""
    return model != ModelOptions(threads=model.threads, device=model.device)


def load_index(
    folder: Path, model: ModelOptions, rebuild: bool = False, cluster: Cluster | None = None
) -> "Index":
    """A saved index, with its own model unless the options ask for one."""
    from samesay.tasks.index import Index
    from samesay.tasks.stored import describe_index, saved_model

    folder = folder.expanduser()
    name, size = describe_index(folder)
    measure = model.load(name) if chooses_model(model) else saved_model(folder, model.threads, model.device)
    workers = cluster.workers(measure) if cluster else None
    with warnings.catch_warnings(), progress_bar("Opening the index", size) as advance:
        warnings.showwarning = lambda message, *_, **__: note(str(message))
        return Index.load(folder, measure, rebuild=rebuild, progress=advance, workers=workers)
