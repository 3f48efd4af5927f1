"""From texts to what the divisions compare: each word's sense and weight, and each text's feeling."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from samesay.prepared import Prepared, Ragged
from samesay.structure import grid
from samesay.structure.markers import NEGATION, PLAIN, in_context
from samesay.structure.senses import choose_senses, neighbour_fit
from samesay.structure.settings import Settings
from samesay.structure.tokens import TOKEN
from samesay.structure.vectors import SenseVectors, Tables, find_pairs
from samesay.structure.vocabulary import ENDING, MARKER, SPELLING, UNSEEN, WORD
from samesay.structure.weights import word_weights

# A word and the context vector of a fitting neighbour seldom have a higher cosine.
_BEST_FIT = 0.5


@dataclass(frozen=True)
class Words:
    """Texts end to end as rows of `Vocabulary.look_up`, with an edge (a row of zeros) around each."""

    rows: np.ndarray

    @classmethod
    def of(cls, texts: Sequence[str], vectors: SenseVectors) -> "Words":
        numbers: dict[str, int] = defaultdict(count(1).__next__)
        stream = [0]
        for text in texts:
            stream += map(numbers.__getitem__, TOKEN.findall(text))
            stream.append(0)
        return cls(vectors.vocabulary.look_up(numbers).take(np.array(stream)).values)


def read_words(found: Words, tables: Tables, settings: Settings) -> Prepared:
    """13 bytes for each word, laid out as `grid` says, and a feeling for each text."""
    stream = np.ascontiguousarray(found.rows[:, WORD])
    senses = choose_senses(stream, tables.senses, tables.first_sense, tables.contexts)
    fit = neighbour_fit(stream, senses, tables.senses, tables.contexts)
    pairs = find_pairs(tables.pairs, stream)
    edges, inside = np.flatnonzero(stream == 0), np.flatnonzero(stream)
    lengths, rows = np.diff(edges) - 1, found.rows[inside]
    text = np.repeat(np.arange(len(lengths)), lengths)
    markers = in_context(rows[:, MARKER], rows[:, ENDING], text)

    words, traits = np.empty((len(rows), 2), np.int32), np.empty((len(rows), 5), np.uint8)
    words[:, grid.SENSE], words[:, grid.SPELLING] = senses[inside], rows[:, SPELLING]
    traits[:, grid.WEIGHT] = word_weights(rows, markers, text, tables, settings)
    traits[:, grid.FIT] = np.clip(np.rint(255 * fit[inside] / _BEST_FIT), 0, 255)
    traits[:, grid.FAMILIARITY] = tables.pair_familiarity[pairs[inside]]
    traits[:, grid.UNSEEN], traits[:, grid.MARKER] = rows[:, UNSEEN], markers
    ragged = Ragged.from_lengths(words, lengths)
    asking = np.bincount(text, (markers != PLAIN) & (markers < NEGATION), len(lengths)) > 0
    feeling = _feeling(stream, pairs, asking, tables, settings)
    return Prepared({"feeling": feeling}, {"words": ragged, "traits": Ragged(traits, ragged.offsets)})


def _feeling(
    stream: np.ndarray, pairs: np.ndarray, asking: np.ndarray, tables: Tables, settings: Settings
) -> np.ndarray:
    """From -1 (unhappy) to 1 (glad) for each text. A question tells less of what its writer feels."""
    odds = tables.word_feeling[stream[:-1]] + settings.feeling_pairs * tables.pair_feeling[pairs]
    totals = np.bincount(np.cumsum(stream[:-1] == 0) - 1, odds, len(asking))
    gains = settings.feeling_gain * np.where(asking, settings.feeling_in_questions, 1)
    return np.tanh(gains * totals).astype(np.float32)
