"""The numbers that shape the score."""

from typing import NamedTuple


class Settings(NamedTuple):
    """Chosen on the development data of `benchmarks/structure/tune.py`. See docs/structure.md."""

    # How much a word weighs.
    common_word: float = 0.13
    middling_word: float = 0.45
    rare_word: float = 0.8
    feeling_word: float = 0.2
    focus: float = 5.0
    focus_reach: float = 0.7
    question_word: float = 3.0
    korean_question_word: float = 3.0
    question_mark: float = 0.5
    choice: float = 4.0
    companion: float = 1.5
    negation: float = 1.5
    contrast: float = 3.2
    prohibition: float = 5.0
    lighter_partner: float = 0.5

    # How alike two words are.
    threshold: float = 0.3
    other_word: float = 0.9
    other_sense: float = 0.9
    same_marker: float = 0.9
    unseen: float = 0.6

    # What each feature adds to a phrase, or takes from it, as a share of its words' worth.
    boundary: float = 0.3
    validity: float = 0.1
    existence: float = 0.1
    length: float = 0.1
    adjacency: float = 0.25
    distance: float = 0.1
    reorder: float = 0.1
    phrase_entropy: float = 0.05
    sentence_entropy: float = 0.3

    # The whole text.
    moved: float = 0.9
    feeling: float = 0.85
    feeling_gain: float = 0.5
    feeling_pairs: float = 0.6
    feeling_in_questions: float = 0.3
