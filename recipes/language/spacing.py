"""Fit the weights of `samesay.language.spacing` by logistic regression, on Korean as it was spaced."""

import random
import sys
from pathlib import Path

import numpy as np

from samesay.language import spacing
from samesay.text import normalise

sys.path.append(str(Path(__file__).parents[1] / "meaning"))
from corpora import edited_korean, everyday_korean, split_of

EPOCHS, TEXTS_AT_ONCE, RATE = 2, 2000, 0.25


def examples(texts):
    letters, open_gaps, spaced = spacing.unspaced(spacing.MARGIN.join(["", *map(normalise, texts), ""]))
    return spacing.buckets(letters), open_gaps, spaced


def fit(texts):
    """Adagrad."""
    weights = np.zeros((1 << spacing.BUCKET_BITS, spacing.GAPS), np.float32)
    squares = np.ones_like(weights)
    for epoch in range(EPOCHS):
        random.Random(epoch).shuffle(texts)
        for start in range(0, len(texts), TEXTS_AT_ONCE):
            rows, open_gaps, spaced = examples(texts[start : start + TEXTS_AT_ONCE])
            errors = open_gaps * (1 / (1 + np.exp(-spacing.votes(weights, rows))) - spaced)
            for gap in range(spacing.GAPS):
                shifted = [np.roll(errors, -spacing.offset(size, gap)) for size in range(1, len(rows) + 1)]
                slopes = np.bincount(np.concatenate(rows), np.concatenate(shifted), len(weights))
                squares[:, gap] += slopes**2
                weights[:, gap] -= 2 * RATE * slopes / np.sqrt(squares[:, gap])
    return np.rint(weights * 16).clip(-127, 127).astype(np.int8)


def main():
    everyday = everyday_korean()
    train, dev = ([text for text in everyday if split_of(text, 0.02, 0) == part] for part in ("train", "dev"))
    weights = fit(edited_korean() + train * 2)
    rows, open_gaps, spaced = examples(dev)
    print(f"Right on dev: {((spacing.votes(weights, rows) > 0) == spaced)[open_gaps].mean():.1%} of gaps")
    np.save(spacing.WEIGHTS, weights)


if __name__ == "__main__":
    main()
