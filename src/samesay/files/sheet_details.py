"""What calamine leaves out of a sheet: number formats, exact digits, links and unsaved formulas."""

import posixpath
import re
import sys
from collections.abc import Iterator
from typing import IO, Any, NamedTuple
from zipfile import ZipFile

from lxml import etree

_HYPERLINK = re.compile(r'HYPERLINK\("([^"]+)"\s*[,)]', re.IGNORECASE)
_CODE = re.compile(r"0[\d ()-]++|[\d (]++[)-][\d ()-]++")
_ODS = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_ODS_VALUE = "{urn:oasis:names:tc:opendocument:xmlns:office:1.0}value"
_ODS_LINK = "{http://www.w3.org/1999/xlink}href"
_SAFELY: dict[str, Any] = {"resolve_entities": False, "huge_tree": True}


class Detail(NamedTuple):
    number_format: str | int | None = None
    """A format's code, or the number of one of Excel's own."""
    exact: int | str | None = None
    """A whole number with more digits than a float keeps, or a code as it is shown."""
    unsaved_formula: str | None = None
    link: str | None = None


Details = Iterator[tuple[int, dict[int, Detail]]]


def sheet_details(stream: IO[bytes], title: str, values: bool) -> Details:
    """For each row that has any, its position and the details of its cells, by column.

    Without `values`, an .xlsx is known to have no formula or long number, so only its formats are read.
    """
    stream.seek(0)
    if stream.read(2) != b"PK":
        yield from _of_xls(stream, title)
    elif "xl/workbook.xml" in (archive := ZipFile(stream)).namelist():
        yield from _of_xlsx(archive, title, values)
    elif "content.xml" in archive.namelist():
        yield from _of_ods(archive, title)


def _of_xls(stream: IO[bytes], title: str) -> Details:
    import xlrd

    stream.seek(0)
    # Standard output, where its warnings would go, carries the rows to the parent process.
    options = {"formatting_info": True, "on_demand": True, "ignore_workbook_corruption": True}
    try:
        book = xlrd.open_workbook(file_contents=stream.read(), logfile=sys.stderr, **options)
        sheet = book.sheet_by_name(title)
    except Exception:  # It is stricter than calamine with the styles that other programs write.
        return
    formats = [book.format_map.get(style.format_key) if style.format_key else None for style in book.xf_list]
    for row in range(sheet.nrows):
        found = {}
        for column, cell in enumerate(sheet.row(row)):
            known = formats[cell.xf_index] if cell.ctype == xlrd.XL_CELL_NUMBER else None
            link = sheet.hyperlink_map.get((row, column))
            if known or link:
                found[column] = Detail(known and known.format_str, link=link and link.url_or_path)
        if found:
            yield row, found


def _of_ods(archive: ZipFile, title: str) -> Details:
    """OpenDocument saves what each cell shows, beside its value."""
    position = 0
    for _, row in etree.iterparse(archive.open("content.xml"), tag=f"{_ODS}table-row", **_SAFELY):
        if next(row.iterancestors(f"{_ODS}table")).get(f"{_ODS}name") == title:
            column, found = 0, dict[int, Detail]()
            for cell in row:
                number, repeats = cell.get(_ODS_VALUE, ""), int(cell.get(f"{_ODS}number-columns-repeated", 1))
                shown = "".join(cell.itertext()).strip() if number.isdecimal() else ""
                code = (
                    shown
                    if _CODE.fullmatch(shown) and re.sub(r"\D", "", shown).lstrip("0") == number
                    else None
                )
                links = (link.get(_ODS_LINK) for link in cell.iter("{*}a"))
                if any(detail := Detail(exact=code, link=next(links, None))):
                    found |= dict.fromkeys(range(column, column + repeats), detail)
                column += repeats
            rows = range(position, position := position + int(row.get(f"{_ODS}number-rows-repeated", 1)))
            yield from ((at, found) for at in (rows if found else ()))
        row.clear()


def _of_xlsx(archive: ZipFile, title: str, values: bool) -> Details:
    book, formats = _parse(archive, "xl/workbook.xml"), _number_formats(archive)
    styled = {style: Detail(code) for style, code in formats.items() if code}
    if not (styled or values):
        return
    # XlsxWriter saves 0 for each formula, and leaves the sums to Excel.
    placeholders = book.find("{*}calcPr[@fullCalcOnLoad]") is not None
    position = -1
    for _, row in etree.iterparse(archive.open(_sheet_path(archive, book, title)), tag="{*}row", **_SAFELY):
        position, found = int(row.get("r", position + 2)) - 1, {}
        for at, cell in enumerate(row):
            if values:
                is_text = cell.get("t") in ("s", "inlineStr")
                detail = None if is_text else _detail(cell, formats, placeholders)
            elif (detail := styled.get(cell.get("s", "0"))) and cell.get("t", "n") != "n":
                detail = None
            if detail and any(detail) and len(cell):
                found[_column(address) if (address := cell.get("r")) else at] = detail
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
