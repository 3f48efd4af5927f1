"""Reading vectors of format 1, which cut Korean words into pieces and kept feeling by the word."""

from collections.abc import Mapping

import numpy as np

from samesay.prepared import Ragged
from samesay.structure.cues import FEELING_BUCKETS, Cues, bucket, cue_hash, pair_hash, quantise_odds
from samesay.structure.tables import UNIT, Tables
from samesay.structure.tokens import is_hangul

FORMAT_1_TABLES = (
    "senses",
    "first_sense",
    "contexts",
    "rarity",
    "word_feeling",
    "pairs",
    "pair_familiarity",
    "pair_feeling",
)

_UNIT = 360
_PAIR_SHARE = 0.6
# The rarities from which a word's slot is taken to be closed, and open.
_RARITIES = (5.5, 8.0)


def migrate(words: list[str], old: Mapping[str, np.ndarray]) -> tuple[list[str], Tables]:
    """The same knowledge in today's form. A Korean piece also becomes the class of words that end in it."""
    endings = {f"< *{word.lstrip('-')}>": at for at, word in enumerate(words) if is_hangul(word)}
    endings |= {f"< *{word[1:]}>": at for at, word in enumerate(words) if is_hangul(word) and word[0] == "-"}
    sources = np.array([*range(len(words)), *endings.values()], np.int32)
    owned = Ragged(np.arange(len(old["senses"])), old["first_sense"]).take(sources)
    senses = np.rint(old["senses"][owned.values] * np.float32(UNIT / _UNIT)).astype(np.int8)
    senses[: owned.offsets[2]] = 0
    rarity = old["rarity"][sources]
    return [*words, *endings], Tables(
        senses=senses,
        first_sense=owned.offsets.astype(np.int32),
        sense_priors=np.zeros(len(senses), np.int16),
        openness=np.interp(rarity, _RARITIES, (0, 255)).astype(np.uint8).repeat(owned.lengths),
        contexts=old["contexts"].astype(np.int16),
        context_rows=sources,
        rarity=rarity.astype(np.float16),
        pairs=old["pairs"],
        pair_familiarity=old["pair_familiarity"],
        feeling=_feeling(words, old),
    )


def _feeling(words: list[str], old: Mapping[str, np.ndarray]) -> np.ndarray:
    """A Korean piece's feeling goes to the words that begin with it."""
    wholes = Cues.of(words[1:]).whole
    own = np.array([cue_hash(f"<{word}") if is_hangul(word) else wholes[at] for at, word in enumerate(words)])
    first, second = np.divmod(old["pairs"], 1 << 32)
    hashes = np.concatenate([own.astype(np.uint32), pair_hash(wholes[first], wholes[second])])
    odds = np.concatenate([old["word_feeling"], _PAIR_SHARE * old["pair_feeling"]])
    return quantise_odds(np.bincount(bucket(hashes, FEELING_BUCKETS), odds, FEELING_BUCKETS))
