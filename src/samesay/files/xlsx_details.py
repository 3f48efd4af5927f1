"""What calamine leaves out of an .xlsx sheet: number formats, long integers and unsaved formulas."""

import posixpath
import re
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

_HYPERLINK = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]', re.IGNORECASE)
_FORMULA_OR_LONG_NUMBER = re.compile(rb"[<:]f[ >]|v>-?\d{16}")
_SAFELY: dict[str, Any] = {"resolve_entities": False, "huge_tree": True}


class Detail(NamedTuple):
    number_format: str | int | None
    """A format's code, or the number of one of Excel's own."""
    integer: int | None
    """A whole number with more digits than a float keeps."""
    unsaved_formula: str | None
    link: str | None


def sheet_details(stream: IO[bytes], title: str) -> Iterator[tuple[int, dict[int, Detail]]]:
    """For each row that has any, its position and the details of its cells, by column."""
    archive = ZipFile(stream)
    if "xl/workbook.xml" not in archive.namelist():
        return
    book, formats = _parse(archive, "xl/workbook.xml"), _number_formats(archive)
    path = _sheet_path(archive, book, title)
    if not any(formats.values()) and not _FORMULA_OR_LONG_NUMBER.search(archive.read(path)):
        return
    # XlsxWriter saves 0 for each formula, and leaves the sums to Excel.
    placeholders = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    position = -1
    for _, row in etree.iterparse(archive.open(path), tag="{*}row", **_SAFELY):
        position, column, found = int(row.get("r", position + 2)) - 1, -1, {}
        for cell in row:
            column = _column(address) if (address := cell.get("r")) else column + 1
            plain_text = len(cell) == 1 and cell.get("t") in ("s", "inlineStr")
            if len(cell) and not plain_text and any(detail := _detail(cell, formats, placeholders)):
                found[column] = detail
        if found:
            yield position, found
        row.clear()


def _detail(cell: Any, formats: dict[str, str | int | None], placeholders: bool) -> Detail:
    parts = {child.tag[-2:].lstrip("}"): child.text or "" for child in cell}
    formula, value, numeric = parts.get("f"), parts.get("v", ""), cell.get("t", "n") == "n"
    unsaved = formula is not None and numeric and (not value or (placeholders and value == "0"))
    link = _HYPERLINK.match(formula) if formula else None
    return Detail(
        formats.get(cell.get("s", "0")) if numeric else None,
        int(value) if numeric and 15 < len(value) < 40 and value.lstrip("-").isdecimal() else None,
        f"={formula}" if unsaved else None,
        link[1] if link else None,
    )


def _number_formats(archive: ZipFile) -> dict[str, str | int | None]:
    """By the number of the cell style. The general format is None."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = _parse(archive, "xl/styles.xml")
    codes = {entry.get("numFmtId"): entry.get("formatCode") for entry in styles.iterfind("{*}numFmts/*")}
    numbers = (style.get("numFmtId", "0") for style in styles.iterfind("{*}cellXfs/*"))
    formats = (codes.get(number) or int(number) for number in numbers)
    return {str(at): None if found in (0, "General") else found for at, found in enumerate(formats)}


def _sheet_path(archive: ZipFile, book: Any, title: str) -> str:
    sheet = next(sheet for sheet in book.iterfind("{*}sheets/*") if sheet.get("name") == title)
    wanted = next(value for name, value in sheet.attrib.items() if name.endswith("}id"))
    targets = {link.get("Id"): link.get("Target") for link in _parse(archive, "xl/_rels/workbook.xml.rels")}
    return posixpath.normpath(posixpath.join("/xl", targets[wanted])).lstrip("/")


def _parse(archive: ZipFile, part: str) -> Any:
    return etree.fromstring(archive.read(part), etree.XMLParser(remove_comments=True, **_SAFELY))


def _column(address: str) -> int:
    """The position of the column in an address such as AB12."""
    position = 0
    for letter in address.rstrip("0123456789").upper():
        position = 26 * position + ord(letter) - ord("A") + 1
    return position - 1
