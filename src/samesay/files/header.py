"""Telling titles, the header and the first row of data apart."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from statistics import median

from samesay.files.cells import Cell, NumberedRow, Row, as_answer, as_number, as_text, is_blank
from samesay.files.names import key, mark_names

MOST_TITLES = 30

_MOST_UNNAMED_TITLES = 10
_DATE = re.compile(r"\d{4}[-./] ?\d\d?[-./] ?\d\d?.{0,25}|\d\d?/\d\d?/\d{4}.{0,25}")
_NAME = re.compile(r"[^\W\d_][\w ()/#:.-]{0,39}(?<![.])|#.{0,39}")


@dataclass(frozen=True)
class Top:
    """How many of a file's first rows are titles, and how many after them are the header."""

    titles: int
    header: int
    """Its rows: two where groups of columns have a name above their own."""
    guessed: bool = False
    """The header has no known name in it, and was told from the data by its looks."""


def find_top(rows: Sequence[NumberedRow], header: bool | None, names: Sequence[str]) -> Top:
    """Judge a file's first rows, none of them empty. `names` are columns that the user expects."""
    cells = [row for _, row in rows]
    filled = [sum(not is_blank(cell) for cell in row) for row in cells]
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    expected = {key(name) for name in names if not name.isdecimal()}

    for start in range(min(MOST_TITLES + 1, len(rows)) if header is not False else 0):
        # One name may be blank, as above a pandas index, but a lone cell on the left is a title.
        lone = filled[start] == 1 < usual and not is_blank(cells[start][0])
        below_titles = (
            max(filled[:start], default=0) < filled[start]
            or _are_comments(cells[:start])
            or (start < 4 and _set_apart(rows, start))
        )
        if not lone and below_titles and _has_names(cells[start:], expected):
            if _is_upper_header(cells[start:]):
                return Top(start, header=2)
            if filled[start] >= usual - 1 or _is_index(cells[start], usual):
                return Top(start, header=1)

    start = 0
    while start < min(_MOST_UNNAMED_TITLES, len(rows) - 1) and filled[start] < usual:
        start += 1
    if header or (header is None and _looks_like_header(cells[start], cells[start + 1 :])):
        return Top(start, header=1, guessed=not header)
    # With no header to end them, short rows may as well be data with empty cells.
    return Top(start if _set_apart(rows, start) or _are_comments(cells[:start], "# ") else 0, header=0)


def may_be_header(rows: Sequence[Row]) -> bool:
    """Whether a first row that was taken for data is a short name above sentences."""
    names = [as_text(cell).strip() for cell in rows[0] if not is_blank(cell)]
    words = [sum(len(as_text(cell).split()) for cell in row) for row in rows[1:]]
    return bool(words) and all(_is_name(name, 2) for name in names) and median(words) > 2 * len(names)


def _are_comments(rows: Sequence[Row], mark: str = "#") -> bool:
    return all(as_text(row[0]).startswith(mark) for row in rows)


def _set_apart(rows: Sequence[NumberedRow], start: int) -> bool:
    """Whether an empty row lies between this row and the one above."""
    return start > 0 and rows[start][0] > rows[start - 1][0] + 1


def _is_index(header: Row, width: int) -> bool:
    """Whether only a header's first names are blank, as above a pandas index of several levels."""
    blank = list(map(is_blank, header))
    return len(header) == width and blank == sorted(blank, reverse=True)


def _column(body: Sequence[Row], position: int) -> list[Cell]:
    return [row[position] for row in body if position < len(row) and not is_blank(row[position])]


def _has_names(rows: Sequence[Row], expected: set[str]) -> bool:
    row, body = rows[0], [other for other in rows if other != rows[0]]  # Joined files repeat the header.
    if any(key(as_text(cell)) in expected for cell in row):
        return True
    # A class called "question" comes again further down, and stands beside a sentence.
    known = [name and row[at] not in _column(body, at) for at, name in enumerate(mark_names(row))]
    others = [as_text(cell).strip() for cell, name in zip(row, known, strict=True) if not name]
    odd = sum(bool(text) and not _is_name(text, 3) for text in others)
    return sum(known) > min(odd, 1)


def _is_upper_header(rows: Sequence[Row]) -> bool:
    """Whether merged cells span this row and the next, or stand above several names in the next."""
    if len(rows) < 3:
        return False
    upper, lower = ([as_text(cell).strip() for cell in row] for row in rows[:2])
    pairs = list(enumerate(zip_longest(upper, lower, fillvalue="")))
    spanning = [at for at, (above, below) in pairs if above and below in ("", above)]
    own = {at: below for at, (above, below) in pairs if below not in ("", above)}
    return (
        any(at - 1 in own and not above for at, (above, _) in pairs if at in own)
        and any(len(_column(rows[2:], at)) == len(rows) - 2 for at in spanning)
        and all(_is_name(name, 3) and name not in _column(rows[2:], at) for at, name in own.items())
    )


def _is_name(text: str, most_words: int) -> bool:
    return bool(_NAME.fullmatch(text)) and len(text.split()) <= most_words


def _looks_like_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row of unknown names is unlike what lies beneath it."""
    named = [(as_text(cell).strip(), _column(body, at)) for at, cell in enumerate(row) if not is_blank(cell)]
    if not body:
        return False
    if [name for name, _ in named] == list(map(str, range(max(2, len(named))))):
        return True  # What pandas writes for columns without names.
    # A survey's columns are named by whole questions, but it says when each answer came.
    if len(named) > 1 and any(
        _is_name(name, 4) and len(below) == len(body) and all(map(_is_date, below)) for name, below in named
    ):
        return True
    if not all(_is_name(name, 4) for name, _ in named):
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


def _is_date(cell: Cell) -> bool:
    return bool(_DATE.fullmatch(as_text(cell)))


def _is_value(cell: Cell) -> bool:
    return not isinstance(cell, str) or as_number(cell) is not None or as_answer(cell) is not None
