"""What is kept of each text: its vectors as bytes, its words' tags, and its letters as read."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import shake_128
from typing import Self

import numpy as np

from samesay import language
from samesay.encoders.pooling import unit
from samesay.encoders.protocol import Encoder
from samesay.encoders.tokens import Split
from samesay.meaning.folding import fold
from samesay.meaning.head import logistic
from samesay.meaning.lexical import lexical_vectors
from samesay.meaning.tags import word_tags
from samesay.measure import Progress, ignore_progress
from samesay.parallel import checkpoint
from samesay.prepared import Prepared, Ragged

VERSION = 4
"""Part of a model's identity. Raise it when what is kept changes, so that indexes are prepared again."""

# Few enough to stay in the cache.
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Reader:
    encoder: Encoder
    folds: bool
    compact: bool = True
    """Whether vectors are kept as bytes."""

    companion: Self | None = None
    """Another model, whose sentence vector is joined to this one's."""

    companion_share: float = 0.0
    prose_probe: tuple[float, ...] = ()
    """The weights of the encoder's sentence vector, and a constant, in the log odds that a text is prose."""

    @property
    def identity(self) -> str:
        companion = self.companion and (self.companion.identity, self.companion_share)
        return repr(
            (VERSION, language.VERSION, self.encoder.identity, self.folds, companion, self.prose_probe)
        )

    @property
    def width(self) -> int:
        return self.encoder.width + (self.companion.width if self.companion else 0)

    def as_read(self, texts: Sequence[str]) -> Sequence[str]:
        return fold(texts) if self.folds else texts

    def sentences(self, texts: Sequence[str], prompt: str | None, progress: Progress) -> np.ndarray:
        """A unit vector for each normalised text."""
        texts = self.as_read(texts)
        return joined(self._sentences(texts, prompt, progress)[0], *self._companions(texts))

    def prepare(self, texts: Sequence[str], prompt: str | None, progress: Progress) -> Prepared:
        texts = self.as_read(texts)
        checkpoint()
        split = self.encoder.splitter.split(texts, prompt)
        encoded, offsets = self.encoder.encode(split.ids, split.opening, progress), split.ids.offsets
        tokens = _as_bytes(encoded.tokens) if self.compact else encoded.tokens
        _tell_unknowns_apart(texts, split, self.encoder.splitter.unknown, encoded.sentences, tokens)
        sentences, (companions, shares) = encoded.sentences, self._companions(texts)

        lengths = split.ids.lengths
        heaviest = np.maximum.reduceat(encoded.weights, offsets[:-1][lengths > 0])
        weights = np.rint(encoded.weights / np.repeat(heaviest, lengths[lengths > 0]) * 255).astype(np.uint8)
        checkpoint()
        spelt = [text.encode() for text in texts]
        return Prepared(
            {
                "sentence": _as_bytes(sentences) if self.compact else sentences,
                "companion": _as_bytes(companions),
                "companion_share": shares,
                "prose": self._prose(sentences),
                "lexical": _as_bytes(lexical_vectors(texts)),
            },
            {
                "pieces": Ragged(tokens, offsets),
                "weights": Ragged(weights, offsets),
                "tags": Ragged(word_tags(split), offsets),
                "text": Ragged.from_lengths(np.frombuffer(b"".join(spelt), np.uint8), list(map(len, spelt))),
            },
        )

    def _sentences(
        self, texts: Sequence[str], prompt: str | None, progress: Progress
    ) -> tuple[np.ndarray, np.ndarray]:
        """The encoder's own vectors, and the share of each text that it does not know."""
        split = self.encoder.splitter.split(texts, prompt)
        vectors = self.encoder.sentences(split.ids, split.opening, progress)
        # Another maker's encoder keeps its own vectors, which users may have stored with other programs.
        unknown = self.encoder.splitter.unknown if self.folds else None
        return vectors, _tell_unknowns_apart(texts, split, unknown, vectors, None)

    def _companions(self, texts: Sequence[str]) -> tuple[np.ndarray, np.ndarray]:
        """The companion's vectors, and their shares. It has less say in a script that it does not know."""
        if self.companion is None:
            return np.empty((len(texts), 0), np.float32), np.zeros(len(texts), np.float32)
        own, unknown = self.companion._sentences(texts, None, ignore_progress)
        return joined(own, *self.companion._companions(texts)), self.companion_share * (1 - unknown)

    def _prose(self, sentences: np.ndarray) -> np.ndarray:
        if not self.prose_probe:
            return np.ones(len(sentences), np.float32)
        probe = np.array(self.prose_probe, np.float32)
        # Unlike BLAS, einsum sums a row in the same order whatever the batch.
        return logistic(np.einsum("tw,w->t", sentences, probe[:-1]) + probe[-1])


def joined(own: np.ndarray, companions: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Two unit vectors for each text, as one."""
    if not companions.shape[1]:
        return own
    return np.hstack([own * np.sqrt(1 - shares)[:, None], companions * np.sqrt(shares)[:, None]])


def _as_bytes(vectors: np.ndarray) -> np.ndarray:
    """Only directions matter, so each vector gets the full range of a byte and its scale is dropped."""
    if vectors.dtype == np.int8:
        return vectors
    levels = np.empty(vectors.shape, np.int8)
    for start in range(0, len(vectors), _ROWS_AT_ONCE):
        rows = vectors[start : start + _ROWS_AT_ONCE]
        scales = 127 / np.maximum(np.abs(rows).max(axis=1, keepdims=True, initial=0), 1e-12)
        levels[start : start + _ROWS_AT_ONCE] = np.rint(rows * scales)
    return levels


def _tell_unknowns_apart(
    texts: Sequence[str], split: Split, unknown: int | None, sentences: np.ndarray, tokens: np.ndarray | None
) -> np.ndarray:
    """An encoder sees all unknown pieces as one. Give each a direction drawn from its own characters.

    Returns the share of each text that is unknown.
    """
    ids, width = split.ids, sentences.shape[1]
    shares = np.zeros(len(texts), np.float32)
    owners = ids.offsets.searchsorted(np.flatnonzero(ids.values == unknown), "right") - 1
    for position in set(owners.tolist()):  # `np.unique` would import `numpy.ma`, and slow the start.
        text, spans, own = texts[position], split.spans(position), np.zeros(width, np.float32)
        for place in np.flatnonzero(ids.run(position) == unknown):
            characters = text[slice(*spans[place])].strip()
            signs = shake_128(characters.encode()).digest(width + (0 if tokens is None else tokens.shape[1]))
            direction = np.frombuffer(signs, np.uint8).astype(np.float32) - 128
            own += direction[:width]
            shares[position] += len(characters)
            if tokens is not None:
                tokens[ids.offsets[position] + place] = direction[width:]
        share = shares[position] = min(shares[position] / max(len(text.replace(" ", "")), 1), 1)
        sentences[position] = unit((1 - share) * sentences[position] + share * unit(own))
    return shares
