"""`samesay explain`: the words behind a score."""

from pathlib import Path
from typing import Annotated

import typer

from samesay.cli.console import say_json, show
from samesay.cli.options import Json, ModelOptions, text_argument
from samesay.cli.output import FileOutput


def command(
    model: ModelOptions,
    first: Annotated[str, text_argument("The first text.")],
    second: Annotated[str, text_argument("The second text.")],
    html: Annotated[
        Path | None, typer.Option("--html", metavar="FILE", help="Also write a self-contained page.")
    ] = None,
    json: Json = False,
) -> None:
    """Show which words made the score of two texts."""
    from samesay.text import check_text

    first, second = check_text(first, "The first text"), check_text(second, "The second text")
    page = FileOutput(html)
    explanation = model.load().explain(first, second)
    if html is not None:
        page.write(explanation.to_html())
    if json:
        say_json(explanation.to_dict())
    else:
        show(explanation)
