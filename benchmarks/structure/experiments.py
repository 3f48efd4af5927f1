"""The paper's two experiments and our own, beside the rivals.

python benchmarks/structure/experiments.py frames|ranking|sentiment|paper|purpose|others [SYSTEM...]

SAMPLES=1 draws one sample in place of five.
"""

import sys
from dataclasses import replace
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
    compared with only its likeliest neighbours. Any other name is a folder of vectors for `paper`."""
    trial = replace(trials.tweets(0), neighbours=5)
    print_header("System", "Cluster, then the 5 nearest")
    for name in names or ["characters", "structure", "paper"]:
        system = SYSTEMS[name](trial.examples + trial.queries) if name in SYSTEMS else model(name, "paper")
        with patch("samesay.tasks.clustering._PAIR_BUDGET", 0), patch("trials.CANDIDATES", 40):
            clusters = np.array(samesay.cluster(trial.examples, clusters=40, model=system).labels)
            named = replace(trial, labels=trial.cluster_names(clusters)[clusters])
            print_row(name, f"{named.result(system):.1f}")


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
