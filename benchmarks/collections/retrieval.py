"""Top hits, labels and clusters on banking77 and paraKQC, beside sentence-transformers and semhash.

python benchmarks/collections/retrieval.py [--model fast]
"""

import argparse

import numpy as np
import torch
from common import banking, collection, corpora, parakqc, peer_vectors, print_row
from semhash import SemHash
from sentence_transformers import util
from sklearn.cluster import KMeans
from sklearn.metrics import normalized_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier

import samesay
from samesay.text import normalise


class Known:
    """An encoder for semhash that looks its vectors up."""

    def __init__(self, texts, vectors):
        self.vectors = dict(zip(texts, vectors, strict=True))

    def encode(self, texts, **options):
        return np.array([self.vectors[text] for text in texts])


def tasks():
    """Texts, labels, and which texts are asked; the others are stored."""
    (stored, labels), (asked, truths) = banking("train"), banking("test")
    yield (
        "banking77",
        stored + asked,
        np.concatenate([labels, truths]),
        np.arange(len(stored + asked)) >= len(stored),
    )
    texts, sets = parakqc()
    yield "paraKQC", texts, sets, np.arange(len(texts)) % 2 == 1


def unseen(texts, labels):
    """Which texts are in a set that shares no sentence with the KLUE pairs that the models were fitted on."""
    fitted = {normalise(text) for pair in corpora.klue("train") for text in (pair.left, pair.right)}
    return ~np.isin(labels, labels[[normalise(text) in fitted for text in texts]])


def semhash_top(stored, asked, vectors):
    hashed = SemHash.from_records(stored, model=Known(stored + asked, vectors))
    rows = {text: row for row, text in enumerate(stored)}
    found = hashed.index.query_top_k(vectors[len(stored) :], k=1, vectors_are_in_index=False)
    return [rows[hashed.index.items[items[0]][0]["text"]] for items, _ in found]


def measure(name, texts, labels, is_asked, model):
    everything, vectors = collection(texts, model), peer_vectors(texts)
    stored, asked = (everything.take(np.flatnonzero(chosen)) for chosen in (~is_asked, is_asked))
    known, truths, theirs, queries = (
        labels[~is_asked],
        labels[is_asked],
        vectors[~is_asked],
        vectors[is_asked],
    )

    hits = util.semantic_search(torch.tensor(queries), torch.tensor(theirs), top_k=1)
    tops = [
        [found[0].position for found in samesay.Index.build(stored).search(asked, 1)],
        [found[0]["corpus_id"] for found in hits],
        semhash_top(stored.texts, asked.texts, np.concatenate([theirs, queries])),
    ]
    print_row(f"{name}, top hit", *((known[top] == truths).mean() for top in tops))
    if name == "paraKQC":
        fresh = unseen(texts, labels)[is_asked]
        print_row(
            f"{name}, top hit, {fresh.sum()} unseen", *((known[top] == truths)[fresh].mean() for top in tops)
        )

    classifier = samesay.Classifier(stored, known)
    predictions = classifier.predict(asked)
    right = np.array([prediction.label for prediction in predictions]) == truths
    neighbours = KNeighborsClassifier(5, weights="distance").fit(theirs, known)
    print_row(f"{name}, classify", right.mean(), neighbours.score(queries, truths), "")
    confidence = np.array([prediction.confidence for prediction in predictions])
    bins = np.minimum(confidence * 10, 9).astype(int)
    print_row(
        f"{name}, calibration error", np.abs(np.bincount(bins, confidence - right)).sum() / len(right), "", ""
    )
    none_of_these(name, stored, asked, known, truths)

    count = len(set(truths))
    found = [samesay.cluster(asked, count).labels, KMeans(count, random_state=0).fit_predict(queries)]
    print_row(
        f"{name}, {count} clusters, NMI", *(normalized_mutual_info_score(truths, it) for it in found), ""
    )
    for threshold in (0.5, 0.6, 0.7):
        result = samesay.cluster(asked, threshold=threshold)
        label = f"{name}, {len(result.representatives)} clusters at {threshold}, NMI"
        print_row(label, normalized_mutual_info_score(truths, result.labels), "", "")


def none_of_these(name, stored, asked, known, truths):
    """Hold every fifth class out of the examples, and see which texts get no label."""
    strangers = np.unique(known)[::5]
    kept, strange = np.flatnonzero(~np.isin(known, strangers)), np.isin(truths, strangers)
    classifier = samesay.Classifier(stored.take(kept), known[kept])
    for threshold in (0.6, 0.7):
        refused = np.array([found.label is None for found in classifier.predict(asked, threshold=threshold)])
        shares = f"{refused[strange].mean():.1%} of strangers, {refused[~strange].mean():.1%} of the rest"
        print_row(f"{name}, no label at {threshold}", shares, "", "")


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("--model", default="fast")
    model = samesay.load(parser.parse_args().model)
    print_row("", "samesay", "sentence-transformers", "semhash")
    for task in tasks():
        measure(*task, model)
