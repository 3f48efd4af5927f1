"""People's judgements of pairs, on whatever scale they were made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypeVar

import numpy as np

from samesay.errors import InputError
from samesay.files.cells import Cell, as_answer, as_number, as_text, folded
from samesay.files.table import Table

_USUAL_TOPS = (1, 5, 10, 100)
_UNRATED = ("", "-", "?", "na", "n/a", "#n/a", "nan", "null", "none", "tbd", "없음", "미평가", "보류")

Rating = TypeVar("Rating", float, np.ndarray)


@dataclass(frozen=True)
class Ratings:
    """Ratings as given, with yes as 1 and no as 0, and the two ends of their scale."""

    given: np.ndarray
    bottom: float
    top: float

    def scaled(self, rating: Rating) -> Rating:
        return (rating - self.bottom) / (self.top - self.bottom)

    @property
    def values(self) -> np.ndarray:
        """The ratings from 0 to 1."""
        return self.scaled(self.given)

    @property
    def binary(self) -> bool:
        """Whether these are yes/no labels."""
        return self.top == 1 and bool(np.isin(self.values, (0, 1)).all())


def is_unrated(cell: Cell) -> bool:
    return folded(as_text(cell)) in _UNRATED


def read_ratings(table: Table, column: int, top: float | None = None) -> Ratings:
    """`as_ratings` for a column of a file."""
    return as_ratings(table.cells(column), top, lambda position: table.where(position, column))


def as_ratings(
    cells: Iterable[Cell],
    top: float | None = None,
    where: Callable[[int], str] = "Position {} of `ratings`".format,
) -> Ratings:
    """Numbers or yes/no labels, on a scale that ends at `top`, else at 1, 5, 10 or 100."""
    if isinstance(cells, str) or not isinstance(cells, Iterable):
        raise InputError(f"`ratings` must be a sequence of numbers, not a {type(cells).__name__}.")
    numbers = []
    for position, cell in enumerate(cells):
        number = as_number(cell)
        numbers.append(as_answer(cell) if number is None else number)
        if is_unrated(cell):
            raise InputError(
                f"{where(position)}: the rating is missing. Fill it in or remove the pair; "
                "`samesay evaluate --skip-unrated` leaves such rows out."
            )
        if numbers[-1] is None:
            raise InputError(f"{where(position)}: '{as_text(cell):.40}' is neither a number nor a yes or no.")
    if not numbers:
        raise InputError("There are no ratings.")
    given = np.array(numbers, np.float64)
    highest, bottom = float(given.max()), min(0.0, float(given.min()))
    if top is None:
        top = next((usual for usual in _USUAL_TOPS if highest <= usual), highest)
    elif not (highest <= top < np.inf and top > bottom):
        raise InputError(f"The ratings reach {highest:g}, so their scale cannot end at {top:g}.")
    return Ratings(given, bottom, top)
