"""People's judgements of pairs, on whatever scale they were made."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from samesay.errors import InputError
from samesay.files.cells import Cell, as_answer, as_number, as_text, is_blank
from samesay.files.table import Table

_USUAL_TOPS = (1, 5, 10, 100)


@dataclass(frozen=True)
class Ratings:
    """Ratings as given, with yes as 1 and no as 0, and the two ends of their scale."""

    given: np.ndarray
    bottom: float
    top: float

    @property
    def values(self) -> np.ndarray:
        """The ratings from 0 to 1."""
        return (self.given - self.bottom) / (self.top - self.bottom)

    @property
    def binary(self) -> bool:
        """Whether these are yes/no labels."""
        return self.top == 1 and bool(np.isin(self.values, (0, 1)).all())


def read_ratings(table: Table, column: int, top: float | None = None) -> Ratings:
    """A column of numbers or of yes/no labels. `top` is the best rating that the scale allows."""
    cells = table.cells(column)
    numbers = [rating_of(cell) for cell in cells]
    if None in numbers:
        position = numbers.index(None)
        raise InputError(f"{table.where(position, column)}: {not_a_rating(cells[position])}")
    return scale_ratings(numbers, top)  # type: ignore[arg-type]


def rating_of(cell: Cell) -> float | None:
    number = as_number(cell)
    if number is None and (answer := as_answer(cell)) is not None:
        return float(answer)
    return number


def not_a_rating(cell: Cell) -> str:
    if is_blank(cell):
        return "the rating is missing. Fill it in or remove the row."
    return f"'{as_text(cell):.40}' is neither a number nor a yes or no."


def scale_ratings(numbers: Sequence[float], top: float | None = None) -> Ratings:
    """Unless `top` is given, the scale ends at the first of 1, 5, 10 and 100 that holds every rating."""
    given = np.array(numbers, np.float64)
    highest, bottom = float(given.max()), min(0.0, float(given.min()))
    if top is None:
        top = next((usual for usual in _USUAL_TOPS if highest <= usual), highest)
    elif not (highest <= top < np.inf and top > bottom):
        raise InputError(f"The ratings reach {highest:g}, so their scale cannot end at {top:g}.")
    return Ratings(given, bottom, top)
