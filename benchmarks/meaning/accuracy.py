"""A meaning model's figures on the test sets, beside the paper's hybrid on the untouched encoder."""

import argparse
import sys
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).parents[2] / "recipes" / "meaning"))
from contrasts import NEGATED, OTHER_NUMBER, SAME, SWAPPED, contrasts
from corpora import across, klue, korsts, paws, stsb

import samesay
from samesay.evaluation import evaluate


def evaluated(model, pairs):
    return evaluate(
        [pair.left for pair in pairs], [pair.right for pair in pairs], [pair.rating for pair in pairs], model
    )


def show_rated(label, model, pairs):
    result = evaluated(model, pairs)
    low, high = result.intervals["spearman"]
    terms = ", ".join(f"{name} {100 * part.spearman:.2f}" for name, part in result.components.items())
    print(
        f"{label}: Spearman {100 * result.spearman:.2f} ({100 * low:.1f} to {100 * high:.1f}), "
        f"Pearson {100 * result.pearson:.2f}, error {result.mae:.3f}; {terms}",
        flush=True,
    )
    return result.scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", nargs="?", default="fast")
    name = parser.parse_args().model
    model, paper = samesay.load(name), samesay.load(name, method="paper")

    rated = {
        "KorSTS": korsts("test"),
        "STS-B": stsb("test"),
        "Korean to English": across("test"),
        "KLUE": klue("test"),
    }
    scores = {}
    for label, pairs in rated.items():
        scores[label] = show_rated(label, model, pairs)
        show_rated(f"{label}, paper", paper, pairs)
    exact = show_rated("KorSTS, fp32", samesay.load(name, precision="fp32"), rated["KorSTS"])
    moved = np.abs(scores["KorSTS"] - exact)
    print(f"Rounding moves a score by {moved.mean():.4f} on average, and {moved.max():.3f} at most")
    for language in ("en", "ko"):
        result = evaluated(model, paws(language, "test"))
        print(
            f"PAWS {language}: AUC {result.auc:.3f}; sentence {result.components['sentence'].auc:.3f}",
            flush=True,
        )

    made = [pair for group in contrasts("test", 300) for pair in group]
    result = evaluated(model, made)
    ratings = np.array([pair.rating for pair in made])
    for label, rating in {
        "same": SAME,
        "swapped": SWAPPED,
        "negated": NEGATED,
        "other number": OTHER_NUMBER,
    }.items():
        print(f"Rule-made pairs, {label}: mean score {result.scores[ratings == rating].mean():.2f}")


if __name__ == "__main__":
    main()
