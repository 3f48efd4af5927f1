"""The numbers that shape the score."""

from typing import NamedTuple


class Settings(NamedTuple):
    """Chosen on development data by `benchmarks/structure/tune.py`. See docs/structure.md."""

    # What a word weighs besides its slot, which weighs 1.
    closed_word: float = 1.5
    telling_word: float = 0.6
    asking_word: float = 5.0
    opening: float = 0.8
    focus: float = 8.0
    focus_spent: float = 0.4

    # How alike two words are: three cosines, and what a near word keeps of a match.
    other_slot: float = 0.0
    same_slot: float = 0.65
    near_word: float = 0.85
    other_word: float = 0.3

    # The bond between two links of a phrase, and what a phrase keeps when it is out of order.
    phrases: float = 1.0
    moved: float = 0.1

    # The share of the score that is lost to the widest gap in each tone.
    feeling: float = 0.85
    question: float = 0.5
    request: float = 0.48
    negation: float = 0.15
    choice: float = 0.55
    question_word: float = 0.15
    contrast: float = 0.22
    advice: float = 0.3
    prohibition: float = 0.3

    # From log odds to tones.
    mood_gain: float = 1.0
    faintest_mood: float = 5.0
    faintest_rare_mood: float = 3.0
    feeling_gain: float = 0.9
    korean_feeling: float = 0.7
    faintest_feeling: float = 0.15
    faintest_cue: float = 0.03
    faintest_korean_cue: float = 0.8
    purpose_hides_feeling: float = 0.72
