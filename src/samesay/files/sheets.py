"""Reading a sheet of an Excel or OpenDocument workbook."""

import pickle
import re
import zlib
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from decimal import Decimal
from functools import cache, lru_cache
from itertools import islice
from typing import IO, Any

import python_calamine as calamine

from samesay.errors import InputError
from samesay.files.cells import Cell, Formula, NumberedRow, Row, RowStyles, Style, folded
from samesay.files.isolated import DecoderError, isolated
from samesay.files.masks import masked

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000

_CELLS_AT_ONCE = 50_000
_LINK = re.compile(r"\w+://|mailto:")
_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
# Each of these costs another pass over a sheet, so a workbook is first searched for any sign of them.
_SIGNS = {
    "merges": rb"mergeCell",
    "links": rb"/hyperlink",
    "formats": rb'numFmtId(?!="0")',
    "formulas": rb"f>(?<=[/:]f>)",
    "long numbers": rb"v>-?\d{16}",
}
_BYTES_AT_ONCE, _LONGEST_SIGN = 1 << 20, 32
_TOO_LARGE = f"past the limit of {MAX_SHEET_CELLS:,} cells. Clear any stray cell far from the table."


class SheetRows:
    """The rows of one sheet, numbered as the spreadsheet numbers them, and kept compressed."""

    def __init__(self, stream: IO[bytes], name: str, sheet: str | None, max_bytes: int | None) -> None:
        unpacked, holds = _survey(stream, name, max_bytes or MAX_UNPACKED_BYTES)
        try:
            *self._batches, (self.remarks, self.styles) = isolated(
                _decode, stream, name, sheet, holds, unpacked=unpacked
            )
        except (DecoderError, MemoryError) as error:
            # The library allots memory to a sheet's whole rectangle, however empty.
            if isinstance(error, MemoryError) or "Cell limit" in str(error):
                raise InputError(
                    f"{name} has a sheet that is too large for memory, or {_TOO_LARGE}"
                ) from None
            if name.lower().endswith(".ods"):  # The library does not say which.
                raise InputError(f"{name} is damaged, has a password, or is {_TOO_LARGE}") from None
            raise InputError(f"{name} is damaged, or is not a workbook: {error}") from None

    def __iter__(self) -> Iterator[NumberedRow]:
        for batch in self._batches:
            yield from pickle.loads(zlib.decompress(batch))


def _survey(stream: IO[bytes], name: str, most_bytes: int) -> tuple[int, list[str]]:
    """A workbook's unpacked size, and which of the `_SIGNS` it may hold."""
    import zipfile

    archive = zipfile.ZipFile(stream) if stream.read(2) == b"PK" else None
    parts = archive.namelist() if archive else []
    if "word/document.xml" in parts:
        raise InputError(f"{name} is a Word document, not a table. `samesay compare` reads it.")
    size = sum(part.file_size for part in archive.infolist()) if archive else stream.seek(0, 2)
    if size > most_bytes:
        raise InputError(
            f"{name} unpacks to over the limit of {most_bytes:,} bytes. Save it as CSV or Parquet."
        )
    if not archive or "xl/workbook.xml" not in parts:
        return size, list(_SIGNS)
    found: set[str] = set()
    for part in archive.infolist():
        # The library names a password, and a shared string can only mislead.
        if part.flag_bits & 1 or not re.fullmatch(r"(?!.*sharedStrings).*\.(xml|rels)", part.filename):
            continue
        with archive.open(part) as content:
            block = b""
            while more := content.read(_BYTES_AT_ONCE):
                block = block[-_LONGEST_SIGN:] + more
                found |= {kind for kind in _SIGNS.keys() - found if re.search(_SIGNS[kind], block)}
    return size, list(found)


def _decode(stream: IO[bytes], name: str, wanted: str | None, holds: list[str]) -> Iterator[Any]:
    """Batches of rows, and then the remarks with the styles of the rows."""
    try:
        book = calamine.CalamineWorkbook.from_filelike(stream)
    except calamine.CalamineError as error:
        stream.seek(0)
        if isinstance(error, calamine.PasswordError) or _ENCRYPTED in stream.read():
            raise InputError(f"{name} has a password. Save a copy without one.") from None
        raise
    if wanted is None:
        sheet, remarks = _first_sheet(book, name, holds)
    else:
        sheet, remarks = _load(book, _named(book.sheet_names, wanted, name), holds), []
    if sheet is None or not sheet.end:
        yield remarks, {}
        return
    height, width = (last + 1 for last in sheet.end)
    if height * width > MAX_SHEET_CELLS:
        raise InputError(f"{name} has a sheet that reaches row {height:,} and column {width:,}, {_TOO_LARGE}")
    details = _Details(stream, sheet, name, holds)
    rows = _rows(sheet, details)
    while batch := list(islice(rows, 1 + _CELLS_AT_ONCE // width)):
        yield zlib.compress(pickle.dumps(batch), 1)
    yield remarks + details.remarks, details.styles


def _first_sheet(book: calamine.CalamineWorkbook, name: str, holds: list[str]) -> tuple[Any, list[str]]:
    """The first visible sheet that has cells, unless it may be only a cover for a longer one."""
    first, heights = None, {}
    for entry in book.sheets_metadata:
        if (
            entry.typ == calamine.SheetTypeEnum.WorkSheet
            and entry.visible == calamine.SheetVisibleEnum.Visible
        ):
            sheet = _load(book, entry.name, holds)
            if sheet.height:
                first, heights[entry.name] = first or sheet, sheet.height
    if first is None:
        return None, []
    listed = ", ".join(f"'{title}'" for title in heights)
    if max(heights.values()) > first.height:
        raise InputError(f"{name} has several sheets: {listed}. Choose one with --sheet.")
    remark = f"{name}: reading only the first of the sheets {listed}; --sheet picks another."
    return first, [remark] if len(heights) > 1 else []


def _load(book: calamine.CalamineWorkbook, title: str, holds: list[str]) -> calamine.CalamineSheet:
    """Only .xlsx gives its links, and .ods does not give its merged cells."""
    for asked in ("links" in holds, False):
        with suppress(calamine.MergedCellsNotSupported, calamine.HyperlinksNotSupported):
            return book.get_sheet_by_name(title, load_merged_cells="merges" in holds, load_hyperlinks=asked)
    return book.get_sheet_by_name(title, load_merged_cells=False)


def _named(names: list[str], wanted: str, file: str) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)} | {
        folded(name): name for name in names
    }
    if folded(wanted) not in choices:
        raise InputError(f"{file} has no sheet '{wanted}'. Its sheets are {', '.join(map(repr, names))}.")
    return choices[folded(wanted)]


class _Details:
    """Gives each row what a spreadsheet shows of it, and gathers the styles of its cells."""

    def __init__(self, stream: IO[bytes], sheet: Any, name: str, holds: list[str]) -> None:
        self.styles: dict[int, RowStyles] = {}
        self.remarks: list[str] = []
        self._name, self._left, self._shared = name, sheet.start[1], cache(lambda styles: styles)
        self._links: dict[int, dict[int, str]] = defaultdict(dict)
        with suppress(calamine.HyperlinksNotSupported, calamine.HyperlinksNotLoaded):
            for link in sheet.hyperlinks:
                (top, left), (bottom, _) = link.range
                for at in range(top, min(bottom, sheet.end[0]) + 1) if link.target else ():
                    self._links[at][left] = link.target + f"#{link.location}" * bool(link.location)
        self._details = {}
        if (values := "formulas" in holds or "long numbers" in holds) or "formats" in holds:
            from samesay.files.sheet_details import sheet_details

            for at, row in sheet_details(stream, sheet.name, values):
                self._details[at] = self._shared(tuple(row.items()))

    def apply(self, at: int, row: Row) -> None:
        if at not in self._details and at not in self._links:
            return
        links, formats = self._links.get(at, {}), {}
        for column, detail in self._details.get(at, ()):
            if (place := column - self._left) < 0:
                if detail.unsaved_formula:
                    raise self._unsaved(at)
                continue
            row += [""] * (place + 1 - len(row))
            if detail.unsaved_formula == "=":  # One that is shared with the cell above has no text.
                raise self._unsaved(at)
            if detail.unsaved_formula:
                row[place] = Formula(detail.unsaved_formula)
                self.remarks[:] = [f"{self._name}: formulas that have no saved value are kept as their text."]
            elif type(row[place]) is int:
                code = detail.number_format
                row[place] = detail.exact or row[place]
                if isinstance(code, str):
                    row[place] = masked(row[place], code) or row[place]
            if detail.link:
                links[column] = detail.link
            if detail.number_format and not isinstance(row[place], str):
                formats[column] = detail.number_format
        if links or formats:
            self.styles[at + 1] = _row_styles(self._left, tuple(formats.items()), tuple(links.items()))

    def _unsaved(self, at: int) -> InputError:
        return InputError(
            f"{self._name}, row {at + 1}: a formula has no saved value. Open the file in Excel and save it."
        )


@lru_cache(1024)
def _row_styles(
    left: int, formats: tuple[tuple[int, str | int], ...], links: tuple[tuple[int, str], ...]
) -> RowStyles:
    format_of, link_of = dict(formats), dict(links)
    columns = range(left, max([*format_of, *link_of]) + 1)
    return tuple(_style(format_of.get(column), link_of.get(column)) for column in columns)


def _style(number_format: str | int | None, link: str | None) -> Style | None:
    link = link if link is None or _LINK.match(link) else f"external:{link}"
    return Style(number_format, link) if number_format or link else None


def _rows(sheet: Any, details: _Details) -> Iterator[NumberedRow]:
    """The rows that have cells. A cell merged down several rows, as a category often is, is in each."""
    merged_from: dict[int, list[tuple[int, int]]] = defaultdict(list)
    with suppress(calamine.MergedCellsNotSupported, calamine.MergedCellsNotLoaded):
        for (top, left), (bottom, _) in sheet.merged_cell_ranges:
            merged_from[top].append((left - sheet.start[1], bottom))
    spans: dict[int, tuple[int, Cell]] = {}
    for at, cells in enumerate(sheet.iter_rows(preserve_errors=True)):
        row = [cell if type(cell) is str else _as_shown(cell) for cell in cells]
        details.apply(at, row)
        if row.count("") == len(row):
            continue
        for column, (bottom, cell) in spans.items():
            if at <= bottom and row[column] == "":
                row[column] = cell
        for column, bottom in merged_from.get(at, ()):
            if 0 <= column < len(row):
                spans[column] = bottom, row[column]
        yield at + 1, row


def _as_shown(cell: Cell) -> Cell:
    """A workbook stores 7 as 7.0, and #N/A as an object."""
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e21:
        return int(cell if abs(cell) < 2**53 else Decimal(repr(cell)))
    return cell.value if isinstance(cell, calamine.CellError) else cell
