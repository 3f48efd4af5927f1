"""From texts to what the divisions compare: each word's sense and weight, and each text's feeling."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

from samesay.prepared import Prepared, Ragged
from samesay.structure import grid
from samesay.structure.feeling import text_feeling
from samesay.structure.senses import choose_senses, neighbour_fit
from samesay.structure.settings import Settings
from samesay.structure.tokens import TOKEN
from samesay.structure.vectors import SenseVectors, Tables, find_pairs
from samesay.structure.vocabulary import HANGUL, SPELLING, UNSEEN, WORD

_UNSEEN_RARITY = 15.0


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
    stream = np.ascontiguousarray(found.rows[:, WORD])
    senses = choose_senses(stream, tables.senses, tables.first_sense, tables.contexts)
    fit = neighbour_fit(stream, senses, tables.senses, tables.contexts)
    pairs = find_pairs(tables.pairs, stream)
    edges, inside = np.flatnonzero(stream == 0), np.flatnonzero(stream)
    lengths, rows = np.diff(edges) - 1, found.rows[inside]
    text = np.repeat(np.arange(len(lengths)), lengths)

    # English shows its purpose in its first words, and Korean in its last.
    korean = (
        2 * np.bincount(text, rows[:, HANGUL], len(lengths))
        > np.bincount(text, rows[:, HANGUL] >= 0, len(lengths)) * 0.5
    )[text]
    depth = np.where(korean, edges[text + 1] - inside, inside - edges[text]) - 1
    emphasis = np.where(korean, settings.emphasis_end, settings.emphasis_start)
    place = (1 + emphasis * np.exp(-depth / settings.emphasis_reach)) / (1 + emphasis)
    rarity = np.where(rows[:, UNSEEN], _UNSEEN_RARITY, tables.rarity[rows[:, WORD]])
    kind = np.minimum(rarity / settings.rarity_cap, 1) ** settings.rarity_power
    strength = np.minimum(np.abs(tables.word_feeling[rows[:, WORD]]), 1)
    weight = place * kind * (1 + settings.feeling_weight * strength) / (1 + settings.feeling_weight)

    words, traits = np.empty((len(rows), 2), np.int32), np.empty((len(rows), 4), np.uint8)
    words[:, grid.SENSE], words[:, grid.SPELLING] = senses[inside], rows[:, SPELLING]
    traits[:, grid.WEIGHT] = np.clip(np.rint(255 * weight), 1, 255)
    traits[:, grid.FIT] = np.clip(np.rint(255 * 2 * fit[inside]), 0, 255)
    traits[:, grid.FAMILIARITY] = tables.pair_familiarity[pairs[inside]]
    traits[:, grid.UNSEEN] = rows[:, UNSEEN]
    ragged = Ragged.from_lengths(words, lengths)
    feeling = text_feeling(stream, pairs, tables.word_feeling, tables.pair_feeling)
    return Prepared({"feeling": feeling}, {"words": ragged, "traits": Ragged(traits, ragged.offsets)})
