"""`samesay compare`: what changed between two documents."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from samesay.cli.collections import threshold_option
from samesay.cli.console import progress_bar, say, say_json
from samesay.cli.options import Json, ModelOptions, Out
from samesay.cli.output import FileOutput, TableOutput
from samesay.drawing.printable import printable

if TYPE_CHECKING:
    from samesay.tasks.documents import Comparison


def command(
    model: ModelOptions,
    left: Annotated[
        Path,
        typer.Argument(
            metavar="FILE", help="The earlier text, Markdown or Word file, or an answer to grade."
        ),
    ],
    right: Annotated[Path, typer.Argument(metavar="FILE", help="The later file, or the reference.")],
    html: Annotated[
        Path | None,
        typer.Option("--html", metavar="FILE", help="Also write a page that sets them side by side."),
    ] = None,
    out: Out = None,
    threshold: Annotated[
        float | None, threshold_option("The least score of two sentences that are linked; 0.55 by default.")
    ] = None,
    encoding: Annotated[
        str | None, typer.Option("--encoding", metavar="NAME", help="The files' encoding, such as cp949.")
    ] = None,
    json: Json = False,
) -> None:
    """Show which sentences of two documents are the same, reworded, changed, moved, added or dropped."""
    from samesay.files.documents import read_document
    from samesay.files.table import Table
    from samesay.tasks.comparison_page import comparison_page
    from samesay.tasks.documents import DEFAULT_THRESHOLD, compare_documents
    from samesay.tasks.tables import rounded

    output, page = TableOutput(out, [left, right]), FileOutput(html, [left, right], [out])
    ours, theirs = read_document(left, encoding), read_document(right, encoding)
    measure, least = model.load(), DEFAULT_THRESHOLD if threshold is None else threshold
    with progress_bar("Reading changed sentences") as advance:
        result = compare_documents(ours, theirs, measure, threshold=least, progress=advance)
    if json:
        say_json(result.to_dict())
    else:
        _print(result, changes=out is None and html is None)
    if out is not None:
        output.write(Table.from_columns(rounded(result)))
    if html is not None:
        page.write(comparison_page(result, left.name, right.name))


def _print(result: "Comparison", changes: bool) -> None:
    for change in result.changes if changes else []:
        link = change.link
        kinds = [change.kind] * (change.kind != "same") + ["moved"] * bool(link and link.moved)
        if not kinds:
            continue
        differences = "; ".join(map(str, link.differences)) if link else ""
        say(printable(", ".join(kinds) + f": {differences}" * bool(differences)))
        marked = {" ": change.right} if change.kind == "same" else {"-": change.left, "+": change.right}
        for mark, span in marked.items():
            if span:
                say(printable(f"  {mark} {' '.join(span.text.split())}"))
    say(", ".join(f"{count:,} {kind}" for kind, count in result.counts.items()) + ".")
    say(f"Precision {result.precision:.4f}, recall {result.recall:.4f}, F1 {result.f1:.4f}.")
