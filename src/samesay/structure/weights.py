"""How much each word counts."""

import numpy as np

from samesay.structure.markers import PLAIN, QUESTION_WORD
from samesay.structure.settings import Settings
from samesay.structure.vectors import Tables
from samesay.structure.vocabulary import SPELLING, UNSEEN, WORD, spelling_hash

# The rarities of words such as "the", "about", "garden" and one never seen.
_RARITIES = (4, 7, 10, 14)

_FIRST_PERSON = np.array([spelling_hash(word) for word in ("i", "im", "me", "my", "our", "we")])

# A weight is kept in a byte, in steps of 1/24.
_STEPS = 24


def word_weights(
    rows: np.ndarray, markers: np.ndarray, text: np.ndarray, tables: Tables, settings: Settings
) -> np.ndarray:
    """From 1 to 255, for rows of `Vocabulary.look_up`, given their classes and the numbers of their texts."""
    rarity = np.where(rows[:, UNSEEN], _RARITIES[-1], tables.rarity[rows[:, WORD]])
    weight = np.interp(
        rarity, _RARITIES, (settings.common_word, settings.middling_word, 1, settings.rare_word)
    )
    weight *= 1 + settings.feeling_word * np.abs(tables.word_feeling[rows[:, WORD]])

    # An English question names what it wants just after its question word: "what city", "how far".
    # Not so one about the asker, "how do I reset my pin", which asks for help and means all of its words.
    personal = np.bincount(text, (rows[:, SPELLING, None] == _FIRST_PERSON).any(1))[text] > 0
    here = np.arange(len(rows))
    asked = np.maximum.accumulate(np.where(markers == QUESTION_WORD, here, 0))
    focused = (markers[asked] == QUESTION_WORD) & (text[asked] == text) & ~personal
    weight[focused] *= 1 + settings.focus * settings.focus_reach ** (here - asked)[focused]

    of_markers = (
        settings.question_word,
        settings.korean_question_word,
        settings.question_mark,
        settings.choice,
        settings.companion,
        settings.negation,
        settings.contrast,
        settings.prohibition,
    )
    weight = np.where(markers == PLAIN, weight, np.array([0, *of_markers])[markers])
    weight[personal & (markers == QUESTION_WORD)] = 1
    return np.clip(np.rint(_STEPS * weight), 1, 255).astype(np.uint8)
