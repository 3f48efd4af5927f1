"""An evaluation in a terminal."""

import math
from collections.abc import Sequence

from rich.text import Text

from samesay.drawing.printable import printable
from samesay.evaluation.agreement import Agreement, Findings

_TITLES = {"pearson": "Pearson", "spearman": "Spearman", "auc": "AUC"}
_LONGEST_TEXT = 200

REVERSED = (
    "The labels look reversed: the pairs rated highest score lowest. "
    "samesay takes a high rating, 1 or yes to mean that two texts say the same."
)


def report(evaluation: Findings, rows: Sequence[int] | None = None) -> Text:
    """`rows` gives each pair's row in its file; without it, pairs are known by position."""
    ratings = evaluation.ratings
    scale = "labelled yes or no" if ratings.binary else f"rated {ratings.bottom:g} to {ratings.top:g}"
    grid = [["", *(_TITLES[metric] for metric in evaluation.intervals), "Mean error"]]
    grid += [[printable(name), *_figures(found)] for name, found in evaluation.agreements.items()]
    widths = [max(map(len, column)) for column in zip(*grid, strict=True)]
    table = ["  ".join(map(str.ljust, cells, widths)).rstrip() for cells in grid]

    lines = [
        Text(f"{printable(evaluation.model)} on {evaluation.pairs:,} pairs {scale}\n"),
        Text(table[0], "dim"),
        *map(Text, table[1:-1]),
        Text(table[-1], "bold"),
        Text("\nIn brackets: 95% bootstrap intervals. Errors are from the rating scaled to 0-1.", "dim"),
    ]
    if evaluation.looks_reversed:
        lines.append(Text(f"\n{REVERSED}", "bold"))
    if evaluation.worst:
        lines.append(Text("\nWorst pairs", "bold"))
    for miss in evaluation.worst:
        where = f"Position {miss.position}" if rows is None else f"Row {rows[miss.position]}"
        scaled = f" ({ratings.scaled(miss.rating):.2f})" if ratings.top != 1 else ""
        lines.append(Text(f"{where}: rated {miss.rating:.3g}{scaled}, scored {miss.score:.2f}", "dim"))
        lines += [Text(f"  {_shortened(text)}") for text in (miss.left, miss.right)]
    return Text("\n").join(lines)


def _figures(found: Agreement) -> list[str]:
    figures = [(getattr(found, metric), *ends) for metric, ends in found.intervals.items()]
    return [
        *(
            "undefined" if math.isnan(value) else f"{value:.4f} [{low:.3f}, {high:.3f}]"
            for value, low, high in figures
        ),
        f"{found.mae:.3f}",
    ]


def _shortened(text: str) -> str:
    return printable(text if len(text) <= _LONGEST_TEXT else text[: _LONGEST_TEXT - 1] + "…")
