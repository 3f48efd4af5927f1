"""The paper's rivals, as samesay measures. They need textblob, kiwipiepy, scikit-learn and torch."""

from functools import cache

import numpy as np
import regex
from corpora import rows
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import safe_sparse_dot

import samesay
from samesay.measure import Measure
from samesay.prepared import Prepared
from samesay.structure.reading import Reading
from samesay.structure.tables import UNIT
from samesay.text import normalise


class Cosine(Measure):
    """The cosine of vectors that are given in advance, one for each text that will be asked about."""

    name = identity = "cosine"

    def __init__(self, texts, vectors):
        self.positions = {normalise(text): position for position, text in enumerate(texts)}
        self.vectors = normalize(vectors).astype(np.float32)
        self.cosines = (
            safe_sparse_dot(self.vectors, self.vectors.T, dense_output=True) if len(texts) < 2000 else None
        )

    def _prepare(self, texts, progress):
        return Prepared({"row": np.array([self.positions[text] for text in texts])}, {})

    def _compare(self, left, right, rows, columns):
        if self.cosines is not None:
            return self.cosines[left.fixed["row"][rows], right.fixed["row"][columns]]
        (ours, rows), (theirs, columns) = (np.unique(at, return_inverse=True) for at in (rows, columns))
        return self.compare_all(left.take(ours), right.take(theirs))[rows, columns]

    def compare_all(self, left, right):
        ours, theirs = self.vectors[left.fixed["row"]], self.vectors[right.fixed["row"]]
        return safe_sparse_dot(ours, theirs.T, dense_output=True)

    def _explain(self, left, right, prepared):
        raise NotImplementedError

    def keys(self, prepared):
        vectors = self.vectors[prepared.fixed["row"]]
        if not sparse.issparse(vectors):
            return vectors
        features, random = vectors.shape[1], np.random.default_rng(0)
        places = (np.arange(features), random.integers(1024, size=features))
        hashing = sparse.csr_matrix((random.choice(np.float32([-1, 1]), features), places), (features, 1024))
        return normalize((vectors @ hashing).toarray())


@cache
def _kiwi():
    from kiwipiepy import Kiwi

    return Kiwi(num_workers=1, load_multi_dict=False)


@cache
def tagged(text):
    """Words and parts of speech. Korean is cut into morphemes, which is far kinder to n-grams than spaces."""
    if regex.search(r"\p{Hangul}", text):
        return [(token.form, token.tag) for token in _kiwi().tokenize(text)]
    from textblob.en import parser

    return [(word.lower(), tag) for word, tag in parser.find_tags(regex.findall(r"[\w']+|[^\w\s]", text))]


def ngrams(texts, longest=3, part_of_speech=False, idf=False):
    def features(text):
        for sequence in list(zip(*tagged(text), strict=True))[: 1 + part_of_speech]:
            for size in range(1, longest + 1):
                yield from (" ".join(sequence[at : at + size]) for at in range(len(sequence) - size + 1))

    return Cosine(
        texts, TfidfVectorizer(analyzer=features, use_idf=idf, sublinear_tf=True).fit_transform(texts)
    )


def character_tfidf(texts):
    return Cosine(texts, TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4)).fit_transform(texts))


@cache
def _siamese_cnn(window):
    """Max-pooled filters over our word vectors, whose cosine is trained on STS-B and KorSTS ratings."""
    import torch

    torch.manual_seed(0)
    vectors = samesay.load("structure").vectors
    table = torch.tensor(vectors.tables.senses[vectors.tables.first_sense[:-1]] / UNIT, dtype=torch.float32)
    filters = torch.nn.Conv1d(table.shape[1], 200, window, padding="same")

    def encode(texts):
        stream = Reading.of([normalise(text) for text in texts], vectors).entries.astype(np.int64)
        runs = [torch.tensor(run[1:]) for run in np.split(stream, np.flatnonzero(stream == 0))[1:-1]]
        words = torch.nn.utils.rnn.pad_sequence(runs, batch_first=True)
        present = (words > 0)[:, None]
        return (filters(table[words].transpose(1, 2) * present).relu() * present).amax(2)

    pairs = [tuple(row) for row in rows("stsb-en/stsb-en-train.csv", False)]
    pairs += [(row["sentence1"], row["sentence2"], row["score"]) for row in rows("korsts/sts-train.tsv")]
    optimiser = torch.optim.Adam(filters.parameters(), 2e-3)
    for _ in range(2):
        for batch in torch.randperm(len(pairs)).split(64):
            left, right, ratings = zip(*(pairs[at] for at in batch), strict=True)
            target = torch.tensor([float(rating) / 5 for rating in ratings])
            optimiser.zero_grad()
            ((torch.cosine_similarity(encode(left), encode(right)) - target) ** 2).mean().backward()
            optimiser.step()
    return torch.no_grad()(encode)


def cnn(texts, window=3):
    encode = _siamese_cnn(window)
    return Cosine(
        texts, np.vstack([encode(texts[at : at + 256]).numpy() for at in range(0, len(texts), 256)])
    )
