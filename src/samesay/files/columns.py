"""Finding the columns that a command needs, by flag, by name or by what they hold.

Each function takes the user's choices, as names or as numbers from 1, and returns positions from 0.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from samesay.errors import InputError
from samesay.files import names
from samesay.files.cells import as_answer, as_number, as_text, ends_as_sentence, is_blank
from samesay.files.ratings import is_unrated
from samesay.files.table import Table

_SAMPLE_ROWS = 500
_LETTER = re.compile(r"[^\W\d_]|[\U0001f000-\U0001faff]")
_OUR_SCORE = re.compile(r"(samesay_)?score(_\d+)?")
_CODE = re.compile(r"(?a:https?://\S+|\S+@\S+|[\w.:/-]*\d[\w.:/-]*)|[\d\W년월일시분초오전후APMT]+")


class _Column:
    """What the name and first cells of a column say of it."""

    def __init__(self, table: Table, position: int) -> None:
        self.position = position
        self.name = table.columns[position]
        self.key = names.key(self.name)
        self.cells = [row[position] for row in table.rows[:_SAMPLE_ROWS] if not is_blank(row[position])]
        self.texts = [as_text(cell).strip() for cell in self.cells]

    def _mostly(self, test: Callable[..., object]) -> bool:
        return sum(bool(test(cell)) for cell in self.cells) * 2 > len(self.cells)

    def is_wordy(self) -> bool:
        def wordy(cell: object) -> bool:
            if not isinstance(cell, str):
                return False
            text = cell.strip()[:200]
            return bool(_LETTER.search(text)) and not (re.search(r"[\d@/]", text) and _CODE.fullmatch(text))

        return self._mostly(wordy)

    def is_prose(self) -> bool:
        return self._mostly(lambda cell: " " in as_text(cell).strip())

    def is_category(self) -> bool:
        return self.repeats() and median(len(text.split()) for text in self.texts) <= 3

    def holds_sentences(self) -> bool:
        """Unlike a column of names or states, whose repeats are no duplicates."""
        unspaced = bool(self.texts) and median(len(re.sub(r"[ -~]", "", text)) for text in self.texts) > 4
        few_values = len(set(self.texts)) * 20 <= len(self.texts)
        terse = self.is_category() and not self._mostly(ends_as_sentence)
        state = terse or few_values or names.ends_in(self.name, names.STATE)
        return (self.is_prose() or unspaced) and not state

    def repeats(self) -> bool:
        return 0 < len(set(self.texts)) <= len(self.texts) * 2 / 3

    def is_bookkeeping(self) -> bool:
        numbers = [as_number(cell) for cell in self.cells]
        counts = len(numbers) > 2 and all(a is not None and b == a + 1 for a, b in pairwise(numbers))
        return counts or names.ends_in(self.name.rstrip("12"), names.BOOKKEEPING)

    def is_rating(self) -> bool:
        given = [cell for cell in self.cells if not is_unrated(cell)]
        return 2 * sum(as_number(cell) is not None or as_answer(cell) is not None for cell in given) > len(
            given
        )

    def may_be_our_scores(self) -> bool:
        """Whether it has the name and range of the column that `samesay score` adds."""
        numbers = {as_number(cell) for cell in self.cells}
        in_range = all(number is not None and 0 <= number <= 1 for number in numbers)
        return bool(_OUR_SCORE.fullmatch(self.name)) and in_range and not numbers <= {0, 1}

    def is_our_scores(self) -> bool:
        """People's ratings have a few digits, or are means that come again and again."""
        fractions = [text for text in self.texts if as_number(text) not in (0, 1)]
        long = {text for text in fractions if 7 <= len(text) <= 13}
        return self.name.startswith("samesay_") or (
            self.may_be_our_scores() and 2 * len(long) > len(fractions)
        )


def find_text(table: Table, text: str | None = None, *, taken: Sequence[int] = ()) -> int:
    """The one column of texts. `text` is the user's choice, and `taken` the columns that have another use."""
    if text is not None:
        return find_column(table, text)
    if len(table.columns) == 1 and any(as_number(row[0]) is None for row in table.rows):
        return 0
    columns = _columns(table, taken)
    if table.may_be_list and not taken and all(column.is_wordy() for column in columns if column.cells):
        raise InputError(
            f"{table.name}: its lines may be whole texts or rows of {len(columns)} columns. "
            "Give --separator none to keep them whole, or choose a column with --text."
        )
    return _likely_text(table, columns)


def _likely_text(table: Table, columns: list[_Column]) -> int:
    named = [column for column in columns if column.key in names.TEXT]
    sentences = [column for column in columns if column.holds_sentences()]
    candidates = (
        [column for column in named if column.is_wordy() or not column.cells]
        or [column for column in _text_columns(sentences, 1) if names.ends_in(column.name, names.TEXT)]
        or _text_columns(sentences, 1)
        or named
    )
    if not candidates:
        raise InputError(
            f"{table.name}: no column holds sentences. {_listing(table)} Choose one with --text."
        )
    return _choose(table, candidates, 1, "the texts", "--text")[0]


def find_labelled(table: Table, text: str | None = None, label: str | None = None) -> tuple[int, int]:
    """A column of texts and the column of their class labels."""
    if label is not None:
        labels = find_column(table, label)
        return _distinct(table, find_text(table, text, taken=[labels]), labels)
    texts = find_text(replace(table, may_be_list=False), text)
    columns = _columns(table, [texts])
    classified = "nearest_label" in table.columns  # Then `label` may be the guess of `samesay classify`.
    others = [column for column in columns if column.cells and not column.is_bookkeeping()]
    candidates = (
        [column for column in columns if column.key in names.LABEL and not classified]
        or [column for column in columns if names.ends_in(column.name, names.CLASS)]
        or [column for column in others if column.repeats()]
        or others
    )
    return texts, _choose(table, candidates, 1, "the labels", "--label")[0]


def find_pair(
    table: Table, left: str | None = None, right: str | None = None, *, taken: Sequence[int] = ()
) -> tuple[int, int]:
    """Two columns of texts, to compare row by row."""
    given = [find_column(table, name) for name in (left, right) if name is not None]
    if len(given) == 2:
        return _distinct(table, *given)
    columns = _columns(table, taken)
    pairs = [pair for pair in _named_pairs(columns) if set(given) <= {column.position for column in pair}]
    if len(pairs) > 1:
        pairs = [pair for pair in pairs if all(column.is_wordy() for column in pair)]
    rest = [column for column in columns if column.position not in given]
    if pairs:
        candidates = [column for pair in pairs for column in pair if column.position not in given]
    else:
        candidates = _text_columns(rest, 2 - len(given))
    flags = " and ".join(flag for flag, name in (("--left", left), ("--right", right)) if name is None)
    found = _choose(table, candidates, 2 - len(given), "the two texts", flags)
    first, second = found + given if right is not None else given + found
    return first, second


def find_rated_pair(
    table: Table, left: str | None = None, right: str | None = None, rating: str | None = None
) -> tuple[int, int, int]:
    """Two columns of texts, and the column of people's ratings or yes/no labels."""
    if rating is not None:
        ratings = find_column(table, rating)
        return (*find_pair(table, left, right, taken=[ratings]), ratings)
    pair = find_pair(table, left, right)
    columns = [column for column in _columns(table, pair) if not column.is_our_scores()]
    rated = [column for column in columns if column.is_rating()]
    named = [column for column in columns if column.key in names.RATING]
    if any(column.may_be_our_scores() for column in named):  # Then its name does not settle the matter.
        named += [column for column in rated if column not in named and not column.is_bookkeeping()]
    candidates = (
        [column for column in named if column.is_rating()]
        or [column for column in rated if names.ends_in(column.name, names.RATING)]
        or named
        or [column for column in rated if not column.is_bookkeeping()]
        or [column for column in rated if len(columns) == 1 and column.position > max(pair)]
    )
    return (*pair, _choose(table, candidates, 1, "the ratings", "--rating")[0])


def find_column(table: Table, wanted: str) -> int:
    """The column with this name, ignoring case and spacing, or with this number from 1."""
    for same in (str, names.key):
        found = [at for at, name in enumerate(table.columns) if same(wanted) and same(name) == same(wanted)]
        if len(found) > 1:
            raise InputError(
                f"{table.name} has {len(found)} columns called '{wanted}'. Give a number from 1."
            )
        if found:
            return found[0]
    if wanted.isdecimal() and len(wanted) < 9 and 1 <= int(wanted) <= len(table.columns):
        return int(wanted) - 1
    raise InputError(f"{table.name} has no column '{wanted}'. {_listing(table)}")


def _columns(table: Table, taken: Sequence[int]) -> list[_Column]:
    scored = any(map(_OUR_SCORE.fullmatch, table.columns))
    own = (at for at, name in enumerate(table.columns) if not (scored and names.ADDED.fullmatch(name)))
    return [_Column(table, position) for position in own if position not in taken]


def _text_columns(columns: list[_Column], count: int) -> list[_Column]:
    """The columns of words, narrowed to the most text-like for as long as `count` of them remain."""
    found = [
        column
        for column in columns
        if column.is_wordy() and column.key not in names.CLASS | names.RATING | names.BOOKKEEPING
        if column.is_prose() or not names.ends_in(column.name, names.CLASS | names.BOOKKEEPING)
    ]
    for test in (_Column.is_prose, lambda column: not column.is_category()):
        narrowed = list(filter(test, found))
        found = narrowed if len(narrowed) >= count else found
    return found


def _named_pairs(columns: list[_Column]) -> list[tuple[_Column, _Column]]:
    """Columns called `sentence1` and `sentence2` or the like, else `premise` and `hypothesis` or the like."""
    by_key = {column.key: column for column in columns}
    numbered = [
        (column, by_key[stem + second])
        for column in columns
        for first, second in names.SIDES
        if column.key.endswith(first) and (stem := column.key.removesuffix(first)) in names.TEXT
        if stem + second in by_key
    ]
    known = [(by_key[left], by_key[right]) for left, right in names.PAIRS if {left, right} <= by_key.keys()]
    return numbered or [pair for pair in known if not any(column.is_rating() for column in pair)]


def _choose(table: Table, candidates: list[_Column], count: int, what: str, flags: str) -> list[int]:
    if len(candidates) == count:
        if empty := [column.name for column in candidates if not column.cells]:
            raise InputError(f"{table.name}: column '{empty[0]}' is empty. Choose {what} with {flags}.")
        return [column.position for column in candidates]
    if len(candidates) < count:
        raise InputError(f"{table.name}: cannot find {what}. {_listing(table)} Choose with {flags}.")
    keys = table.keys
    listed = ", ".join(f"'{keys[column.position]:.40}'" for column in candidates[:20])
    raise InputError(f"{table.name}: {what} could be in any of the columns {listed}. Choose with {flags}.")


def _distinct(table: Table, first: int, second: int) -> tuple[int, int]:
    if first == second:
        raise InputError(f"{table.name}: two different columns are needed, not '{table.keys[first]}' twice.")
    return first, second


def _listing(table: Table) -> str:
    if len(table.columns) == 1:
        return f"It reads as one column, '{table.keys[0]:.40}'; if it has more, set --separator."
    listed = ", ".join(f"'{name:.40}'" for name in table.keys[:20])
    return f"Its columns are {listed}{', …' if len(table.columns) > 20 else ''}."
