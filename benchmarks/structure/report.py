"""Printing results as Markdown."""

import os

import numpy as np

SAMPLES = range(int(os.environ.get("SAMPLES", "5")))


def spread(figures):
    """The mean and the standard deviation over samples."""
    return f"{np.mean(figures):.1f}" + (f" ± {np.std(figures, ddof=1):.1f}" if len(figures) > 1 else "")


def print_row(*cells):
    print("|" + "|".join(cells) + "|", flush=True)


def print_header(*cells):
    print()
    print_row(*cells)
    print_row(*["---"] * len(cells))
