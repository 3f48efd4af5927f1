"""Telling a file's format, from its first bytes and its name, and giving it to that format's parser."""

from functools import partial
from typing import IO

from samesay.errors import InputError
from samesay.files import html_rows, json_rows
from samesay.files.delimited import SUFFIX_SEPARATORS, DelimitedRows
from samesay.files.layout import Grid, find_table
from samesay.files.options import ReadOptions
from samesay.files.sources import ZIP_START, TextFile, first_bytes, format_suffix
from samesay.files.tablefile import NoRows, TableFile

_WORKBOOK_STARTS = (ZIP_START, b"\xd0\xcf\x11\xe0")
_BINARY_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".ods", ".parquet", ".pq")
# These could pass for text.
_OTHER_FORMATS = {
    b"%PDF-": "a PDF document",
    b"{\\rtf": "an RTF document",
    b"\x80\x04\x95": "a pickle",
    b"\x80\x05\x95": "a pickle",
}


def open_stream(stream: IO[bytes], name: str, options: ReadOptions) -> TableFile:
    start, suffix = first_bytes(stream), format_suffix(name)
    if not start:
        raise NoRows(f"{name} is empty.")
    if start.startswith(b"PAR1\x15") or (start.startswith(b"PAR1") and suffix in _BINARY_SUFFIXES):
        from samesay.files.parquet import parquet_chunks

        return TableFile(name, partial(parquet_chunks, stream, name), [])
    if start.startswith(_WORKBOOK_STARTS):
        from samesay.files.sheets import SheetRows

        sheet = SheetRows(stream, name, options.sheet, options.max_bytes)
        return find_table(Grid(name, sheet, sheet.styles), options, sheet.remarks)
    for signature, kind in _OTHER_FORMATS.items():
        if start.startswith(signature):
            raise InputError(f"{name} is {kind}, not a table that samesay reads. Save it as CSV or Parquet.")
    if suffix in _BINARY_SUFFIXES:
        raise InputError(
            f"{name} is damaged, or is not a table: it starts with {start!r}. "
            "If document security (DRM) software locks it, save an unlocked copy."
        )
    return _open_text(TextFile(stream, name, options.encoding), suffix, options)


def _open_text(text: TextFile, suffix: str, options: ReadOptions) -> TableFile:
    name, remarks = text.name, []
    if not options.encoding and not text.encoding.startswith("utf"):
        remarks.append(f"{name}: reading it as {text.encoding.upper()}; --encoding sets another encoding.")
    if suffix in html_rows.SUFFIXES and html_rows.looks_like_html(text):
        return find_table(Grid(name, html_rows.html_rows(text)), options, remarks)
    unnamed = suffix not in SUFFIX_SEPARATORS and options.separator is None
    if suffix in json_rows.SUFFIXES or (unnamed and json_rows.looks_like_json(text)):
        records = json_rows.JsonRows(text, suffix, options.sheet, options.names)
        return TableFile(
            name, partial(Grid(name, records).chunks, records.columns), remarks + records.remarks
        )
    rows = DelimitedRows(text, suffix, options)
    return find_table(Grid(name, rows, is_list=rows.is_list, may_be_list=rows.may_be_list), options, remarks)
