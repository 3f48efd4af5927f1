"""Telling titles, the header and the first row of data apart."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import median

from samesay.files.cells import Cell, NumberedRow, Row, as_answer, as_number, as_text, is_blank
from samesay.files.names import key, mark_names

_MOST_TITLES = 10
_NAME = re.compile(r"[^\W\d_][\w ()/#:.-]{0,39}(?<![.])|#.{0,39}")


@dataclass(frozen=True)
class Top:
    """How many of a file's first rows are titles, and whether a header follows them."""

    titles: int
    header: bool
    guessed: bool = False
    """The header has no known name in it, and was told from the data by its looks."""


def find_top(rows: Sequence[NumberedRow], header: bool | None, names: Sequence[str]) -> Top:
    """Judge a file's first rows, none of them empty. `names` are columns that the user expects."""
    cells = [row for _, row in rows]
    filled = [sum(not is_blank(cell) for cell in row) for row in cells]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    expected = {key(name) for name in names if not name.isdecimal()}

    for start in range(min(_MOST_TITLES + 1, len(rows)) if header is not False else 0):
        # One name may be blank, as above a pandas index, but a lone cell on the left is a title.
        lone = filled[start] == 1 < usual and not is_blank(cells[start][0])
        below_titles = (
            max(filled[:start], default=0) < filled[start]
            or all(as_text(row[0]).startswith("#") for row in cells[:start])
            or (start < 4 and _set_apart(rows, start))
        )
        if filled[start] >= usual - 1 and not lone and below_titles and _has_names(cells[start:], expected):
            return Top(start, header=True)

    start = 0
    while start < min(_MOST_TITLES, len(rows) - 1) and filled[start] < usual:
        start += 1
    if header or (header is None and _looks_like_header(cells[start], cells[start + 1 :])):
        return Top(start, header=True, guessed=not header)
    # With no header to end them, short rows may as well be data with empty cells.
    return Top(start if _set_apart(rows, start) else 0, header=False)


def _set_apart(rows: Sequence[NumberedRow], start: int) -> bool:
    """Whether an empty row lies between this row and the one above."""
    return start > 0 and rows[start][0] > rows[start - 1][0] + 1


def _column(body: Sequence[Row], position: int) -> list[Cell]:
    return [row[position] for row in body if position < len(row) and not is_blank(row[position])]


def _has_names(rows: Sequence[Row], expected: set[str]) -> bool:
    row, *body = rows
    if any(key(as_text(cell)) in expected for cell in row):
        return True
    # A class called "question" comes again further down, and stands beside a sentence.
    known = [name and row[at] not in _column(body, at) for at, name in enumerate(mark_names(row))]
    others = [as_text(cell).strip() for cell, name in zip(row, known, strict=True) if not name]
    odd = sum(bool(text) and not (_NAME.fullmatch(text) and len(text.split()) <= 3) for text in others)
    return sum(known) > min(odd, 1)


def _looks_like_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row of unknown names is unlike what lies beneath it."""
    named = [(as_text(cell).strip(), _column(body, at)) for at, cell in enumerate(row) if not is_blank(cell)]
    if not body:
        return False
    if [name for name, _ in named] == list(map(str, range(max(2, len(named))))):
        return True  # What pandas writes for columns without names.
    if not all(_NAME.fullmatch(name) and len(name.split()) <= 4 for name, _ in named):
        return False
    if any(not _is_value(name) and below and all(map(_is_value, below)) for name, below in named):
        return True
    if len(named) == 1:
        return "_" in named[0][0] and not any("_" in as_text(cell) for cell in named[0][1])
    unlike = []
    for name, below in named:
        lengths = [len(as_text(cell).split()) for cell in below] or [0]
        if name in below:
            return False
        if median(lengths) >= 3:
            unlike.append(
                len(name.split()) <= min(2, median(lengths) / 2) and len(name.split()) < min(lengths)
            )
    return bool(unlike) and all(unlike)


def _is_value(cell: Cell) -> bool:
    return not isinstance(cell, str) or as_number(cell) is not None or as_answer(cell) is not None
