"""CSV, TSV and plain lines: which separator a file has, and whether its quotes are syntax or text."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, as_number
from samesay.files.header import MOST_TITLES
from samesay.files.names import is_column_name, mark_names
from samesay.files.sources import MAX_LINE_CHARACTERS, TextFile
from samesay.files.table import MAX_COLUMNS, check_width

SUFFIX_SEPARATORS = {".csv": ",", ".tsv": "\t", ".tab": "\t"}

_LINES = "\uffff"  # Not a character, so a file separated by it has one column.
_SPELLED = {"tab": "\t", "\\t": "\t", "comma": ",", "semicolon": ";", "none": _LINES}
_SAMPLE_LINES = 300
_SAMPLE_CHARACTERS = 2_000_000
_DECLARATION = re.compile(r'"?sep=(.)"?[\r\n]+')
_MARKDOWN_RULE = re.compile(r"\s*+(?::?--++:?\s*+)?")
_NEEDS_QUOTES = re.compile(r'["\t\r\n]')
_QUOTED = re.compile(r'"((?:[^"]|"")*+)"')

# A spreadsheet runs a cell that starts like this, unless an apostrophe comes first.
_FORMULA = re.compile(r"'*+(?:[\t\r]|\s*+[-=+@－＝＋＠])")
_SIGNED_NUMBER = re.compile(r"[-+](?:[0-9]*+[.,])?[0-9]++(?:[eE][-+]?[0-9]+)?")


def guard_formula(text: str) -> str:
    """Keep a text from being run as a formula. Reading the file again takes the guard off."""
    return f"'{text}" if _FORMULA.match(text) and not _SIGNED_NUMBER.fullmatch(text) else text


def _unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and guard_formula(text[1:]) == text else text


class DelimitedRows:
    """The rows of a text file, each with the line on which it starts."""

    def __init__(self, text: TextFile, suffix: str, separator: str | None) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        self._text = text
        usual = SUFFIX_SEPARATORS.get(suffix)
        sample = list(_first_lines(text))
        if sample and sample[0].startswith("\0"):
            raise InputError(f"{text.name} is not a text file: it starts with a zero byte.")
        self._declared = _DECLARATION.fullmatch(sample[0]) if sample else None
        if separator is None:
            separator = self._declared[1] if self._declared else _find_separator(sample, usual)
        self._separator = _SPELLED.get(separator.lower(), separator)
        if len(self._separator) != 1 or self._separator in '"\r\n':
            raise InputError(f"A separator is one character, tab or none, not '{separator}'.")
        self._guarded = self._separator != _LINES or suffix != ".txt" or text.marked
        self._padded = self._separator in ",;|" and _is_punctuation(sample, self._separator)
        self._quoted = self._separator not in ("\t", _LINES) or self._quotes_are_syntax(usual)

    def __iter__(self) -> Iterator[NumberedRow]:
        reader = self._reader(self._quoted)
        number = 1
        try:
            for row in reader:
                if len(row) > MAX_COLUMNS:
                    check_width(self._text.name, len(row))
                if number > MOST_TITLES or not self._is_syntax(number, row):
                    guarded = self._guarded and "'" in "".join(row)
                    yield number, list(map(_unguard, row)) if guarded else row
                number = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self._text.name}, row {number}: a quoted cell does not end properly ({error}). "
                'Put the whole cell in quotes, and write a quote inside it as "".'
            ) from None

    def _is_syntax(self, number: int, row: list[str]) -> bool:
        """Whether a row only declares the separator, or underlines the header of a Markdown table."""
        if number == 1:
            return bool(self._declared)
        return self._separator == "|" and all(map(_MARKDOWN_RULE.fullmatch, row))

    def _reader(self, quoted: bool) -> Any:
        quoting: Any = csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE
        return csv.reader(
            self._text, delimiter=self._separator, quoting=quoting, skipinitialspace=self._padded, strict=True
        )

    def _quotes_are_syntax(self, usual: str | None) -> bool:
        """Spreadsheets quote the cells of a TSV file; in data sets such as KorSTS a quote is just text."""
        widths: Counter[int] = Counter()
        stray = needed = False
        lines_with_quotes = quotes = 0
        for line in filter(str.strip, self._text):
            widths[line.count(self._separator)] += 1
            if '"' not in line:
                continue
            lines_with_quotes += 1
            quotes += line.count('"')
            for cell in line.rstrip("\r\n").split(self._separator):
                if quoted := _QUOTED.fullmatch(cell):
                    needed |= any(mark in quoted[1] for mark in ',;"')
                else:
                    stray |= '"' in cell
        if not lines_with_quotes:
            return False
        if not stray:
            return needed or usual == "," or lines_with_quotes >= max(2, widths.total() - 1)
        # Stray quotes are syntax if they wrap tabs or line breaks, which mostly leave lines of odd widths.
        by_spreadsheet = needed or self._text.marked
        if usual != "," and len(widths) == 1 and not by_spreadsheet:
            return False
        rows, exact = self._read_as_quoted(quotes)
        if rows and _oddities(rows) == _oddities(widths):
            return (exact and by_spreadsheet) or (usual == "," and self._separator == _LINES)
        return bool(rows) and _oddities(rows) < _oddities(widths)

    def _read_as_quoted(self, quotes: int) -> tuple[Counter[int], bool]:
        """How wide the rows then are, and whether a spreadsheet would write just these many quotes."""
        widths: Counter[int] = Counter()
        try:
            for row in filter(None, self._reader(quoted=True)):
                widths[len(row) - 1] += 1
                quotes -= sum(2 + 2 * cell.count('"') for cell in row if _NEEDS_QUOTES.search(cell))
        except csv.Error:
            return Counter(), False
        return widths, not quotes


def _first_lines(text: TextFile) -> Iterator[str]:
    room = _SAMPLE_CHARACTERS
    for line in islice(filter(str.strip, text), _SAMPLE_LINES):
        yield line[: _SAMPLE_CHARACTERS // 10]
        if (room := room - len(line)) < 0:
            return


def _oddities(widths: Counter[int]) -> int:
    return widths.total() - max(widths.values(), default=0)


def _split(sample: Iterable[str], separator: str) -> list[list[str]]:
    return [row for row in csv.reader(sample, delimiter=separator, skipinitialspace=True) if row]


def _is_punctuation(sample: list[str], separator: str) -> bool:
    """Whether the separator only ever comes before a space or marks thousands, as in prose."""
    mark = re.escape(separator)
    return not re.search(rf"{mark}(?!\s|(?<=\d,)\d{{3}}(?![\d.]))", _QUOTED.sub("x", "".join(sample)))


def _find_separator(sample: list[str], usual: str | None) -> str:
    """The mark that cuts the most rows into the same number of cells, unless it is only punctuation."""
    best, best_merit = _LINES, (False, 0.0)
    for separator in "\t;,|":
        rows = _split(sample, separator)
        if separator == "\t":
            rows = max(rows, [line.split("\t") for line in sample], key=_evenness)
        if not (evenness := _evenness(rows)):
            continue
        titles = next(position for position, row in enumerate(rows) if len(row) > 1)
        named = any(mark_names(rows[titles])) and max(map(len, rows[titles])) <= 40
        if not named and any(is_column_name(row[0]) for row in rows[:titles]):
            continue  # The header of a single column.
        if named or separator in ("\t", usual):
            plausible = (named and titles <= MOST_TITLES) or evenness > 0.5
        else:
            numeric = (
                all(as_number(row[-1]) is not None for row in rows[titles + 1 :]) and len(rows) > titles + 1
            )
            prose = _is_punctuation(sample[titles:], separator) and separator != "|" and not numeric
            plausible = evenness >= 0.9 and not prose
        if plausible and (named, evenness) > best_merit:
            best, best_merit = separator, (named, evenness)
    return best


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the usual width, if that is over one. A few titles may come first."""
    widths = [len(row) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0
    usual = max(counts, key=lambda width: (counts[width], width))
    titles = min(widths.index(usual), MOST_TITLES, counts[usual] - 1)
    return counts[usual] / (len(widths) - titles)
