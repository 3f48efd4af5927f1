"""A text's tone: its feeling and its moods. Two texts that differ in tone lose part of their score."""

from functools import cache
from pathlib import Path
from zlib import crc32

import numpy as np

from samesay.structure.cues import STEPS, Cues, text_numbers
from samesay.structure.settings import Settings

MOODS = ("question", "request", "negation", "choice", "question_word", "contrast", "advice")
TONES = ("feeling", *MOODS, "prohibition")
"""A prohibition is a negated request, so it has no log odds of its own."""

SIGNS = (*MOODS, "information")
"""What the cues of a text add up to. A request for information, such as "tell me", counts as a question."""

MOODS_FILE = Path(__file__).with_name("moods.npy")
"""The log odds of each sign for each bucket of cues, from `recipes/moods.py`. All vectors share it."""
MOOD_BUCKETS, MOOD_PRIOR = 240_000, -5.0

# A mood that is this near to absent or certain counts as such.
_DOUBT = 0.06

LEVELS = 254
"""A tone is kept in a byte. It is even, so that no feeling is a level of its own."""


@cache
def mood_odds() -> np.ndarray:
    return np.load(MOODS_FILE)


@cache
def moods_digest() -> int:
    return crc32(mood_odds().data)


def place_odds(table: np.ndarray, cues: Cues, stream: np.ndarray, *, distant: bool = False) -> np.ndarray:
    """What the cues of each place in a stream of words add up to in `table`, in `STEPS`."""
    total = np.zeros((len(stream), *table.shape[1:]), np.int16)
    for buckets in cues.buckets(stream, len(table), distant=distant).T:
        total += table.take(buckets, axis=0)
    return total


def place_moods(cues: Cues, stream: np.ndarray) -> np.ndarray:
    return place_odds(mood_odds(), cues, stream, distant=True)


def read_odds(cues: Cues, stream: np.ndarray, feeling: np.ndarray) -> np.ndarray:
    """For each place in a stream of words, what its cues add to the log odds of feeling and of each mood."""
    return np.column_stack([place_odds(feeling, cues, stream), place_moods(cues, stream)]) / STEPS


def tones(of_places: np.ndarray, stream: np.ndarray, korean: np.ndarray, settings: Settings) -> np.ndarray:
    """From `read_odds`, each text's `TONES` as levels. Feeling runs from unhappy through none to glad."""
    # Faint feeling is mostly noise, and a Korean word has more cues to gather it.
    felt = _beyond(of_places[:, 0], np.where(korean, settings.faintest_korean_cue, settings.faintest_cue))
    felt[korean] *= settings.korean_feeling
    texts = text_numbers(stream)
    odds = np.column_stack([np.bincount(texts, column[1:]) for column in (felt, *of_places.T[1:])])
    rare = np.isin(SIGNS, ("choice", "contrast", "advice"))
    margins = odds[:, 1:] - np.where(rare, settings.faintest_rare_mood, settings.faintest_mood)
    chances = (1 + np.tanh(settings.mood_gain * margins / 2)) / 2
    moods = dict(zip(SIGNS, np.interp(chances, (_DOUBT, 1 - _DOUBT), (0, 1)).T, strict=True))
    # Cues only add up, so it is settled here which sign overrules which.
    moods["question"] = np.maximum(moods["question"], moods["request"] * moods.pop("information"))
    moods["request"] *= 1 - moods["question"]
    moods["negation"] *= 1 - moods["contrast"]
    # Outside a question, "or" and "who" are just words; and within one, so is "should".
    moods["choice"] *= moods["question"]
    moods["question_word"] *= moods["question"]
    moods["advice"] *= 1 - moods["question"]
    moods["request"] *= 1 - moods["advice"]
    moods["prohibition"] = moods["request"] * moods["negation"]
    # A question, a request or advice tells less of what its writer feels.
    purpose = np.max([moods["question"], moods["request"], moods["advice"]], axis=0)
    felt = odds[:, 0] * (1 - settings.purpose_hides_feeling * purpose)
    feeling = (1 + np.tanh(settings.feeling_gain * _beyond(felt, settings.faintest_feeling))) / 2
    return np.rint(LEVELS * np.column_stack([feeling, *moods.values()])).astype(np.uint8)


def _beyond(values: np.ndarray, margin: np.ndarray | float) -> np.ndarray:
    return np.sign(values) * np.maximum(np.abs(values) - margin, 0)


def agreements(ours: np.ndarray, theirs: np.ndarray, settings: Settings) -> np.ndarray:
    """For each of `TONES` and each pair, the share of the score that the pair keeps."""
    gaps = np.ascontiguousarray((np.maximum(ours, theirs) - np.minimum(ours, theirs)).T)
    return 1 - strengths(settings)[:, None] / np.float32(LEVELS) * gaps


def strengths(settings: Settings) -> np.ndarray:
    return np.array([getattr(settings, tone) for tone in TONES], np.float32)
