"""What each part adds: the shipped model with one part taken away.

python benchmarks/structure/ablation.py

Each cell is the change, with its standard error over the same sentences or queries. The last row trains new
vectors.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import treebanks
import trials
from corpora import training_text
from report import print_header, print_row

import samesay
from samesay.measure import ignore_progress
from samesay.structure import Structure
from samesay.structure.tone import MOODS
from samesay.structure.vectors import SenseVectors
from samesay.training.senses import Options, _slot_tables
from samesay.training.senses.corpus import read_corpus

CHANGES = {
    "No phrases": {"phrases": 0},
    "No moods": dict.fromkeys([*MOODS, "prohibition", "telling_word", "asking_word", "focus"], 0),
}


def outcomes(model):
    """For each test, a figure for each of its sentences or queries."""
    found = {}
    for language in treebanks.FILES:
        wins = treebanks.twin_wins(model, language)
        found[f"Twins, {language}"] = wins.reshape(treebanks.DRAWS, -1).mean(0)
    for language in treebanks.FILES:
        found[f"Neighbours, {language}"] = treebanks.neighbours(model, language)
    for language in treebanks.FILES:
        found[f"Word classes, {language}"] = treebanks.word_classes(model, language)
    for name, trial in (("TREC", trials.questions()), ("paraKQC", trials.intentions(0))):
        found[name] = 1.0 * (trial.predictions(model) == trial.answers)
    return found


def first_senses_only(vectors):
    priors = np.full_like(vectors.tables.sense_priors, np.iinfo(np.int16).min)
    priors[vectors.tables.first_sense[:-1]] = np.iinfo(np.int16).max
    return replace(vectors, tables=vectors.tables._replace(sense_priors=priors))


def main():
    shipped = samesay.load("structure")
    whole = outcomes(shipped)
    print_header("Model", *whole)
    print_row("Shipped", *(f"{100 * figures.mean():.1f}" for figures in whole.values()))

    def print_changes(name, vectors, **changes):
        found = outcomes(Structure(vectors, name, "", settings=shipped.settings._replace(**changes)))
        gaps = [100 * (found[test] - whole[test]) for test in whole]
        print_row(name, *(f"{gap.mean():+.1f} ± {gap.std() / len(gap) ** 0.5:.1f}" for gap in gaps))

    for name, changes in CHANGES.items():
        print_changes(name, shipped.vectors, **changes)
    print_changes("One sense a word", first_senses_only(shipped.vectors))
    print_changes("No direction", undirected(shipped.vectors))


def undirected(vectors):
    """The same feeling, with slots that were learnt from both sides alike."""
    with TemporaryDirectory() as folder:
        corpus = read_corpus(training_text(), Path(folder), Options().least_count, ignore_progress)
        slots = _slot_tables(corpus, Options(directional=False))
    return SenseVectors(corpus.vocabulary, vectors.tables._replace(**slots))


if __name__ == "__main__":
    main()
