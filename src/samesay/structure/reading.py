"""From texts to what is compared: each word's sense and weight, and each text's tone."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from samesay.prepared import Prepared, Ragged
from samesay.structure.cues import Cues, cue_hash
from samesay.structure.likeness import HEAVIEST, SLOT_WEIGHT
from samesay.structure.senses import choose_senses
from samesay.structure.settings import Settings
from samesay.structure.tables import Tables
from samesay.structure.tokens import (
    frame_form,
    is_hangul,
    new_numbering,
    number_tokens,
    number_words,
    spelling,
)
from samesay.structure.tone import TONES, read_odds, tones
from samesay.structure.vectors import SenseVectors

# The log odds of a mood from which a word starts to tell it, and from which it does so in full.
_TELLING = (1.0, 5.0)
_FOCUS_REACH = 8


@dataclass(frozen=True)
class Reading:
    """Texts end to end, with an edge around each. The arrays have a value for each word or edge."""

    entries: np.ndarray
    senses: np.ndarray
    forms: np.ndarray
    """Hashes of each `frame_form`."""
    korean: np.ndarray
    odds: np.ndarray
    """What the word adds to the log odds of feeling and of each mood."""

    @classmethod
    def of(cls, texts: Sequence[str], vectors: SenseVectors) -> Self:
        tokens = new_numbering()
        tokenised = number_tokens(texts, tokens)
        words, of_tokens = number_words(tokens)
        stream, spellings = of_tokens.take(tokenised).values, list(map(spelling, words))
        entries = np.array([0, *map(vectors.vocabulary.find, words, spellings)], np.int32)[stream]
        return cls(
            entries,
            choose_senses(entries, vectors.tables),
            np.array([0, *map(cue_hash, map(frame_form, spellings))], np.uint32)[stream],
            np.array([False, *map(is_hangul, words)])[stream],
            read_odds(Cues.of(spellings), stream, vectors.tables.feeling),
        )

    def runs(self, values: np.ndarray) -> Ragged:
        """The values of each text's words, without the edges."""
        edges = np.flatnonzero(self.entries == 0)
        return Ragged(values[self.entries > 0], edges - np.arange(len(edges)))

    def prepared(self, tables: Tables, settings: Settings) -> Prepared:
        weights = self.weights(tables, settings)
        columns = {"senses": self.senses, "forms": self.forms, "weights": weights}
        return Prepared({"tones": self.tones(settings)}, {name: self.runs(columns[name]) for name in columns})

    def tones(self, settings: Settings) -> np.ndarray:
        return tones(self.odds, self.entries, self.korean, settings)

    def weights(self, tables: Tables, settings: Settings) -> np.ndarray:
        """Every word weighs for its slot. Those that make the frame, or that tell a mood, weigh more."""
        openness = tables.openness[self.senses] / 255
        asks = np.interp(self.odds[:, TONES.index("question_word")], _TELLING, (0, 1))
        extra = settings.closed_word * (1 - openness) + settings.asking_word * asks
        extra += settings.telling_word * np.interp(self.odds[:, 1:].max(1), _TELLING, (0, 1))

        # English shows its purpose first, and names what it asks for after its question word: "what city".
        english = (self.entries > 0) & ~self.korean
        opens = np.roll(self.entries == 0, 1) & english
        extra += settings.opening * (opens + np.roll(opens, 1) / 2)
        focus = (asks > 0.5) * english * (openness < 0.25)
        naming = np.interp(tables.rarity[self.entries], (5, 7.5), (0.1, 1))
        for _ in range(_FOCUS_REACH):
            focus = np.roll(focus, 1) * english
            extra += settings.focus * focus * naming
            focus = focus * (1 - settings.focus_spent * naming)
        return np.minimum(np.rint(SLOT_WEIGHT * (1 + extra)), HEAVIEST).astype(np.uint8)
