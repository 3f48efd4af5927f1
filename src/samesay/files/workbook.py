"""Excel and OpenDocument workbooks in, Excel workbooks out."""

import datetime
import io
import math
import re
import tempfile
import zipfile
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import partial
from typing import IO, Any

from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

from samesay.errors import InputError
from samesay.files.cells import Cell, NumberedRow, as_text, folded, is_missing
from samesay.files.sources import parsing
from samesay.files.table import Table

MAX_UNPACKED_BYTES = 1_000_000_000
MAX_SHEET_CELLS = 50_000_000

# Excel's own limits.
_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARACTERS = 32_767
_EXACT_INTEGERS = 10**15

_FILLED_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]+)(\d+)"[^>]*(?<!/)>')
_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


class SheetRows:
    """The rows of one sheet, numbered as the spreadsheet numbers them."""

    def __init__(self, stream: IO[bytes], name: str, sheet: str | None) -> None:
        self._name = name
        self.remarks: list[str] = []
        with parsing(name, "a workbook"):
            content = stream.read(MAX_UNPACKED_BYTES)
            if content.startswith(b"PK"):
                _check_size(content, name)
            book = CalamineWorkbook.from_filelike(io.BytesIO(content))
            load = partial(book.get_sheet_by_name, load_merged_cells=False)
            if sheet is not None:
                self._sheet = load(_named(book.sheet_names, sheet, name))
                return
            sheets = [
                load(entry.name)
                for entry in book.sheets_metadata
                if entry.typ == SheetTypeEnum.WorkSheet and entry.visible == SheetVisibleEnum.Visible
            ]
        filled = [found for found in sheets if found.height]
        if not filled:
            raise InputError(f"{name} is empty.")
        self._sheet, listed = filled[0], ", ".join(f"'{found.name}'" for found in filled)
        if any(found.height > self._sheet.height for found in filled):
            raise InputError(f"{name} has several sheets: {listed}. Choose one with --sheet.")
        if len(filled) > 1:
            self.remarks.append(
                f"{name}: reading only the first of the sheets {listed}; --sheet picks another."
            )

    def __iter__(self) -> Iterator[NumberedRow]:
        with parsing(self._name, "a workbook"):
            rows: Iterable[Any] = self._sheet.iter_rows(preserve_errors=True) if self._sheet.height else ()
            for number, row in enumerate(rows, 1):
                yield number, [_as_shown(cell) for cell in row]


def _as_shown(cell: Cell) -> Cell:
    """A workbook stores 7 as 7.0, and #N/A as an object."""
    if isinstance(cell, CellError):
        return cell.value
    return (
        int(cell) if isinstance(cell, float) and cell.is_integer() and abs(cell) < _EXACT_INTEGERS else cell
    )


def _named(names: list[str], wanted: str, file: str) -> str:
    choices = {str(number): name for number, name in enumerate(names, 1)} | {
        folded(name): name for name in names
    }
    if folded(wanted) not in choices:
        raise InputError(f"{file} has no sheet '{wanted}'. Its sheets are {', '.join(map(repr, names))}.")
    return choices[folded(wanted)]


def _check_size(content: bytes, name: str) -> None:
    """The reader allots memory to a sheet's whole rectangle, so one far-off cell could exhaust it."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(
                f"{name} unpacks to over {MAX_UNPACKED_BYTES:,} bytes. Save it as CSV or Parquet."
            )
        for part in (part for part in archive.namelist() if "sheet" in part and part.endswith(".xml")):
            height, widest, tail = 0, b"A", b""
            with archive.open(part) as xml:
                while block := xml.read(1 << 20):
                    if cells := _FILLED_CELL.findall(tail + block):
                        letters, rows = map(set, zip(*cells, strict=True))
                        height = max(height, *map(int, rows))
                        widest = max(widest, *letters, key=lambda column: (len(column), column))
                    tail = block[-200:]
            width = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(widest)))
            if height * width > MAX_SHEET_CELLS:
                raise InputError(
                    f"{name} has a sheet that reaches column {widest.decode()} and row {height}, past the "
                    f"limit of {MAX_SHEET_CELLS:,} cells. Clear any stray cell far from the table."
                )


def check_fits(table: Table, rows_before: int = 0) -> None:
    """Refuse what Excel would cut short."""
    advice = "Write .csv or .parquet instead."
    if rows_before + len(table) > _MAX_ROWS or len(table.columns) > _MAX_COLUMNS:
        raise InputError(f"A sheet holds {_MAX_ROWS:,} rows of {_MAX_COLUMNS:,} columns at most. {advice}")
    for position, row in enumerate(table.rows):
        for column, cell in enumerate(row):
            if len(as_text(cell)) > _MAX_CELL_CHARACTERS:
                raise InputError(
                    f"{table.where(position, column)}: a cell in Excel holds {_MAX_CELL_CHARACTERS:,} "
                    f"characters at most. {advice}"
                )


def write_workbook(stream: IO[bytes], tables: Iterable[Table]) -> None:
    import xlsxwriter

    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        xlsxwriter.Workbook(stream, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True}) as book,
    ):
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": style}) for kind, style in _DATE_FORMATS.items()}
        written = 0
        for index, table in enumerate(tables):
            check_fits(table, written)
            if not index:
                _start_sheet(sheet, table, book.add_format({"bold": True}))
            for row in table.rows:
                written += 1
                for column, cell in enumerate(row):
                    _write_cell(sheet, written, column, cell, formats)


def _start_sheet(sheet: Any, table: Table, bold: Any) -> None:
    from rich.cells import cell_len

    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, bold)
    for column, name in enumerate(table.columns):
        widest = max(
            cell_len(as_text(cell)[:60]) for cell in [name, *(row[column] for row in table.rows[:200])]
        )
        sheet.set_column(column, column, min(max(widest + 2, 9), 60))
        _write_cell(sheet, 0, column, name, {})


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, formats: dict[Any, Any]) -> None:
    if is_missing(cell) or cell == "":
        return
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif _excel_keeps_number(cell):
        sheet.write_number(row, column, cell)
    elif type(cell) in formats and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
        sheet.write_datetime(row, column, cell, formats[type(cell)])
    elif (text := as_text(cell).encode(errors="backslashreplace").decode()).startswith("<r>"):
        # XlsxWriter would paste such a string into the sheet's XML as it stands.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)


def _excel_keeps_number(cell: Cell) -> bool:
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= 15
    return (
        math.isfinite(cell)
        if isinstance(cell, float)
        else isinstance(cell, int) and abs(cell) < _EXACT_INTEGERS
    )
