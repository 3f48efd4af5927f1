"""Purposes and topics, fully crossed: does a model sort texts by the one or by the other?

crossed.tsv was written for this project, and is model-written and model-labelled. It has six purposes in
English and in Korean, on 8 topics for development and 12 others for the test.

python benchmarks/structure/crossed.py [MODEL...]    where `peer` is logistic regression on MiniLM's vectors
python benchmarks/structure/crossed.py thresholds [MODEL]    the figures behind the default threshold
"""

import csv
import sys
from functools import cache
from itertools import product
from pathlib import Path

import numpy as np
from remembering import remembering
from report import print_header, print_row, spread
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import normalized_mutual_info_score

import samesay

FOUR = ("question", "request", "complaint", "praise")
SIX = (*FOUR, "notice", "advice")
EXAMPLES = 5
SETS = list(product((FOUR, SIX), ("en", "ko")))
PEER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


@cache
def posts(language, purposes=SIX, dev=False):
    """The texts, their purposes and their topics."""
    with Path(__file__).with_name("crossed.tsv").open(encoding="utf-8", newline="") as file:
        rows = [
            (row["text"], row["purpose"], row["topic"])
            for row in csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
            if row["language"] == language and row["purpose"] in purposes and (row["split"] == "dev") == dev
        ]
    return tuple(map(np.array, zip(*rows, strict=True)))


def few_examples(classify, texts, purposes, topics, draws=10):
    """Accuracy on the other topics, for draws of five topics to learn from. `classify` takes positions."""
    for seed in range(draws):
        known = np.isin(topics, np.random.default_rng(seed).permutation(np.unique(topics))[:EXAMPLES])
        yield 100 * np.mean(classify(np.flatnonzero(~known), np.flatnonzero(known)) == purposes[~known])


def by_model(model, texts, purposes):
    def classify(asked, known):
        predictions = samesay.classify(texts[asked], texts[known], purposes[known], model)
        return [prediction.label for prediction in predictions]

    return classify


def by_peer(peer, texts, purposes):
    vectors = peer.encode(texts.tolist())
    return lambda asked, known: (
        LogisticRegression(C=10).fit(vectors[known], purposes[known]).predict(vectors[asked])
    )


def clusters(model, texts, purposes, topics, **options):
    """The number of clusters, and their normalised mutual information with purpose and with topic."""
    labels = samesay.cluster(texts, model=model, **options).labels
    return len(set(labels)), *(normalized_mutual_info_score(truth, labels) for truth in (purposes, topics))


def headings():
    return [f"{len(purposes)} purposes, {language}" for purposes, language in SETS]


def print_clusters(label, model, dev=False, **options):
    found = [clusters(model, *posts(language, purposes, dev), **options) for purposes, language in SETS]
    print_row(label, *(f"{purpose:.2f} / {topic:.2f} ({count})" for count, purpose, topic in found))


def main(names):
    models = {name: remembering(samesay.load(name)) for name in names if name != "peer"}
    print_header("Purpose from 5 examples a class", *headings())
    for name in names:
        if name == "peer":
            from sentence_transformers import SentenceTransformer
        learner, model = (by_peer, SentenceTransformer(PEER)) if name == "peer" else (by_model, models[name])
        sets = [posts(language, purposes) for purposes, language in SETS]
        print_row(name, *(spread(list(few_examples(learner(model, *one[:2]), *one))) for one in sets))
    print_header("NMI with purpose / topic (clusters)", *headings())
    for name, model in models.items():
        print_clusters(name, model)
        print_clusters(f"{name}, by its threshold", model, threshold=model.thresholds.cluster)


def thresholds(name="structure"):
    model = remembering(samesay.load(name))
    print_header("Threshold", *headings())
    for threshold in np.arange(0.09, 0.4, 0.03):
        print_clusters(f"{threshold:.2f}", model, dev=True, threshold=threshold)


if __name__ == "__main__":
    if sys.argv[1:2] == ["thresholds"]:
        thresholds(*sys.argv[2:])
    else:
        main(sys.argv[1:] or ["peer", "fast", "structure", "blend"])
