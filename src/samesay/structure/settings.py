"""The numbers that shape the score."""

from typing import NamedTuple


class Settings(NamedTuple):
    """Chosen on development data by `benchmarks/structure/tune.py`. docs/structure.md has the formulas."""

    # How much a word weighs.
    rarity_cap: float = 9.0
    rarity_power: float = 0.7
    feeling_weight: float = 0.3
    emphasis_start: float = 3.0
    emphasis_end: float = 3.0
    emphasis_reach: float = 3.0
    lighter_partner: float = 0.3

    # How alike two words are.
    threshold: float = 0.25
    other_word: float = 0.9
    other_sense: float = 0.8
    unseen: float = 0.8

    # What each feature adds to a phrase, or takes from it, as a share of its words' worth.
    boundary: float = 0.3
    validity: float = 0.1
    existence: float = 0.1
    length: float = 0.1
    adjacency: float = 0.3
    distance: float = 0.1
    reorder: float = 0.1
    phrase_entropy: float = 0.05
    sentence_entropy: float = 0.1

    # The whole text.
    moved: float = 0.7
    feeling: float = 0.5
    feeling_add: float = 0.0
    mean_power: float = 0.0
