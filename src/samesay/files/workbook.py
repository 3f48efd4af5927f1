"""Writing Excel workbooks."""

import datetime
import math
import tempfile
from collections.abc import Iterable
from decimal import Decimal
from typing import IO, Any

from samesay.errors import InputError
from samesay.files.cells import EXACT_INTEGERS, Cell, as_text, as_unicode
from samesay.files.table import Table

# Excel's own limits.
_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_CELL_CHARACTERS = 32_767

_DATE_FORMATS = {
    datetime.datetime: "yyyy-mm-dd hh:mm:ss",
    datetime.date: "yyyy-mm-dd",
    datetime.time: "hh:mm:ss",
    datetime.timedelta: "[h]:mm:ss",
}


def check_fits(table: Table, rows_before: int = 0) -> None:
    """Refuse what Excel would cut short."""
    advice = "Write .csv or .parquet instead."
    if rows_before + len(table) > _MAX_ROWS or len(table.columns) > _MAX_COLUMNS:
        raise InputError(f"A sheet holds {_MAX_ROWS:,} rows of {_MAX_COLUMNS:,} columns at most. {advice}")
    for position, row in enumerate(table.rows):
        for column, cell in enumerate(row):
            text = as_text(cell)
            if len(text) > _MAX_CELL_CHARACTERS // 2 and _excel_length(text) > _MAX_CELL_CHARACTERS:
                raise InputError(
                    f"{table.where(position, column)}: a cell in Excel holds {_MAX_CELL_CHARACTERS:,} "
                    f"characters at most. {advice}"
                )


def _excel_length(text: str) -> int:
    """An emoji counts twice."""
    return len(text.encode("utf-16-le", "backslashreplace")) // 2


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
        _write_text(sheet, 0, column, name)


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, formats: dict[Any, Any]) -> None:
    if isinstance(cell, str):
        _write_text(sheet, row, column, cell)
    elif isinstance(cell, bool):
        sheet.write_boolean(row, column, cell)
    elif _excel_keeps_number(cell):
        sheet.write_number(row, column, cell)
    elif type(cell) in formats and not getattr(cell, "tzinfo", None) and getattr(cell, "year", 1901) > 1900:
        sheet.write_datetime(row, column, cell, formats[type(cell)])
    else:
        _write_text(sheet, row, column, as_text(cell))


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if text:
        sheet.write_string(row, column, as_unicode(text))


def _excel_keeps_number(cell: Cell) -> bool:
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= 15
    return (
        math.isfinite(cell)
        if isinstance(cell, float)
        else isinstance(cell, int) and abs(cell) < EXACT_INTEGERS
    )
