"""Tables in HTML, which is what the "Excel download" of many office systems holds."""

from collections.abc import Iterator
from html.parser import HTMLParser

from samesay.errors import InputError
from samesay.files.cells import NumberedRow, Row
from samesay.files.sources import TextFile
from samesay.files.table import check_width

SUFFIXES = (".xls", ".html", ".htm")

_MAX_LINE_CHARACTERS = 200_000_000  # A program may write the whole page on one line.
_PIECE, _LONGEST_TAG = 8_192, 200_000
_BREAKS = ("br", "p", "div", "li")


def looks_like_html(text: TextFile) -> bool:
    start = next(filter(str.strip, text.lines(_MAX_LINE_CHARACTERS)), "").lstrip()
    return start.startswith(("<", "MIME-Version:"))


class HtmlRows:
    """The rows of a page's tables, one after another, as a spreadsheet would show them."""

    def __init__(self, text: TextFile) -> None:
        self._text = text

    def __iter__(self) -> Iterator[NumberedRow]:
        name = self._text.name
        page = _Page(name)
        for piece in self._pieces():
            try:
                page.feed(piece)
            except AssertionError:  # How the parser refuses a malformed declaration.
                raise InputError(f"{name} is damaged: line {page.getpos()[0]} is not HTML.") from None
            if len(page.rawdata) > _LONGEST_TAG:
                raise InputError(f"{name} is damaged: a tag on line {page.getpos()[0]} does not end.")
            yield from page.rows
            page.rows.clear()
        if not page.number:
            raise InputError(
                f"{name} has no table that samesay reads. Open it in Excel and save it as .xlsx."
            )
        if page.open_tables > 0:
            raise InputError(f"{name} is cut short: its table does not end.")

    def _pieces(self) -> Iterator[str]:
        pending = ""
        for line in self._text.lines(_MAX_LINE_CHARACTERS):
            if not pending and line.startswith("MIME-Version:"):
                return
            pending += line
            if len(pending) > _PIECE:
                yield from (pending[at : at + _PIECE] for at in range(0, len(pending), _PIECE))
                pending = ""
        yield pending


class _Page(HTMLParser):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.rows: list[NumberedRow] = []
        self.number = self.open_tables = 0
        self._name = name
        self._row: Row = []
        self._lines: list[list[str]] | None = None
        self._size = 1, 1
        self._spans: dict[int, tuple[int, str]] = {}
        """For a column, the last row that a cell above reaches, and what that cell shows there."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.open_tables += tag == "table"
        if tag == "tr":
            self._end_row()
            self.number += 1
        elif tag in ("td", "th"):
            self._end_cell()
            given = dict(attrs)
            self._lines, self._size = [[]], (_span(given.get("rowspan")), _span(given.get("colspan")))
        elif tag in _BREAKS and self._lines is not None:
            self._lines.append([])

    def handle_endtag(self, tag: str) -> None:
        self.open_tables -= tag == "table"
        if tag in ("tr", "table"):
            self._end_row()
        elif tag in ("td", "th"):
            self._end_cell()

    def handle_data(self, data: str) -> None:
        if self._lines is not None and not self.cdata_elem:
            self._lines[-1].append(data)

    def _end_cell(self) -> None:
        if self._lines is None:
            return
        text = "\n".join(" ".join("".join(line).split()) for line in self._lines).strip()
        self._lines = None
        self._fill_from_above()
        height, width = self._size
        for shown in [text, *[""] * (width - 1)]:
            self._spans[len(self._row)] = self.number + height - 1, shown
            self._row.append(shown)
        check_width(self._name, len(self._row))

    def _fill_from_above(self) -> None:
        while (span := self._spans.get(len(self._row))) and span[0] >= self.number:
            self._row.append(span[1])

    def _end_row(self) -> None:
        self._end_cell()
        if self._row:
            self._fill_from_above()
            self.rows.append((self.number, self._row))
            self._row = []


def _span(value: str | None) -> int:
    return max(1, int(value)) if value and value.isdecimal() and len(value) <= 4 else 1
