"""All that samesay knows of Korean and English: amounts, dates, negation, tense, mood and roles."""

from samesay.language.amounts import find_amounts, respell_amounts
from samesay.language.facts import CONFLICTS, FACTS, conflicts, count_negations, read_facts
from samesay.language.numbers import find_numbers
from samesay.language.reading import find_negations

__all__ = [
    "CONFLICTS",
    "FACTS",
    "conflicts",
    "count_negations",
    "find_amounts",
    "find_negations",
    "find_numbers",
    "read_facts",
    "respell_amounts",
]
