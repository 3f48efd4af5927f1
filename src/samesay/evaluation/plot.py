"""A picture of an evaluation: a panel for each score, against the ratings."""

from pathlib import Path
from typing import Any

import numpy as np

from samesay.atomic import atomic_file
from samesay.errors import InputError, require_extra
from samesay.evaluation.agreement import Agreement
from samesay.evaluation.results import Evaluation
from samesay.files.ratings import Ratings

_SUFFIXES = (".png", ".svg", ".pdf")
_BLUE, _ORANGE, _GREY = "#2f6fde", "#c27a00", "#5d6878"


def check_plot(path: Path) -> None:
    """Refuse, before long work, a plot that could not be drawn."""
    require_extra("plot", "matplotlib")
    if path.suffix.lower() not in _SUFFIXES:
        raise InputError(
            f"Cannot tell what format to draw {path} in. End it with one of {', '.join(_SUFFIXES)}."
        )


def save_plot(evaluation: Evaluation, path: str | Path) -> None:
    """Draw to a .png, .svg or .pdf file. Needs the `plot` extra."""
    path = Path(path)
    check_plot(path)
    from matplotlib.figure import Figure

    agreements = evaluation.agreements
    figure = Figure(figsize=(4 * len(agreements), 4), layout="constrained")
    panels = figure.subplots(1, len(agreements), sharey=True, squeeze=False)[0]
    draw = _histograms if evaluation.ratings.binary else _scatter
    for panel, (name, found) in zip(panels, agreements.items(), strict=True):
        panel.set_title(f"{name}\n{draw(panel, found, evaluation.ratings)}", fontsize=11)
        panel.spines[["top", "right"]].set_visible(False)
        panel.label_outer()
    with atomic_file(path) as draft:
        figure.savefig(draft, format=path.suffix[1:].lower(), dpi=150)


def _scatter(panel: Any, found: Agreement, ratings: Ratings) -> str:
    opacity = float(np.clip(10 / np.sqrt(len(found.scores)), 0.03, 0.8))
    panel.scatter(
        ratings.given, found.scores, s=12, color=_BLUE, alpha=opacity, linewidths=0, rasterized=True
    )
    panel.plot([ratings.bottom, ratings.top], [0, 1], "--", color=_GREY, linewidth=1)
    panel.set(xlabel="Rating", ylabel="Score")
    return f"Pearson {found.pearson:.3f}, Spearman {found.spearman:.3f}"


def _histograms(panel: Any, found: Agreement, ratings: Ratings) -> str:
    edges = np.histogram_bin_edges(found.scores, 30)
    panel.hist(found.scores[ratings.given == 1], edges, color=_BLUE, alpha=0.6, label="yes")
    panel.hist(
        found.scores[ratings.given == 0], edges, color=_ORANGE, histtype="step", linewidth=1.8, label="no"
    )
    panel.set(xlabel="Score", ylabel="Pairs")
    panel.legend(frameon=False)
    return f"AUC {found.auc:.3f}"
