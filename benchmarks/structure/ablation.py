"""What each part adds: the shipped model with one part taken away. The last two rows train new vectors.

python benchmarks/structure/ablation.py
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trials
from corpora import training_text
from report import SAMPLES, print_header, print_row

import samesay
from samesay.measure import ignore_progress
from samesay.structure import Structure
from samesay.structure.features import TERMS
from samesay.training.senses import Options, learn_vectors
from samesay.training.senses.corpus import read_corpus

MARKERS = "question_word korean_question_word question_mark choice companion negation contrast prohibition"
CHANGES = {
    "Shipped": {},
    "No feeling": {"feeling": 0, "feeling_word": 0},
    "No weight for markers": dict.fromkeys(MARKERS.split(), 0.4) | {"focus": 0, "same_marker": 0},
    "No phrases: words alone": {term.replace(" ", "_"): 0 for term in TERMS[1:]},
    "No LSPS: order is free": {"moved": 1},
    "Strict LSPS: no moved phrases": {"moved": 0},
}
TRAININGS = {"One sense a word": Options(senses=1), "No direction": Options(directional=False)}


def print_figures(name, model):
    labelling = [
        trial.result(model) for trial in (trials.tweets(0), trials.questions(), trials.intentions(0))
    ]
    ranking = [
        100 * np.mean([trials.ranking_hits(model, trials.groups(corpus, seed)) for seed in SAMPLES])
        for corpus in ("TREC", "paraKQC")
    ]
    print_row(name, *(f"{figure:.1f}" for figure in labelling + ranking))


def with_changed_settings():
    print_header("Model", "Sentiment140", "TREC", "paraKQC", "Ranking, TREC", "Ranking, paraKQC")
    shipped = samesay.load("structure")
    for name, changes in CHANGES.items():
        print_figures(
            name, Structure(shipped.vectors, name, "", settings=shipped.settings._replace(**changes))
        )


def with_new_vectors(corpus):
    for name, options in TRAININGS.items():
        print_figures(name, Structure(learn_vectors(corpus, options, 1, ignore_progress), name, ""))


if __name__ == "__main__":
    with_changed_settings()
    with TemporaryDirectory() as folder:
        with_new_vectors(read_corpus(training_text(), Path(folder), Options().least_count, ignore_progress))
