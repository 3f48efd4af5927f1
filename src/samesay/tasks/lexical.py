"""Character n-gram TF-IDF, weighted by the texts at hand: it knows that "Inc." is common and "XM4" is not."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesay.parallel import checkpoint, runs_within
from samesay.prepared import Ragged

_SIZES = (2, 4)
_CHARACTERS_AT_ONCE, _ROWS_AT_ONCE = 200_000, 64
# A query reads the postings of its rarest terms up to this many, so its cost does not grow with the table.
_POSTINGS_READ = 500
_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_MIXER = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class TermVectors:
    """Sparse unit vectors: the hashed terms of each text, and the weight of each of those."""

    terms: Ragged
    weights: np.ndarray
    width: int

    def take(self, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """For each term of these texts: its text's place among `positions`, the term and its weight."""
        terms, weights = self.terms.take(positions), Ragged(self.weights, self.terms.offsets).take(positions)
        return np.arange(len(positions)).repeat(terms.lengths), terms.values, weights.values


def term_vectors(*sides: Sequence[str]) -> list[TermVectors]:
    """The vectors of each list of texts. Case, spaces and punctuation do not count."""
    bits = min(sum(len(text) for side in sides for text in side).bit_length() + 6, 23)
    terms = [_terms(side, bits) for side in sides]
    holders = sum(np.bincount(own.values, minlength=1 << bits) for own in terms)
    idf = (1 + np.log((1 + sum(map(len, sides))) / (1 + holders))).astype(np.float32)
    vectors = []
    for own in terms:
        weights = idf[own.values]
        norms = np.sqrt(np.add.reduceat(np.square(weights), own.offsets[:-1]))
        vectors.append(TermVectors(own, weights / norms.repeat(own.lengths), 1 << bits))
    return vectors


def cosines(left: TermVectors, right: TermVectors, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """The cosine of `left[rows[k]]` and `right[columns[k]]` for each k. `rows` must not fall."""
    found, slots = np.zeros(len(rows), np.float32), np.zeros(left.width, np.int32)
    starts = np.searchsorted(rows, np.unique(rows)[::_ROWS_AT_ONCE]).tolist()
    for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
        checkpoint()
        # A few left texts as a dense table over their own terms, whose column 0 stands for all others.
        asking, places = np.unique(rows[start:stop], return_inverse=True)
        owners, terms, weights = left.take(asking)
        slots[terms] = np.arange(1, len(terms) + 1)
        table = np.zeros((len(asking), len(terms) + 1), np.float32)
        table[owners, slots[terms]] = weights
        pairs, theirs, their_weights = right.take(columns[start:stop])
        found[start:stop] = np.bincount(pairs, table[places[pairs], slots[theirs]] * their_weights)
        slots[terms] = 0
    return np.minimum(found, 1)


def sharing_rare_terms(left: TermVectors, right: TermVectors, count: int) -> tuple[np.ndarray, np.ndarray]:
    """Pairs of a left text and each of up to `count` right ones that share its rare terms, best first."""
    size = len(right.terms)
    holders = np.bincount(right.terms.values, minlength=right.width)
    ranked = (right.terms.values.astype(np.int64) << 32) + np.arange(size).repeat(right.terms.lengths)
    ranked.sort()
    postings = Ragged.from_lengths(ranked.astype(np.int32), holders)
    rows, columns = [], []
    for start in range(0, len(left.terms), 4 * _ROWS_AT_ONCE):
        checkpoint()
        owners, terms, weights = left.take(np.arange(start, min(start + 4 * _ROWS_AT_ONCE, len(left.terms))))
        order = np.argsort((owners << 32) + holders[terms], kind="stable")
        owners, terms, weights = owners[order], terms[order], weights[order]
        read = np.cumsum(holders[terms])
        chosen = read - (read - holders[terms])[np.searchsorted(owners, owners)] <= _POSTINGS_READ
        lists = postings.take(terms[chosen])
        pairs, met = np.unique(
            owners[chosen].repeat(lists.lengths) * size + lists.values, return_inverse=True
        )
        totals = np.bincount(met, np.square(weights[chosen]).repeat(lists.lengths))
        best = best_of_each(pairs // size, totals, count)
        rows.append(start + pairs[best] // size)
        columns.append(pairs[best] % size)
    return np.concatenate(rows), np.concatenate(columns)


def best_of_each(owners: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The places of each owner's `count` highest values, best first. `owners` rise; no value is past 1."""
    order = np.argsort(4 * owners - values, kind="stable")
    return order[np.arange(len(order)) - np.searchsorted(owners, owners) < count]


def squashed(text: str) -> str:
    """Letters and digits alone, in one case and width."""
    return _NOT_ALPHANUMERIC.sub("", unicodedata.normalize("NFKC", text).casefold())


def _terms(texts: Sequence[str], bits: int) -> Ragged:
    """The different n-grams of each text, hashed. Its ends count as characters, so none has no terms."""
    values, lengths = [], []
    for run in runs_within(map(len, texts), _CHARACTERS_AT_ONCE):
        padded = [f" {squashed(text) or text} " for text in texts[run]]
        codes = np.frombuffer("".join(padded).encode("utf-32-le"), np.uint32).astype(np.uint64)
        owners = np.arange(len(padded), dtype=np.uint64).repeat(list(map(len, padded)))
        hashes, found = codes * _MIXER, []
        for size in range(2, max(_SIZES) + 1):
            hashes = ((hashes ^ hashes >> 29)[:-1] + codes[size - 1 :]) * _MIXER
            if size in _SIZES:
                own = owners[size - 1 :]
                found.append((own << 32 | hashes >> 64 - bits)[own == owners[: len(own)]])
        ranked = np.sort(np.concatenate(found))
        ranked = ranked[np.concatenate([[True], ranked[1:] != ranked[:-1]])]
        values.append(ranked.astype(np.int32))
        lengths.append(np.bincount((ranked >> 32).astype(np.int64)))
    return Ragged.from_lengths(np.concatenate(values), np.concatenate(lengths))
