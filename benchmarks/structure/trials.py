"""The experiments as data: the labelled examples, the texts asked about, and how answers count."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from corpora import HELD_OUT_REVIEWS, HELD_OUT_TWEETS, rows
from sklearn.metrics import f1_score

import samesay

CANDIDATES = 200


@dataclass(frozen=True)
class Trial:
    """Label each query by the votes of its nearest examples."""

    examples: list[str]
    labels: np.ndarray
    queries: list[str]
    answers: np.ndarray
    neighbours: int
    metric: str = "accuracy"
    barred: np.ndarray | None = None
    """True where an example may not be a neighbour of a query."""

    def shortlist(self, model, prepared, size):
        """The examples whose keys are closest to each query's. `prepared` holds examples, then queries."""
        examples, queries = map(prepared.take, np.split(np.arange(len(prepared)), [len(self.examples)]))
        if model.name == "cosine":  # A baseline's scores are at hand, and better than its keys.
            closeness = model.compare_all(queries, examples)
        else:
            closeness = model.keys(queries) @ model.keys(examples).T
        if self.barred is not None:
            closeness[self.barred] = -2
        return np.argpartition(-closeness, size - 1, axis=1)[:, :size]

    def ranked(self, compare, prepared, candidates):
        queries = np.arange(len(self.examples), len(prepared)).repeat(candidates.shape[1])
        scores = compare(prepared, prepared, queries, candidates.ravel()).reshape(candidates.shape)
        return np.take_along_axis(candidates, np.lexsort((candidates, -scores)), 1)

    def vote(self, nearest):
        """The commonest label among each query's neighbours. A tie goes to the nearer ones."""
        names, codes = np.unique(self.labels, return_inverse=True)
        votes = np.zeros((len(nearest), len(names)))
        np.add.at(
            votes,
            (np.arange(len(nearest))[:, None], codes[nearest]),
            1 + 1e-3 * 0.5 ** np.arange(nearest.shape[1]),
        )
        return names[votes.argmax(1)]

    def grade(self, predictions):
        if self.metric == "F":
            return 100 * f1_score(self.answers, predictions, average="macro")
        return 100 * np.mean(self.answers == predictions)

    def result(self, model):
        return self.grade(self.predictions(model))

    def predictions(self, model):
        """As in `samesay.Index`, only the candidates that keys find are scored in full."""
        prepared = model.prepare(self.examples + self.queries)
        ranked = self.ranked(model.compare, prepared, self.shortlist(model, prepared, CANDIDATES))
        return self.vote(ranked[:, : self.neighbours])

    def clustered_result(self, model):
        """The paper's experiment: cluster the examples, name each cluster by its commonest label, and
        give each query the name of the cluster that it is classified into."""
        examples = samesay.Collection.build(self.examples, model)
        clusters = np.array(samesay.cluster(examples, clusters=40).labels)
        predictions = samesay.classify(self.queries, examples, clusters)
        return self.grade(self.cluster_names(clusters)[[prediction.label for prediction in predictions]])

    def cluster_names(self, clusters):
        """The commonest label in each cluster of the examples."""
        groups = (self.labels[clusters == number] for number in range(clusters.max() + 1))
        return np.array([Counter(labels).most_common(1)[0][0] for labels in groups])


def _trial(examples, queries, neighbours, metric="accuracy", label="label", text="text", apart=None):
    def field(items, name):
        return np.array([row[name].strip() for row in items])

    barred = field(queries, apart)[:, None] == field(examples, apart) if apart else None
    known, asked = ((field(items, text).tolist(), field(items, label)) for items in (examples, queries))
    return Trial(*known, *asked, neighbours, metric, barred)


def sample(items, size, seed):
    return [items[position] for position in np.random.default_rng(seed).permutation(len(items))[:size]]


def tweets(seed, dev=False):
    """1,000 training tweets, against the 359 test tweets that are not neutral."""
    train = rows("sentiment140/train.tsv.gz")
    if dev:
        queries = sample(train[-HELD_OUT_TWEETS:], 1000, seed)
    else:
        queries = [row for row in rows("sentiment140/test.tsv") if row["label"] != "neutral"]
    return _trial(sample(train[:-HELD_OUT_TWEETS], 1000, seed + 100 * dev), queries, 25, "F")


def reviews(seed, dev=False):
    everything = rows("nsmc/reviews.tsv.gz")
    held_out = everything[-HELD_OUT_REVIEWS:][int(dev) :: 2]
    return _trial(
        sample(everything[:-HELD_OUT_REVIEWS], 1000, seed + 100 * dev), sample(held_out, 500, seed), 25, "F"
    )


def questions(dev=False, label="label"):
    """All of TREC's training questions, against its test questions or, one left out at a time, its own."""
    train = rows("trec/train.tsv")
    if dev:
        return _trial(train, sample(train, 2000, 0), 5, label=label, apart="text")
    return _trial(train, rows("trec/test.tsv"), 5, label=label)


def _parakqc(dev):
    """It has no splits, so two sets of paraphrases in every five are for development."""
    return [row for row in rows("parakqc/parakqc.tsv") if (int(row["set"]) % 5 < 2) == dev]


def intentions(seed, dev=False):
    everything = _parakqc(dev)
    return _trial(
        everything, sample(everything, 1500 if dev else 500, seed), 5, label="intention", apart="topic"
    )


def banking(seed, dev=False):
    train = rows("banking77/train.csv")
    drawn = sample(train, 2700, 77 if dev else seed)
    queries = drawn[2000:] if dev else sample(rows("banking77/test.csv"), 500, seed)
    return _trial(drawn[:2000], queries, 5, label="category")


def genres(seed):
    """Captions, forums and news in STS-B, whose genres KorSTS lists row for row."""

    def sentences(split):
        pairs = zip(rows(f"stsb-en/stsb-en-{split}.csv", False), rows(f"korsts/sts-{split}.tsv"), strict=True)
        return [{"text": pair[0], "label": korean["genre"]} for pair, korean in pairs]

    return _trial(sample(sentences("dev"), 500, seed), sample(sentences("test"), 500, seed), 5, "F")


def chat(seed):
    """Everyday remarks, break-ups and love. The vectors never saw these rows."""
    drawn = sample(
        list({row["Q"]: row for row in rows("chatbot-ko/ChatbotData.csv")[1::2]}.values()), 2500, seed
    )
    return _trial(drawn[:2000], drawn[2000:], 5, "F", text="Q")


def groups(corpus, seed, dev=False):
    """20 groups of 5 texts, end to end: TREC's fine classes, or paraKQC's sets of paraphrases."""
    if corpus == "TREC":
        items, key = rows("trec/train.tsv" if dev else "trec/test.tsv"), "fine_label"
    else:
        items, key = _parakqc(dev), "set"
    members = {}
    for row in items:
        members.setdefault(row[key], {})[row["text"]] = None
    large = [list(texts) for texts in members.values() if len(texts) >= 5]
    return [
        text
        for number, texts in enumerate(sample(large, 20, seed))
        for text in sample(texts, 5, (seed, number))
    ]


def ranking_hits(model, texts):
    """For each text of `groups`, the share of its four nearest that are in its own group."""
    prepared, scores = model.prepare(texts), np.zeros((len(texts), len(texts)))
    above = np.triu_indices(len(texts), 1)
    scores[above] = scores.T[above] = model.compare(prepared, prepared, *above)
    group = np.arange(len(scores)) // 5
    # Shuffled, because ties would otherwise favour the first group.
    order = np.random.default_rng(0).permutation(len(scores))
    others = np.where(np.eye(len(scores), dtype=bool), -np.inf, scores)[:, order]
    nearest = order[np.argsort(-others, axis=1, kind="stable")[:, :4]]
    return (group[nearest] == group[:, None]).mean(1)
