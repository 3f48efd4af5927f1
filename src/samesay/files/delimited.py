"""CSV, TSV and plain lines: which separator a file has, and whether its quotes are syntax or text.

The standard library's parser reads the rows. The libraries' own sniffers are not used, as they cut a list
of sentences at its commas and take its first line for a header.
"""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Any

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, as_number
from samesay.files.header import MOST_TITLES, has_names
from samesay.files.names import is_column_name
from samesay.files.options import ReadOptions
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


class DelimitedRows:
    """The rows of a text file, each with the line on which it starts."""

    def __init__(self, text: TextFile, suffix: str, options: ReadOptions) -> None:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        self._text = text
        usual, separator = SUFFIX_SEPARATORS.get(suffix), options.separator
        sample = list(_first_lines(text))
        if sample and sample[0].startswith("\0"):
            raise InputError(f"{text.name} is not a text file: it starts with a zero byte.")
        self._declared = _DECLARATION.fullmatch(sample[0]) if sample else None
        if separator is None:
            separator = self._declared[1] if self._declared else _find_separator(sample, usual, options)
        self._separator = _SPELLED.get(separator.lower(), separator)
        if len(self._separator) != 1 or self._separator in '"\r\n':
            raise InputError(f"A separator is one character, tab or none, not '{separator}'.")
        self.is_list = self._separator == _LINES and usual is None
        self.may_be_list = self._separator in ",;|" and not (options.separator or self._declared)
        self._padded = self._separator in ",;|" and _punctuation_share(sample, self._separator) == 1
        # In a typed list, quotes are text. What a program saved has a byte-order mark or, piped, a header.
        saved = text.marked or (
            suffix != ".txt" and bool(sample) and is_column_name(sample[0].strip('"\r\n'))
        )
        self._quoted = self._separator not in ("\t", _LINES) or (
            (saved or not self.is_list) and self._quotes_are_syntax(usual)
        )

    def __iter__(self) -> Iterator[NumberedRow]:
        reader = self._reader(self._quoted)
        number, tabular = 1, 0
        try:
            for row in reader:
                if len(row) > MAX_COLUMNS:
                    check_width(self._text.name, len(row))
                tabular += len(row) > 1
                rule = tabular == 2 and self._separator == "|" and all(map(_MARKDOWN_RULE.fullmatch, row))
                if not rule and not (number == 1 and self._declared):
                    yield number, row
                number = reader.line_num + 1
        except csv.Error as error:
            raise InputError(
                f"{self._text.name}, row {number}: a quoted cell does not end properly ({error}). "
                'Put the whole cell in quotes, and write a quote inside it as "".'
            ) from None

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


def _punctuation_share(sample: list[str], separator: str) -> float:
    """How often a mark stands as it does in prose: beside a space, between thousands or in a smiley."""
    text, mark = _QUOTED.sub("x", "".join(sample)), re.escape(separator)
    prose = rf"{mark} |(?<= ){mark}|(?<=\d),(?=\d{{3}}(?![\d.]))|;(?=-?[)(]\W)|(?<=\S){mark}(?=\t)"
    ends = len(re.findall(rf"(?<![ ]){mark}(?=[\r\n]|$)", text))  # An empty last cell tells nothing.
    return len(re.findall(prose, text)) / max(text.count(separator) - ends, 1)


def _find_separator(sample: list[str], usual: str | None, options: ReadOptions) -> str:
    """The mark that cuts the most rows into the same number of cells, unless it is only punctuation."""
    best, best_merit = _LINES, (False, 0.0)
    for separator in "\t;,|":
        rows = _split(sample, separator)
        if separator == "\t":
            rows = max(rows, [line.split("\t") for line in sample], key=_evenness)
        if not (evenness := _evenness(rows)):
            continue
        titles = next(position for position, row in enumerate(rows) if len(row) > 1)
        named = has_names(rows[titles:], options.names)
        if not named and any(is_column_name(row[0]) for row in rows[:titles]):
            continue  # The header of a single column.
        if named and titles <= MOST_TITLES and (evenness > 0.5 or not _is_prose(sample, rows, separator)):
            plausible = True
        elif separator == "\t":
            plausible = evenness > 0.5
        else:
            even = evenness > 0.5 if separator == usual else evenness >= 0.9
            plausible = even and (
                bool(options.header) or not _is_prose(sample[titles:], rows[titles:], separator)
            )
            # Lines that end in ";;" have nothing beyond their first cell.
            plausible &= separator == usual or any(cell.strip() for row in rows for cell in row[1:])
        if plausible and (named, evenness) > best_merit:
            best, best_merit = separator, (named, evenness)
    return best


def _is_prose(sample: list[str], rows: list[list[str]], separator: str) -> bool:
    """Whether a mark is punctuation, and no quoted cells, ratings or Markdown bars show a table."""
    rated = len(rows) > 1 and all(len(row) > 2 and as_number(row[-1]) is not None for row in rows[1:])
    quoted = any(re.search(rf'"{re.escape(separator)} ?"', line) for line in sample)
    barred = all(line.startswith("|") for line in sample)
    return _punctuation_share(sample, separator) >= 0.5 and not (rated or quoted or barred)


def _evenness(rows: list[list[str]]) -> float:
    """The share of rows that have the usual width, if that is over one. A few titles may come first."""
    widths = [len(row) for row in rows]
    counts = Counter(width for width in widths if width > 1)
    if not counts:
        return 0
    usual = max(counts, key=lambda width: (counts[width], width))
    titles = min(widths.index(usual), MOST_TITLES, counts[usual] - 1)
    return counts[usual] / (len(widths) - titles)
