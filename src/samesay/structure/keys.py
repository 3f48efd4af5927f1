"""One vector for each text, whose dot products roughly follow the score, for a nearest-neighbour index."""

import numpy as np

from samesay.parallel import runs_within
from samesay.prepared import Prepared
from samesay.structure.likeness import SLOT_WEIGHT, Words
from samesay.structure.settings import Settings
from samesay.structure.tone import LEVELS, strengths

# The shares of a key that go to its senses by their place in the text, its heavy words, its length and its
# tone. They were chosen for recall on development data.
_SHARES = np.array([0.175, 0.087, 0.043, 0.694])
_PLACE_WAVES = (1.0, 1.0, 0.7, 0.5)
_WORD_BUCKETS = 256
_LENGTH_WAVES = np.array([1.0, 2.0])
_WORDS_AT_ONCE = 20_000


def text_keys(prepared: Prepared, senses: np.ndarray, settings: Settings) -> np.ndarray:
    runs = runs_within(prepared.ragged["senses"].lengths.tolist(), _WORDS_AT_ONCE) or [slice(0, 0)]
    return np.vstack([_keys(prepared.take(np.arange(run.start, run.stop)), senses, settings) for run in runs])


def _keys(prepared: Prepared, senses: np.ndarray, settings: Settings) -> np.ndarray:
    from samesay.encoders.pooling import unit  # Slow to import, and scoring has no need of it.

    words, runs = Words.of(prepared), prepared.ragged["senses"]
    lengths, texts = runs.lengths, np.arange(len(runs)).repeat(runs.lengths)
    weights = words.weights / np.float32(SLOT_WEIGHT)
    vectors = senses.take(words.senses, axis=0) * np.sqrt(weights)[:, None]

    # A cosine transform along the text, so that words meet those at about the same place in another.
    places = np.zeros((len(_PLACE_WAVES), len(runs), senses.shape[1]), np.float32)
    angles = np.pi * (np.arange(len(texts)) - runs.offsets[texts] + 0.5) / lengths[texts]
    for wave, height in enumerate(_PLACE_WAVES):
        waved = vectors * (height * np.cos(wave * angles)).astype(np.float32)[:, None]
        places[wave, lengths > 0] = np.add.reduceat(waved, runs.offsets[:-1][lengths > 0])

    signed = np.sqrt(weights) * (weights - 1) * (1 - 2.0 * (words.forms >> 31))
    cells = texts * _WORD_BUCKETS + words.forms % _WORD_BUCKETS
    parts: tuple[np.ndarray, ...] = (
        np.hstack(list(places)),
        np.bincount(cells, signed, len(runs) * _WORD_BUCKETS).reshape(len(runs), _WORD_BUCKETS),
        _circle(np.log1p(lengths)[:, None] * _LENGTH_WAVES, 1.0),
        _circle(prepared.fixed["tones"] * (np.pi / LEVELS), np.sqrt(strengths(settings))),
    )
    scaled = [share**0.5 * unit(part) for share, part in zip(_SHARES, parts, strict=True)]
    return np.hstack(scaled, dtype=np.float32)


def _circle(angles: np.ndarray, radii: np.ndarray | float) -> np.ndarray:
    """The product of two of these is the cosine of the gap between their angles."""
    return np.hstack([radii * np.cos(angles), radii * np.sin(angles)])
