"""Writing Excel workbooks."""

import datetime
import io
import math
import tempfile
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from functools import cache
from itertools import zip_longest
from typing import IO, Any

from samesay.errors import InputError
from samesay.files.cells import EXACT_INTEGERS, Cell, as_text, as_unicode
from samesay.files.table import Table

# Excel's own limits.
_MAX_ROWS = 1_048_575
_MAX_COLUMNS = 16_384
_MAX_LINKS = 65_530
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

    # An archive that fails on a full disk complains again when it is collected, so it is made in memory.
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch, "use_zip64": True})
        sheet = book.add_worksheet()
        try:
            _fill(book, sheet, tables)
            book.close()
        except xlsxwriter.exceptions.FileCreateError as error:
            raise error.args[0] from None
        finally:
            with suppress(OSError):
                sheet.row_data_fh.close()
    stream.write(packed.getbuffer())


def _fill(book: Any, sheet: Any, tables: Iterable[Table]) -> None:
    formats = cache(lambda code: code and book.add_format({"num_format": code}))
    written = 0
    for index, table in enumerate(tables):
        check_fits(table, written)
        if not index:
            _start_sheet(sheet, table, book.add_format({"bold": True}))
        for row, styles in zip(table.rows, table.styles or [()] * len(table), strict=True):
            written += 1
            for column, (cell, style) in enumerate(zip_longest(row, styles)):
                code = (style and style.number_format) or _DATE_FORMATS.get(type(cell))
                look = formats(code)
                if style and style.link and sheet.hlink_count < _MAX_LINKS:
                    sheet.write_url(written, column, style.link, string="")
                    look = look or book.get_default_url_format()
                _write_cell(sheet, written, column, cell, look)


def _start_sheet(sheet: Any, table: Table, bold: Any) -> None:
    from rich.cells import cell_len

    sheet.freeze_panes(1, 0)
    sheet.set_row(0, None, bold)
    for column, name in enumerate(table.columns):
        widest = max(
            cell_len(as_text(cell)[:60]) for cell in [name, *(row[column] for row in table.rows[:200])]
        )
        sheet.set_column(column, column, min(max(widest + 2, 9), 60))
        _write_cell(sheet, 0, column, name)


def _write_cell(sheet: Any, row: int, column: int, cell: Cell, look: Any = None) -> None:
    if isinstance(cell, bool):
        sheet.write_boolean(row, column, cell, look)
    elif not isinstance(cell, str) and _excel_keeps_number(cell):
        sheet.write_number(row, column, cell, look)
    elif (
        type(cell) in _DATE_FORMATS
        and not getattr(cell, "tzinfo", None)
        and getattr(cell, "year", 1901) > 1900
    ):
        sheet.write_datetime(row, column, cell, look)
    elif text := as_unicode(cell):
        sheet.write_string(row, column, text, look)


def _excel_keeps_number(cell: Cell) -> bool:
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= 15
    return (
        math.isfinite(cell)
        if isinstance(cell, float)
        else isinstance(cell, int) and abs(cell) < EXACT_INTEGERS
    )
