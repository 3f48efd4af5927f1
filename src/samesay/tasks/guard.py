"""Differences that a score may miss, and that make two texts say different things."""

from samesay.meaning.negation import find_negations
from samesay.meaning.numbers import find_numbers
from samesay.text import normalise


def find_difference(left: str, right: str) -> str | None:
    left, right = normalise(left), normalise(right)
    if len(find_negations(left)) != len(find_negations(right)):
        return "negation"
    if [number.value for number in find_numbers(left)] != [number.value for number in find_numbers(right)]:
        return "number"
    return None
