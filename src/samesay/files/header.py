"""Telling titles, the header and the first row of data apart. In doubt, a row is data."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import zip_longest
from statistics import median

from samesay.errors import InputError
from samesay.files.cells import (
    Cell,
    NumberedRow,
    Row,
    as_answer,
    as_number,
    as_text,
    ends_as_sentence,
    is_blank,
)
from samesay.files.names import SURVEY_ANSWER, key, mark_names
from samesay.files.options import ReadOptions

MOST_TITLES = 30

_MOST_UNNAMED_TITLES = 10
_DATE = re.compile(r"\d{4}[-./] ?\d\d?[-./] ?\d\d?.{0,25}|\d\d?/\d\d?/\d{4}.{0,25}")
_NAME = re.compile(r"[^\W\d_][\w ()/#:.-]{0,39}(?<![.])|#.{0,39}")
_IF_HEADER = "if it is the header, give --header."


@dataclass(frozen=True)
class Top:
    """How many of a file's first rows are titles, and how many after them are the header."""

    titles: int
    header: int = 0
    names: list[str] = field(default_factory=list)
    guessed: bool = False
    """The header has no known name in it, and was told from the data by its looks."""
    remarks: list[str] = field(default_factory=list)


def find_top(file: str, rows: Sequence[NumberedRow], options: ReadOptions, is_list: bool) -> Top:
    """Judge a file's first rows, none of them empty. A plain list has no titles unless the user says so."""
    cells = [row for _, row in rows]
    start, known = _header_row(rows, options)
    number, above = rows[start][0], cells[:start]
    guessed = not known and options.header is None and _looks_like_header(cells[start], cells[start + 1 :])
    if options.header is False or not (known or guessed or options.header):
        return _without_header(file, rows, start, options.header is None and _may_be_header(cells))

    # Rows of the table's own shape, or above a header that is only a guess, could be data.
    doubtful = [row for row in above if guessed or _filled(row) >= _filled(cells[start])]
    if not (options.header or _names_expected(cells[start], options.names) or _are_comments(doubtful)):
        sentences = any(ends_as_sentence(cell) for row in doubtful for cell in row)
        lone = _filled(cells[start]) == 1
        if lone and (is_list or sentences):
            return Top(0, remarks=[f"{file}: taking row {number} for data; {_IF_HEADER}"])
        if lone or sentences:
            raise InputError(
                f"{file}: cannot tell whether the rows above row {number} are a title or data. "
                "Give --header to skip them and take that row for the header, or --no-header to keep all."
            )
    height, names = _header(cells[start:])
    remarks = [f"{file}: skipping the title above row {number}, '{_quoted(above)}'."] if above else []
    if height > 1:
        remarks.append(f"{file}: taking rows {number} to {rows[start + height - 1][0]} for the header.")
    elif guessed:
        remarks.append(f"{file}: taking row {number} for the header; if it is data, give --no-header.")
    return Top(start, height, names, guessed, remarks)


def _without_header(file: str, rows: Sequence[NumberedRow], start: int, may_have_one: bool) -> Top:
    """With no header to end them, the short rows above `start` may as well be data with empty cells."""
    number, above = rows[start][0], [row for _, row in rows[:start]]
    if above and _are_comments(above) and _filled(rows[start][1]) > 1:
        return Top(start, remarks=[f"{file}: skipping the comment above row {number}, '{_quoted(above)}'."])
    if above and number > rows[start - 1][0] + 1:
        return Top(0, remarks=[f"{file}: taking the rows above row {number} for data, not for a title."])
    return Top(0, remarks=[f"{file}: taking row {rows[0][0]} for data; {_IF_HEADER}"] * may_have_one)


def has_names(rows: Sequence[Row], expected: Sequence[str]) -> bool:
    """Whether the first row has well-known names of columns, or one of those that the user gave."""
    row, body = rows[0], [other for other in rows if other != rows[0]]  # Joined files repeat the header.
    # A class called "question" comes again further down, and stands beside a sentence.
    known = [name and row[at] not in _column(body, at) for at, name in enumerate(mark_names(row))]
    others = [as_text(cell).strip() for cell, name in zip(row, known, strict=True) if not name]
    odd = sum(bool(text) and not _is_name(text, 3) for text in others)
    return sum(known) > min(odd, 1) or _names_expected(row, expected)


def _header_row(rows: Sequence[NumberedRow], options: ReadOptions) -> tuple[int, bool]:
    """The position of the row most likely to be the header, and whether it is known to be one."""
    cells = [row for _, row in rows]
    filled = list(map(_filled, cells))
    counts = Counter(filled)
    usual = max(counts, key=lambda count: (counts[count], count))
    for start, row in enumerate(cells[: MOST_TITLES + 1]):
        # One name may be blank, as above a pandas index, but a lone cell on the left is a title.
        lone = filled[start] == 1 < usual and not is_blank(row[0])
        set_apart = 0 < start < 4 and rows[start][0] > rows[start - 1][0] + 1
        if lone or not (
            max(filled[:start], default=0) < filled[start] or set_apart or _are_comments(cells[:start])
        ):
            continue
        wide = (
            filled[start] >= usual - 1 or _is_index(row, usual) or sum(mark_names(row)) == filled[start] > 1
        )
        if _header(cells[start:])[0] > 1 or (wide and has_names(cells[start:], options.names)):
            return start, True
    # A title is a cell or two. A header may leave a few names blank.
    start = 0
    while start < min(_MOST_UNNAMED_TITLES, len(rows) - 1) and filled[start] < min(usual, 3):
        start += 1
    return start, False


def _header(rows: Sequence[Row]) -> tuple[int, list[str]]:
    """How many rows the header takes, and the names that they give."""
    upper, lower, third = ([as_text(cell) for cell in row] for row in [*rows[:3], [], []][:3])
    if third and all(cell.startswith('{"ImportId"') for cell in third):  # A survey from Qualtrics.
        return 3, upper
    names = _two_row_names(upper, lower, rows[2:]) if third else None
    return (2, names) if names else (1, upper)


def _two_row_names(upper: list[str], lower: list[str], body: Sequence[Row]) -> list[str] | None:
    """The names of the columns, if every cell of the second row is unlike data."""
    pairs = [(above.strip(), below.strip()) for above, below in zip_longest(upper, lower, fillvalue="")]
    own = {at: below for at, (above, below) in enumerate(pairs) if below not in ("", above)}
    # A cell merged down both rows, as an id's name is, has nothing of its own in the second.
    spanning = [at for at, (above, _) in enumerate(pairs) if above and at not in own]
    grouped = any(at - 1 in own and not pairs[at][0] for at in own)
    survey = any(key(name) in SURVEY_ANSWER for name in own.values())
    if not (grouped or survey) or not any(len(_column(body, at)) == len(body) for at in spanning):
        return None
    merged = any(pairs[at][1] for at in spanning) and all(_is_name(pairs[at][0], 3) for at in spanning)
    names, group, known = [], "", mark_names(lower)
    for at, (above, below) in enumerate(pairs):
        group, cells = above or group, [as_text(cell).strip() for cell in _column(body, at)]
        if at not in own or key(below) in SURVEY_ANSWER:
            names.append(above or (f"{group}: {below}" if below else ""))
        elif set(cells) == {below} or survey:  # A box to tick holds its own name.
            names.append(f"{group}: {below}")
        elif _is_name(below, 3) and below not in cells and (known[at] or merged or _is_unlike(below, cells)):
            names.append(below)
        else:
            return None
    return names


def _looks_like_header(row: Row, body: Sequence[Row]) -> bool:
    """Whether a row of unknown names is unlike what lies beneath it."""
    named = [(as_text(cell).strip(), _column(body, at)) for at, cell in enumerate(row) if not is_blank(cell)]
    if not body:
        return False
    if [name for name, _ in named] == list(map(str, range(max(2, len(named))))):
        return True  # What pandas writes for columns without names.
    if len(named) == 1:
        name, below = named[0]
        underscored = "_" in name and not any("_" in as_text(cell) for cell in below)
        return _is_name(name, 1) and (underscored or _names_values(name, below))
    # A survey's columns are named by whole questions, but it says when each answer came, or from whom.
    if any(
        _names_values(name, below)
        and len(below) == len(body)
        and (_is_date(below[0]) or (at == 0 and as_number(below[0]) is not None))
        for at, (name, below) in enumerate(named)
    ):
        return True
    if not all(_is_name(name, 4) for name, _ in named):
        return False
    if any(_names_values(name, below) for name, below in named):
        return True
    prose = [(name, below) for name, below in named if median(_word_counts(below)) >= 3]
    repeated = any(name in below for name, below in named)
    return bool(prose) and not repeated and all(_is_unlike(name, below) for name, below in prose)


def _may_be_header(rows: Sequence[Row]) -> bool:
    """Whether a first row that was taken for data is a short name above sentences."""
    names = [as_text(cell).strip() for cell in rows[0] if not is_blank(cell)]
    words = [sum(_word_counts(row)) for row in rows[1:]]
    return bool(words) and all(_is_name(name, 2) for name in names) and median(words) > 2 * len(names)


def _is_unlike(name: str, below: Sequence[Cell]) -> bool:
    """Whether a cell stands above numbers or dates, or above sentences that are all longer."""
    lengths, own = _word_counts(below), len(name.split())
    shorter = median(lengths) >= 3 and own <= min(2, median(lengths) / 2) and own < min(lengths)
    return shorter or _names_values(name, below)


def _names_values(name: str, below: Sequence[Cell]) -> bool:
    return _is_name(name, 4) and not _is_value(name) and bool(below) and all(map(_is_value, below))


def _names_expected(row: Row, expected: Sequence[str]) -> bool:
    keys = {key(name) for name in expected if not name.isdecimal()} - {""}
    return bool(keys) and any(key(as_text(cell)) in keys for cell in row)


def _are_comments(rows: Sequence[Row]) -> bool:
    """A hashtag has no space after its mark."""
    return all(re.match(r"#+(\s|$)", as_text(row[0])) for row in rows)


def _is_index(header: Row, width: int) -> bool:
    """Whether only a header's first names are blank, as above a pandas index of several levels."""
    blank = list(map(is_blank, header))
    return len(header) == width and blank == sorted(blank, reverse=True)


def _filled(row: Row) -> int:
    return sum(not is_blank(cell) for cell in row)


def _column(body: Sequence[Row], position: int) -> list[Cell]:
    return [row[position] for row in body if position < len(row) and not is_blank(row[position])]


def _word_counts(cells: Sequence[Cell]) -> list[int]:
    return [len(as_text(cell).split()) for cell in cells] or [0]


def _quoted(rows: Sequence[Row]) -> str:
    return " ".join(as_text(cell).strip() for row in rows for cell in row if not is_blank(cell))[:200]


def _is_name(text: str, most_words: int) -> bool:
    return bool(_NAME.fullmatch(text)) and len(text.split()) <= most_words


def _is_date(cell: Cell) -> bool:
    return bool(_DATE.fullmatch(as_text(cell)))


def _is_value(cell: Cell) -> bool:
    return (
        not isinstance(cell, str)
        or as_number(cell) is not None
        or as_answer(cell) is not None
        or _is_date(cell)
    )
