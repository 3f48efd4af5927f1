"""What is measured: samesay's models, and what people use today."""

import numpy as np

import samesay
from samesay.prepared import Prepared

PEERS = {
    "peer MiniLM": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "peer mpnet": "sentence-transformers/paraphrase-multilingual-mpnet-base-v2",
}


class Ours:
    """Reads each text once, however many tests it is in."""

    def __init__(self, model):
        self.model, self._rows = samesay.load(model), {}
        self._read = self.model.prepare([])

    def score(self, left, right):
        rows, columns = self._places(left), self._places(right)
        return self.model.compare(self._read, self._read, rows, columns)

    def matrix(self, queries, texts, compare=None):
        rows, columns = np.meshgrid(self._places(queries), self._places(texts), indexing="ij")
        scores = (compare or self.model.compare)(self._read, self._read, rows.ravel(), columns.ravel())
        return scores.reshape(rows.shape)

    def relevance(self, queries, passages):
        if self.model.asymmetric:
            return np.array([self.model.relevance(query, passages) for query in queries])
        return self.matrix(queries, passages, self.model.compare_directed)

    def _places(self, texts):
        new = [text for text in dict.fromkeys(texts) if text not in self._rows]
        self._rows |= {text: row for row, text in enumerate(new, len(self._rows))}
        self._read = Prepared.concatenate([self._read, self.model.prepare(new)])
        return [self._rows[text] for text in texts]


class Peer:
    """In bfloat16, which is quicker where the CPU has it."""

    def __init__(self, name):
        from sentence_transformers import SentenceTransformer

        from samesay.training.transformer import quickest_dtype

        self._model, self._known = SentenceTransformer(name, device="cpu").to(quickest_dtype()), {}

    def score(self, left, right):
        return np.einsum("pw,pw->p", self._vectors(left), self._vectors(right))

    def matrix(self, queries, texts):
        return self._vectors(queries) @ self._vectors(texts).T

    relevance = matrix

    def _vectors(self, texts):
        if new := [text for text in dict.fromkeys(texts) if text not in self._known]:
            vectors = self._model.encode(new).astype(np.float32)
            self._known.update(
                zip(new, vectors / np.linalg.norm(vectors, axis=1, keepdims=True), strict=True)
            )
        return np.array([self._known[text] for text in texts])


class CharacterTfidf:
    """Fitted on the texts of each test, as its users would fit it on their own."""

    def score(self, left, right):
        ours, theirs = self._vectors(left, right)
        return np.asarray(ours.multiply(theirs).sum(axis=1)).ravel()

    def matrix(self, queries, texts):
        ours, theirs = self._vectors(queries, texts)
        return (ours @ theirs.T).toarray()

    relevance = matrix

    def _vectors(self, left, right):
        from sklearn.feature_extraction.text import TfidfVectorizer

        vectors = TfidfVectorizer(analyzer="char_wb", ngram_range=(1, 4), sublinear_tf=True).fit_transform(
            left + right
        )
        return vectors[: len(left)], vectors[len(left) :]


def system_named(name):
    if name == "character TF-IDF":
        return CharacterTfidf()
    return Peer(PEERS[name]) if name in PEERS else Ours(name)
