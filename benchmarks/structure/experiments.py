"""The paper's two experiments and our own, beside the rivals.

python benchmarks/structure/experiments.py frames|ranking|sentiment|paper|purpose|others [SYSTEM...]

SAMPLES=1 draws one sample in place of five.
"""

import sys
from collections import Counter
from functools import cache, partial
from unittest.mock import patch

import numpy as np
import treebanks
import trials
from baselines import character_tfidf, cnn, ngrams
from remembering import remembering
from report import SAMPLES, print_header, print_row, spread

import samesay
from samesay.blend import Blend


@cache
def model(name, method=None):
    if name == "blend":
        return Blend(model("fast"), model("structure"))
    loaded = samesay.load(name, method=method)
    return remembering(loaded) if name == "fast" else loaded


# Each makes a measure for the texts that it will be asked about.
SYSTEMS = {
    "n-grams": ngrams,
    "n-grams (5)": partial(ngrams, longest=5),
    "n-grams + POS": partial(ngrams, part_of_speech=True),
    "TF-IDF": partial(ngrams, idf=True),
    "characters": character_tfidf,
    "CNN": cnn,
    "CNN (5)": partial(cnn, window=5),
    "paper": lambda texts: model("structure", "paper"),
    "greedy": lambda texts: model("structure", "greedy"),
    "greedy-lsps": lambda texts: model("structure", "greedy-lsps"),
    "structure": lambda texts: model("structure"),
    "fast": lambda texts: model("fast"),
    "blend": lambda texts: model("blend"),
}
MAIN_SYSTEMS = ["n-grams", "n-grams + POS", "TF-IDF", "CNN", "structure", "fast", "blend"]


def frames(names):
    print_header("System", "Twins, English", "Twins, Korean", "Neighbours, English", "Neighbours, Korean")
    for name in names or ["characters", "structure"]:
        found = {}
        for language in treebanks.FILES:
            system = SYSTEMS[name]([text for texts in treebanks.triplets(language) for text in texts])
            found["twins", language] = treebanks.twin_wins(system, language)
        for language in treebanks.FILES:
            system = SYSTEMS[name](treebanks.class_likeness(language)[0])
            found["neighbours", language] = treebanks.neighbours(system, language)
        print_row(name, *(f"{100 * figures.mean():.1f}" for figures in found.values()))


def ranking(names):
    """The paper's weighted score counts a text by how often the systems, together, get it wrong."""
    names = names or list(SYSTEMS)
    columns = []
    for corpus in ("TREC", "paraKQC"):
        samples = [trials.groups(corpus, seed) for seed in SAMPLES]
        hits = np.array(
            [[trials.ranking_hits(SYSTEMS[name](texts), texts) for texts in samples] for name in names]
        )
        difficulty = 1 - hits.mean(0) + 1e-9
        columns += [100 * hits.mean(2), 100 * (hits * difficulty).sum(2) / difficulty.sum(1)]
    print_header("System", "TREC", "TREC, weighted", "paraKQC", "paraKQC, weighted")
    for number, name in enumerate(names):
        print_row(name, *(spread(column[number]) for column in columns))


def labelling(columns, names):
    """`columns` maps a heading to a method of `Trial` and the samples to run it on."""
    print_header("System", *columns)
    for name in names:
        figures = [
            [run(trial, SYSTEMS[name](trial.examples + trial.queries)) for trial in samples]
            for run, samples in columns.values()
        ]
        print_row(name, *map(spread, figures))


def nearest(draw):
    return trials.Trial.result, [draw(seed) for seed in SAMPLES]


def sentiment(names):
    neighbours, samples = nearest(trials.tweets)
    columns = {
        "Cluster, then classify": (trials.Trial.clustered_result, samples),
        "25 nearest": (neighbours, samples),
    }
    labelling(columns, names or MAIN_SYSTEMS)


def paper(names):
    """The sentiment experiment on one sample, cut down to what `paper` can score in a minute: each tweet is
    compared with only its few likeliest neighbours, and a test tweet with each cluster's representative."""
    trial = trials.tweets(0)
    print_header("System", "Cluster, then the nearest representative")
    for name in names or ["structure", "paper"]:
        system = SYSTEMS[name](trial.examples + trial.queries)
        with patch("samesay.tasks.clustering._PAIR_BUDGET", 0):
            found = samesay.cluster(trial.examples, clusters=40, model=system)
        labels = np.array([Counter(trial.labels[members]).most_common(1)[0][0] for members in found.members])
        scores = system.matrix(trial.queries, [trial.examples[at] for at in found.representatives])
        print_row(name, f"{trial.grade(labels[scores.argmax(1)]):.1f}")


def purpose(names):
    columns = {"TREC": (trials.Trial.result, [trials.questions()]), "paraKQC": nearest(trials.intentions)}
    labelling(columns, names or MAIN_SYSTEMS)


def others(names):
    """Only the last had a part in tuning, by its development split."""
    draws = {
        "Chatbot": trials.chat,
        "STS-B genre": trials.genres,
        "banking77": trials.banking,
        "NSMC": trials.reviews,
    }
    columns = {heading: nearest(draw) for heading, draw in draws.items()}
    labelling(columns, names or ["n-grams", "TF-IDF", "structure"])


if __name__ == "__main__":
    {run.__name__: run for run in (frames, ranking, sentiment, paper, purpose, others)}[sys.argv[1]](
        sys.argv[2:]
    )
